"""The phone's card on Settings, and the page behind it."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from traynotify.core.errors import UserError
from traynotify.features.phone import connecting, connection, connection_path
from traynotify.features.phone.commands import Disconnect, PhoneStatus
from traynotify.i18n import _
from traynotify.window.forms.controls import Control
from traynotify.window.forms.form import Field, Form
from traynotify.window.pages.common import attempt, files, go_to, look, page, pass_on, tell, tell_of
from traynotify.window.server.turns import stepping_aside

routes = Blueprint("phone", __name__, url_prefix="/phone", template_folder="templates")


def settings(*_data: object) -> str:
    return render_template("phone_card.html", is_on=connection_path(files().folders).exists())


@routes.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    """Connecting takes two steps, since what needs a yes depends on the server."""
    host, reply, proposal = files(), look(PhoneStatus()), None
    hint = _("Leave it empty for ntfy.sh, which is free and needs no account.")
    form = Form([Field("server", Control(), None, _("ntfy server"), hint)])
    try:
        if form.is_ready:
            proposal = connecting.propose(host, form.values["server"])
            if not proposal.terms:
                return go_to(".show", code="")
            if request.form.get("agreed") == " ".join(proposal.terms):
                pass_on(connecting.connect(host, proposal, stepping_aside))
                return go_to(".show", code="")
    except UserError as error:
        form.refuse("server", str(error))
        proposal = None
    own = (
        connection.stored(host.folders) if "code" in request.args and reply.data["server"] else None
    )
    return page(
        "phone.html",
        form.errors,
        form=form,
        phone=reply.data,
        lines=reply.text.splitlines(),
        may_share=bool(reply.warnings),
        terms=proposal and proposal.terms,
        address=own and own.subscribe,
        code=own
        and Markup(connecting.code_of(own).svg_inline(scale=5, light="#fff", title=_("QR code"))),
        advice=connecting.how_to_subscribe(),
    )


@routes.post("/test")
def try_out() -> ResponseReturnValue:
    try:
        tell(connecting.send_test(files(), stepping_aside))
    except UserError as error:
        tell_of(error.problem)
    return go_to(".show")


@routes.post("/disconnect")
def disconnect() -> ResponseReturnValue:
    attempt(Disconnect())
    return go_to(".show")

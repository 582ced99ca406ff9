"""Uses the pages as a browser without scripts would, through Flask's test client."""

import html
import re
from html.parser import HTMLParser

from traynotify.app.client import call
from traynotify.app.commands.config import GetConfig, SetConfig
from traynotify.window.server.access import Access

ACCESS = Access(port=45678, key="a key for tests")


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.markup = response.status_code, response.text.replace(ACCESS.path, "")
        self.values, self.tags = {}, []
        self._open_field, self._in_template = None, False
        self.feed(self.markup)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        is_unticked = (
            attributes.get("type") in ("checkbox", "radio") and "checked" not in attributes
        )
        blank = "on" if attributes.get("type") == "checkbox" else ""
        if tag == "template" or self._in_template:
            self._in_template = True
        elif tag == "input" and not is_unticked:
            self.values.setdefault(attributes["name"], []).append(attributes.get("value", blank))
        elif tag in ("select", "textarea"):
            self._open_field = attributes["name"]
            self.values.setdefault(self._open_field, []).append("")
        elif tag == "option" and "selected" in attributes:
            self.values[self._open_field][-1] = attributes["value"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self._open_field:
            self.values[self._open_field][-1] = data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._in_template &= tag != "template"
        if tag in ("select", "textarea"):
            self._open_field = None

    @property
    def text(self):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.markup)).split())

    @property
    def errors(self):
        """By the name of the field that each stands beside."""
        found = re.findall(r'<p class="error" id="error-([^"]*)"[^>]*>([^<]*)', self.markup)
        return {name.replace("%3A", ":"): html.unescape(text) for name, text in found}

    def marks(self, shape, style):
        return [each for tag, each in self.tags if tag == shape and each.get("class") == style]


class Visitor:
    def __init__(self, app):
        self.client = app.test_client()
        assert self.client.get(ACCESS.link("today")).status_code == 200

    def get(self, path):
        return Page(self.client.get(ACCESS.root + path, follow_redirects=True))

    def post(self, path, values=None, **more):
        response = self.client.post(
            ACCESS.root + path,
            data=(values or {}) | more,
            headers={"Origin": ACCESS.origin},
            follow_redirects=True,
        )
        return Page(response)

    def submit(self, path, changes):
        """Send a page's form as it stands, but for `changes`. An empty list unticks."""
        return self.post(path, self.get(path).values | changes)


def choose(changes):
    call(SetConfig(changes=changes))


def setting(key):
    return call(GetConfig(key=key)).data

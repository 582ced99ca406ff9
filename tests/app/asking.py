"""Commands by their names on the control channel, which every release must go on taking."""

from traynotify.app import client
from traynotify.app.commands import Reply, Request, reply_to
from traynotify.core.errors import UserError


def call(command, /, **args):
    return client.call(Request(command, args).as_command())


def ask(service, command, /, **args):
    try:
        return service.jobs.finish(reply_to(Request(command, args).as_command(), service))
    except UserError as error:
        return Reply(error=str(error))


def finish_jobs(service):
    """True if there were any."""
    were_any = False
    while runs := service.jobs._runs:
        were_any = True
        service.jobs.resume(0.01, runs[0].routine.owner)
    return were_any


def watch(service, *, look=True):
    """What the scheduler does for the features at each wake."""
    service.watchers.turn(lambda step: step(), look=look)

"""The window: pages in the user's browser, served by a short-lived process of its own.

`launcher` and `browser` open it, `server` runs it, and `access` and `guard` decide who gets in.
Each page has a file and a template. Pages read the files, and change them only through commands.
"""

from traynotify.app.feature import features
from traynotify.i18n import N_

NAVIGATION = dict(
    [
        *(("today", N_("Today")), ("history", N_("History"))),
        *(each.page for each in features() if each.page),
        ("settings", N_("Settings")),
    ]
)
PAGES = (*NAVIGATION, "welcome")

from tests.window.conftest import (
    app,
    browser,
    context,
    own_login_entry,
    served,
    server,
    tab,
    visitor,
)

__all__ = ["app", "browser", "context", "own_login_entry", "served", "server", "tab", "visitor"]

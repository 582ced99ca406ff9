"""The Sleep page, and the forms that it leads to."""

from traynotify.features.sleep.page import night, overview, plan, set_up

routes = overview.routes
for each in (night, plan, set_up):
    routes.register_blueprint(each.routes)

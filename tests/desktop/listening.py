from traynotify.desktop.protocols import Action


class Choice(Action, frozen=True):
    name: str
    details: dict = {}  # noqa: RUF012 - a Struct copies it


class RecordingListener:
    """Stands in for the app, and keeps all that a desktop tells it."""

    def __init__(self):
        self.actions = []
        self.events = []
        self.lost = []
        self.sounds = {}

    def clicked(self, action):
        self.actions.append(action)

    def menu_opening(self):
        self.events.append("menu_opening")

    def presence_changed(self):
        self.events.append("presence_changed")

    def desktop_changed(self):
        self.events.append("desktop_changed")

    def popups_lost(self, keys):
        self.lost += keys

    def sound_played(self, sound, failure):
        self.sounds[sound] = failure

    def session_ending(self):
        self.events.append("session_ending")

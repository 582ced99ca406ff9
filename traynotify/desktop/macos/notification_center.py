"""Notification Center, through UserNotifications. Its calls are safe on any thread."""

import itertools
import logging
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import Foundation
import objc
import UserNotifications as UN  # noqa: N817 - the prefix of all its names

from traynotify.core.language.text import plain
from traynotify.desktop.launch import is_frozen
from traynotify.desktop.macos.cocoa import guarded, on_main_thread
from traynotify.desktop.macos.sound import Player
from traynotify.desktop.protocols import (
    Action,
    Button,
    Health,
    Listener,
    Notification,
    UndeliveredError,
)
from traynotify.desktop.reminder_icons import icon_file
from traynotify.i18n import _

log = logging.getLogger(__name__)

REPLY_TIMEOUT = 2.0
_SOURCE = "UserNotifications"
_PREFIX = "traynotify."  # python.org's Python has one centre for all its programs
_NOT_ALLOWED = UN.UNAuthorizationStatusNotDetermined, UN.UNAuthorizationStatusDenied


class TraynotifyCenterDelegate(
    Foundation.NSObject,  # type: ignore[misc]
    protocols=[objc.protocolNamed("UNUserNotificationCenterDelegate")],  # type: ignore[call-arg]
):
    def userNotificationCenter_willPresentNotification_withCompletionHandler_(  # noqa: N802
        self, center: Any, notification: Any, done: Callable[[int], None]
    ) -> None:
        # Without this, macOS shows nothing while it counts the app as being in front.
        done(
            UN.UNNotificationPresentationOptionBanner
            | UN.UNNotificationPresentationOptionList
            | UN.UNNotificationPresentationOptionSound
        )

    def userNotificationCenter_didReceiveNotificationResponse_withCompletionHandler_(  # noqa: N802
        self, center: Any, response: Any, done: Callable[[], None]
    ) -> None:
        guarded(partial(self.responded, response))
        done()


class CenterNotifier:
    """Make it before the event loop starts, and only in a bundle: elsewhere macOS aborts."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._player = Player(listener)
        self._actions: dict[str, dict[str, Action | None]] = {}
        self._categories: dict[str, Any] = {}
        self._permission = UN.UNAuthorizationStatusNotDetermined
        self._pops_up = True
        self._passes_focus = False
        self._questions = itertools.count(1)
        self._newest_answer = 0
        self._settings_lock = threading.Lock()
        self._failure = ""
        self._delegate = TraynotifyCenterDelegate.alloc().init()
        self._delegate.responded = self._responded
        self._center = UN.UNUserNotificationCenter.currentNotificationCenter()
        self._center.setDelegate_(self._delegate)
        self._center.requestAuthorizationWithOptions_completionHandler_(
            UN.UNAuthorizationOptionAlert | UN.UNAuthorizationOptionSound, self._user_decided
        )

    @property
    def denied(self) -> bool:
        return bool(self._permission == UN.UNAuthorizationStatusDenied)

    def show(self, notification: Notification) -> None:
        with objc.autorelease_pool():
            try:
                self._send(notification)
            except UndeliveredError as error:
                self._failure = str(error)
            else:
                self._failure = ""
        if not (health := self._health()).works:
            raise UndeliveredError(health.problem)
        if self._would_hide(notification):
            raise UndeliveredError(_("macOS does not let this notification through a Focus."))
        if isinstance(notification.sound, str):  # the centre plays files from its own folders only
            on_main_thread(partial(self._player.play, notification.sound))

    def reword(self, notification: Notification) -> None:
        with objc.autorelease_pool():
            delivered = _await(self._center.getDeliveredNotificationsWithCompletionHandler_)
            listed = [str(each.request().identifier()) for each in delivered]
        if _PREFIX + notification.key in listed:
            self.show(notification)

    def withdraw(self, key: str) -> None:
        identifier = _PREFIX + key
        self._actions.pop(identifier, None)
        with objc.autorelease_pool():
            self._center.removePendingNotificationRequestsWithIdentifiers_([identifier])
            self._center.removeDeliveredNotificationsWithIdentifiers_([identifier])

    def close(self) -> None:
        """A notification outlives the app, so take down those whose buttons would be dead."""
        for identifier, actions in list(self._actions.items()):
            if any(actions.values()):
                self.withdraw(identifier.removeprefix(_PREFIX))

    def has_buttons(self) -> bool:
        return True

    def health(self) -> Health:
        health = self._health()
        if health.problem:
            self._refresh()  # macOS does not say when the user puts it right
        return health

    def _send(self, notification: Notification) -> None:
        category = self._register_buttons(notification.buttons)
        # Ask each time, as the user may have changed their mind. The round trip also gives the
        # buttons time to be registered.
        question = next(self._questions)
        settings = _await(self._center.getNotificationSettingsWithCompletionHandler_)
        self._note_settings(question, settings)
        if self._permission in _NOT_ALLOWED or self._would_hide(notification):
            return
        identifier = _PREFIX + notification.key
        self._actions[identifier] = {
            str(UN.UNNotificationDefaultActionIdentifier): notification.on_click,
            str(UN.UNNotificationDismissActionIdentifier): notification.on_dismiss,
            **{str(index): button.action for index, button in enumerate(notification.buttons)},
        }
        content = _content(notification, category)
        with _attachments(notification.icon) as attachments:
            content.setAttachments_(attachments)
            request = UN.UNNotificationRequest.requestWithIdentifier_content_trigger_(
                identifier, content, None
            )
            add = self._center.addNotificationRequest_withCompletionHandler_
            error = _await(partial(add, request))
        if error is not None:
            problem = _("Notification Center refused the reminder: {reason}")
            raise UndeliveredError(problem.format(reason=error.localizedDescription()))

    def _would_hide(self, notification: Notification) -> bool:
        """Under a Focus, which cannot be read. The panel then stands in."""
        return notification.urgent and not self._passes_focus

    def _health(self) -> Health:
        if self._failure and not self.denied:
            return Health(_SOURCE, self._failure, works=False)
        if self.denied:
            problem = _(
                "macOS does not allow notifications from {app}. "
                "Allow them in System Settings > Notifications."
            )
        elif self._permission == UN.UNAuthorizationStatusNotDetermined:
            problem = _(
                "macOS has not allowed notifications from {app} yet. "
                "Allow them when it asks, or in System Settings > Notifications."
            )
        elif not self._pops_up:
            problem = _(
                "macOS lists notifications from {app} without showing them. "
                "Choose an alert style in System Settings > Notifications."
            )
            return Health(_SOURCE, problem.format(app=_name_in_settings()))
        else:
            return Health(_SOURCE)
        return Health(_SOURCE, problem.format(app=_name_in_settings()), works=False)

    def _register_buttons(self, buttons: tuple[Button, ...]) -> str:
        """Buttons belong to a category, and each call replaces all of the app's categories."""
        labels = [plain(button.label, 40) for button in buttons]
        name = _PREFIX + "\t".join(labels)
        actions = [
            UN.UNNotificationAction.actionWithIdentifier_title_options_(str(index), label, 0)
            for index, label in enumerate(labels)
        ]
        self._categories[name] = (
            UN.UNNotificationCategory.categoryWithIdentifier_actions_intentIdentifiers_options_(
                name, actions, [], UN.UNNotificationCategoryOptionCustomDismissAction
            )
        )
        categories = Foundation.NSSet.setWithArray_(list(self._categories.values()))
        self._center.setNotificationCategories_(categories)
        return name

    def _responded(self, response: Any) -> None:
        actions = self._actions.pop(str(response.notification().request().identifier()), {})
        if action := actions.get(str(response.actionIdentifier())):
            self._listener.clicked(action)

    def _user_decided(self, granted: bool, error: Any) -> None:
        if error is not None:
            log.warning("No permission to notify: %s", error.localizedDescription())
        guarded(self._refresh)

    def _refresh(self) -> None:
        question = next(self._questions)

        def received(settings: Any) -> None:
            guarded(partial(self._note_settings, question, settings))

        with objc.autorelease_pool():
            self._center.getNotificationSettingsWithCompletionHandler_(received)

    def _note_settings(self, question: int, settings: Any) -> None:
        now = settings.authorizationStatus(), settings.alertStyle() != UN.UNAlertStyleNone
        with self._settings_lock:
            if question < self._newest_answer:  # overtaken by the answer to a later question
                return
            before = self._permission, self._pops_up
            self._newest_answer = question
            self._permission, self._pops_up = now
            self._passes_focus = (
                hasattr(settings, "timeSensitiveSetting")  # from macOS 12 on
                and settings.timeSensitiveSetting() == UN.UNNotificationSettingEnabled
            )
        if now != before:
            self._listener.desktop_changed()


def _content(notification: Notification, category: str) -> Any:
    content = UN.UNMutableNotificationContent.alloc().init()
    content.setTitle_(plain(notification.title))
    content.setBody_(plain(notification.body, 500))
    content.setCategoryIdentifier_(category)
    if notification.sound is True:
        content.setSound_(UN.UNNotificationSound.defaultSound())
    if notification.urgent:
        content.setInterruptionLevel_(UN.UNNotificationInterruptionLevelTimeSensitive)
    return content


@contextmanager
def _attachments(icon: str) -> Iterator[list[Any]]:
    """The icon as a picture beside the text. macOS moves the file away, so it gets a copy."""
    attachment = error = None
    with ExitStack() as stack:
        if icon:
            try:
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix=_PREFIX))
                url = Foundation.NSURL.fileURLWithPath_(str(shutil.copy(icon_file(icon), folder)))
                attach = UN.UNNotificationAttachment.attachmentWithIdentifier_URL_options_error_
                attachment, error = attach(icon, url, None, None)
            except OSError as failure:
                error = failure
        if error is not None:
            log.warning("A notification goes without its icon: %s", error)
        yield [] if attachment is None else [attachment]


def _await(call: Callable[[Callable[[Any], None]], None]) -> Any:
    """Make a call that takes a completion handler, and return what the handler is given."""
    answers: SimpleQueue[Any] = SimpleQueue()

    def completed(answer: Any) -> None:
        answers.put(answer)

    call(completed)
    try:
        return answers.get(timeout=REPLY_TIMEOUT)
    except Empty:
        raise UndeliveredError(
            _("Notification Center does not answer. Logging out and in restarts it.")
        ) from None


def _name_in_settings() -> str:
    return "traynotify" if is_frozen() else "Python"

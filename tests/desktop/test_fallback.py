import pytest

from tests.desktop.test_notifier_contract import WATER
from traynotify.desktop.fallback import FallbackNotifier
from traynotify.desktop.protocols import Health, UndeliveredError


class Way:
    def __init__(self, name, buttons):
        self.name, self.buttons, self.works, self.keys = name, buttons, True, set()

    def show(self, notification):
        if not self.works:
            raise UndeliveredError(self.health().problem)
        self.keys.add(notification.key)

    def withdraw(self, key):
        self.keys.discard(key)

    def has_buttons(self):
        return self.buttons

    def health(self):
        return Health(self.name) if self.works else Health("", f"No {self.name}.", works=False)


@pytest.fixture
def ways():
    best, last = Way("toasts", buttons=True), Way("balloons", buttons=False)
    return FallbackNotifier([best, last]), best, last


def test_the_next_way_serves_and_health_says_why(ways):
    chain, best, last = ways
    best.works = False
    chain.show(WATER)
    assert (last.keys, chain.has_buttons()) == ({"water"}, False)
    assert chain.health() == Health("balloons", "No toasts.")
    chain.withdraw("water")
    assert not last.keys


def test_the_best_way_takes_over_again_without_a_second_popup(ways):
    chain, best, last = ways
    best.works = False
    chain.show(WATER)
    best.works = True
    chain.show(WATER)
    assert (best.keys, last.keys, chain.has_buttons()) == ({"water"}, set(), True)


def test_when_all_fail_the_best_ways_reason_is_given(ways):
    chain, best, last = ways
    best.works = last.works = False
    with pytest.raises(UndeliveredError, match="No toasts"):
        chain.show(WATER)
    assert chain.health() == best.health()

"""Fills a history in the test's own process."""

from collections import Counter

from traynotify.store.history.plain import news_in


def add_to(history, records):
    """By kind, how many entries were added or completed."""
    counts = Counter()
    for first_day, facts in news_in(history.around, records, counts):
        with history.writing():
            history.take_in(first_day, facts)
    return counts

"""From a calendar's text to its times. It is heavy, so the tray never imports it."""

"""Calendars: when the user is in a meeting, and which days are off. Only times are kept."""

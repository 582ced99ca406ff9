"""What keeps reminders back, and what counts as time at the computer."""

"""The water log. When water reminders come is in core/water.py, and the entries in app/record/drinks.py."""

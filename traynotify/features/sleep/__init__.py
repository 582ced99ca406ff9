"""The evening's reminders, the diary and the bedtime plan. Their timing is in core/sleep."""

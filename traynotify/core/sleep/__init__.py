"""The sleep coach: its reminders and restraint, the diary's arithmetic, and bedtime plans."""

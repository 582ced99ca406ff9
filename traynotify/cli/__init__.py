"""The command line: one file for each group of commands."""

NOT_RUNNING = 3
"""The exit code."""

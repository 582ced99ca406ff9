"""Running a check's command, and judging what it printed."""

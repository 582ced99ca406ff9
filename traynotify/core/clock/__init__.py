"""Local times, and clocks that are wrong."""

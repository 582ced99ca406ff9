"""Whole desktops, too slow and large for CI. pytest runs one only when given its file."""

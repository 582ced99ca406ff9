"""The engine in time that does not have to pass."""

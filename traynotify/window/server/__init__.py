"""The window's process, and who may reach it."""

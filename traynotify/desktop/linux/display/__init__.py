"""X11 and Wayland."""

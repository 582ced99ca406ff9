"""The user's own checks: `heartbeat.yaml`, running it, and when to speak about it."""

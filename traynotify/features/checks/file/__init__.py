"""Reading a heartbeat file."""

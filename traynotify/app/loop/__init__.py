"""The scheduler, which is the one thread that changes state, and the threads that serve it."""

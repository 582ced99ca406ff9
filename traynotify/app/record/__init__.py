"""Between the engine and the history."""

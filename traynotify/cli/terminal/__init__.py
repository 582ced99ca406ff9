"""What the commands need of a terminal."""

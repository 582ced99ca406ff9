"""Taking the user's data out, and bringing it back."""

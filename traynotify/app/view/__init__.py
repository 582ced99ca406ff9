"""What the tray shows: the menu and the pop-ups."""

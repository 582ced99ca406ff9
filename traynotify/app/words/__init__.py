"""The sentences that the menu, the commands and the window share."""

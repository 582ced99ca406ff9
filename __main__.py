"""`python THIS_FOLDER` starts a clone, with no help from a .pth file, which Python may skip."""

from traynotify.__main__ import main

main()

"""What the .app runs. From a terminal, the same program takes the commands."""

import os

import certifi

from traynotify.__main__ import main

# The frozen OpenSSL looks for certificates in a folder of the Mac that built it.
os.environ.setdefault("SSL_CERT_FILE", certifi.where())
main()

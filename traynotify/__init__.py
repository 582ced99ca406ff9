"""A tray app that reminds you to drink, move and wind down.

The commands are the public interface. Nothing in this package is.
"""

__version__ = "0.2.0"

"""Opt-in forwarding: the routes, and the short-lived process that sends through Apprise."""

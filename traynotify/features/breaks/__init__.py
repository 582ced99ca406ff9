"""Guided breaks: a countdown on screen, with something to do meanwhile."""

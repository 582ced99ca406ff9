"""A break or bedtime on screen. The app owns all timing; the card, a process of its own, only shows it.

The app imports `messages`, `handle` and `support`, which are light. The rest runs in the card's
process: Pillow paints every pixel, and one of `displays` puts them on screen.
"""

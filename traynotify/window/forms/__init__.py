"""Forms ask for structure, and save what they show: all of it or nothing.

`controls` and `rows` turn a value into inputs and back, and `controls.html` draws those. `form`
works out what the user changed. `fields` makes the settings into fields, and `draft` saves them.
"""

"""Charts, as geometry for the templates to draw."""

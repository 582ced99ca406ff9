"""Optional parts, each whole in one folder. `app/feature.py` lists them."""

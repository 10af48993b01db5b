"""One module for each lint, named for its code and listed in `codes.py`."""

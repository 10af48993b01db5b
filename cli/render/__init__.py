"""Views of events, moves and findings for the terminal."""

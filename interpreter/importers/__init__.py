"""Turns rules in other formats into the text of a rules file."""

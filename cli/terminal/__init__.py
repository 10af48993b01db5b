"""Printing and prompting."""

"""Finds faults in rules that load."""

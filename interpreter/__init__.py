"""Loads, checks and runs rules. Prints nothing and prompts for nothing."""

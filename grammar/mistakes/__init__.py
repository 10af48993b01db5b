"""Findings for lines that do not parse. recovery.py finds each such line, and advice.py decides what to say of it."""

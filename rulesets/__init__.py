"""The shipped games and house rules, as plain text."""

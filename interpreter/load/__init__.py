"""From files to a checked program: read, merge house rules, resolve names and types."""

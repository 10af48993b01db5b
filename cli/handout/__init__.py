"""A ruleset as a rulebook page.

`page` lays out the entries that `definitions` words, a line at a time (`statements`, `effects`, `values`), less
what `bookkeeping` says a player can do without. `formats` writes the page as HTML or Markdown.
"""

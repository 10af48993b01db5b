"""A move, or any other definition, as players read it. The handout, `show` and hover all draw these cards.

A card never guesses. It holds the author's prose as written, in the structure of the rule. Every other line is read
out word for word if it is plain (`phrasing`, `statements`), and is otherwise quoted as rule text. Only the author can
reword a line or leave it out, with a `# handout:` comment (`hints`). `definitions` makes the card, `model` is what it
is made of, and `rows` runs its items together into paragraphs.
"""

"""A ruleset as a page for players: `page` lays out its cards, `charts` adds the odds, and `formats` writes it."""

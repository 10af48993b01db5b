"""Datasworn, the open JSON format of the Ironsworn family, to rules: `package` reads it and `writer` writes it."""

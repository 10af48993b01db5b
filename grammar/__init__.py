"""Text to tree and back. Imports nothing else of Movebook."""

"""The movebook command."""

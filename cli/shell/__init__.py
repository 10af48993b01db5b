"""The shell of `movebook play`."""

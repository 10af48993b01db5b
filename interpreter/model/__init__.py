"""Plain data: types, values, state, events and the checked program."""

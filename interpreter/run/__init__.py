"""The one evaluator, and the suppliers that answer it."""

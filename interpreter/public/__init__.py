"""The classes and functions that the package exports."""

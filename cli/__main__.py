"""For `python -m movebook.cli`."""

from movebook.cli.main import main

main()

"""Starts the `movebook` command."""

import gc


def start() -> None:
    # Importing makes many objects and drops none, so collecting meanwhile is a twentieth of a move's time wasted.
    gc.disable()
    from movebook.cli.main import main

    main()


if __name__ == "__main__":
    start()

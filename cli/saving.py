"""Writes a file that a command has made: whole, or not at all."""

import os
import shutil
import tempfile

from movebook.grammar.diagnostic import fault


def save(path: str, text: str) -> None:
    real = os.path.realpath(path)
    try:
        if os.path.exists(real) and not os.path.isfile(real):
            raise OSError(0, "it is not an ordinary file")
        with tempfile.TemporaryDirectory(prefix=".movebook-", dir=os.path.dirname(real)) as folder:
            draft = os.path.join(folder, "draft")
            with open(draft, "w", encoding="utf-8", newline="\n") as file:
                file.write(text)
            if os.path.exists(real):
                shutil.copymode(real, draft)
            os.replace(draft, real)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
        raise fault("unwritable-file", f"{path} cannot be written: {cause}.") from None

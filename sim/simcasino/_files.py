"""Writing files so that nothing is lost."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

from simcasino._errors import InputError, Place, RunError


def check_target(path: Path, inputs: Iterable[str | Path] = (), overwrite: bool = True) -> None:
    """Refuses, before any work is done, a path that cannot or should not be written."""
    place = Place(str(path))
    if os.path.isdir(path):
        raise InputError("this is a folder. Give the name of a file.", place)
    if not os.path.isdir(path.parent):
        raise InputError(f'there is no folder "{path.parent}" to write this in', place)
    if not os.path.exists(path):
        return
    if not path.is_file():
        raise InputError("this is not an ordinary file. Choose another name.", place)
    if any(os.path.exists(other) and path.samefile(other) for other in inputs):
        raise InputError("this file is an input, and would be lost. Choose another name.", place)
    if not overwrite:
        raise InputError("this file exists. Choose another name, or add --force.", place)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write, which then takes the place of `path` in one step."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    except OSError as error:
        cause = f"cannot write this file: {error.strerror or error}. What it held is unchanged."
        raise RunError(cause, Place(str(path))) from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")

"""A compiled library that ends the process, where no `except` can see it.

OpenBLAS calls C's exit(1) when it cannot get its memory, and 1 would mean that a check failed.
"""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager

from simcasino._cli.exits import NOT_DONE

_MESSAGE = b"error: a compiled library ended the work, most likely for want of memory.\n"


@contextmanager
def exits_caught() -> Iterator[None]:
    """Within the block, C's exit() ends with our message and status.

    Only under glibc, which lets a handler be taken off again before Python shuts down.
    """
    if os.name != "posix" or platform.libc_ver()[0] != "glibc":
        yield
        return
    import ctypes

    watching = True

    def on_exit(argument: object) -> None:
        if watching:
            try:
                os.write(2, _MESSAGE)
            finally:
                os._exit(NOT_DONE)

    libc = ctypes.CDLL(None)
    handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(on_exit)
    owner = handler  # any address of our own, by which to name the handler later
    libc["__cxa_atexit"](handler, None, owner)
    try:
        yield
    finally:
        watching = False
        libc["__cxa_finalize"](owner)  # calls the handler, and forgets it

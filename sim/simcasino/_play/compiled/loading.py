"""Bringing in the compiled kernels when they are wanted, and doing without them if need be."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from simcasino._errors import InputError
from simcasino._progress import Announcement, Progress, deaf

Entry = Callable[..., Any]

COMPILING = Announcement("Compiling fast code for long studies. It is kept, so this wait is rare.")
_NO_CACHE = (
    "The cache of compiled code could not be used, so each run and each worker compiles it anew. "
    "Set NUMBA_CACHE_DIR to an empty folder that you can write to."
)


@dataclass(frozen=True)
class _Loaded:
    play: Entry | None
    notice: str | None = None


_loaded: dict[tuple[Entry, object], _Loaded] = {}
_lock = threading.Lock()
_caller: ContextVar[tuple[Progress, list[str]] | None] = ContextVar("caller", default=None)


@contextlib.contextmanager
def reporting(progress: Progress, notes: list[str]) -> Iterator[None]:
    """Within the block, a compilation is announced, and any notice is added to `notes`."""
    token = _caller.set((progress, notes))
    try:
        yield
    finally:
        _caller.reset(token)


def is_loaded(entry: Entry, kind: object) -> bool:
    return bool(_loaded.get((entry, kind), _Loaded(None)).play)


def load(entry: Entry, kind: object, try_out: Callable[[Entry], None]) -> Entry | None:
    """The compiled `entry` for outcomes of this `kind`, or None. `try_out` must call it once."""
    progress, notes = _caller.get() or (lambda label, done, total: None, [])
    with _lock:
        if (entry, kind) not in _loaded:
            _loaded[entry, kind] = _first_load(entry, try_out, progress)
    loaded = _loaded[entry, kind]
    if loaded.notice and loaded.notice not in notes:
        notes.append(loaded.notice)
    return loaded.play


def _first_load(entry: Entry, try_out: Callable[[Entry], None], progress: Progress) -> _Loaded:
    """Whatever goes wrong in numba, the work can be done without it."""
    try:
        from simcasino._play.compiled import machine_code

        def ready(cache: bool) -> Entry:
            play: Entry = machine_code.compiled(entry, cache)
            watched = machine_code.watched(lambda: progress(COMPILING, 0, 1))
            with watched, deaf("compiling"), contextlib.suppress(InputError):
                try_out(play)  # real play will meet any InputError, or not
            return play

        with contextlib.suppress(Exception):  # no folder, a full disk, or a damaged file
            return _Loaded(ready(cache=True))
        return _Loaded(ready(cache=False), _NO_CACHE)
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
        notice = f"numba could not be loaded ({cause}). The result is the same, but came slowly."
        return _Loaded(None, notice)

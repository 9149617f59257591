"""The exit status and the last words for each way that the command can end.

Status 1 means that a check failed, and nothing else. Python, typer and rich all use it for
failures of their own, so it is let through only when it comes as `CheckFailed`.
"""

import errno
import os
import sys
import textwrap
import threading
import traceback

from simcasino._cli.flags import error_text
from simcasino._cli.streams import discard
from simcasino._errors import SimcasinoError

DONE = 0
CHECK_FAILED = 1
NOT_DONE = 2  # bad input, or work that could not be finished
INTERRUPTED = 130
CLOSED_PIPE = 141  # as if ended by SIGPIPE

_DEBUG = "SIMCASINO_TRACEBACK"
_DETAIL_WIDTH = 200


class CheckFailed(SystemExit):
    def __init__(self) -> None:
        super().__init__(CHECK_FAILED)


def debugging() -> bool:
    return os.environ.get(_DEBUG, "") not in ("", "0")


def conclude(error: BaseException) -> int:
    """Tells the user what ended the command, if that is still to be said, and gives the status."""
    if isinstance(error, CheckFailed):
        return CHECK_FAILED
    if isinstance(error, KeyboardInterrupt):
        return INTERRUPTED
    if isinstance(error, SystemExit) and error.code != CHECK_FAILED:
        return error.code if isinstance(error.code, int) else NOT_DONE if error.code else DONE
    # Typer and rich exit with 1 while they handle a closed pipe.
    cause = error.__context__ if isinstance(error, SystemExit) else error
    if isinstance(cause, BrokenPipeError):
        discard(sys.stdout)
        discard(sys.stderr)
        return CLOSED_PIPE
    if not isinstance(error, SystemExit):  # else typer has said why
        _report(error)
    if isinstance(error, OSError):
        discard(sys.stdout)
    return NOT_DONE


def report_thread(failure: threading.ExceptHookArgs) -> None:
    """In place of the traceback of a library's thread."""
    if isinstance(failure.exc_value, Exception):
        _report(failure.exc_value)


def _report(error: BaseException) -> None:
    traceback.clear_frames(error.__traceback__)  # their arrays may be what filled the memory
    try:
        if debugging():
            traceback.print_exception(error)
        _say(_message(error))
    except Exception:  # nothing can be said, and the status must still be right
        discard(sys.stderr)


def _say(message: str) -> None:
    try:
        from simcasino._cli.output import complain

        complain("error", message)
    except Exception:  # rich may be what is broken
        print(f"error: {message}", file=sys.stderr, flush=True)


def _message(error: BaseException) -> str:
    if isinstance(error, SimcasinoError):
        return error_text(error)
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return "out of memory. Allow more, or try a smaller game or fewer --workers."
    if isinstance(error, OSError):
        return f"{error.filename or 'output'}: {error.strerror or error}"
    details = f"For a bug report, run it again with {_DEBUG}=1."
    if isinstance(error, ImportError):
        remedy = "Memory may be short, or simcasino may need installing again."
        return f"a library could not be loaded ({_summary(error)}). {remedy} {details}"
    return f"a fault in simcasino or a library stopped the work ({_summary(error)}). {details}"


def _summary(error: BaseException) -> str:
    """The last line only: numpy's failed import has a page of advice before its cause."""
    last_line = str(error).strip().rpartition("\n")[2]
    return textwrap.shorten(f"{type(error).__name__}: {last_line}", _DETAIL_WIDTH).rstrip(":.")

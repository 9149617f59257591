"""Errors and warnings in the command's words: each argument is spelt as its flag."""

import shlex
from dataclasses import replace
from typing import Any

from simcasino._errors import Argument, SimcasinoError, respelt
from simcasino._model.notice import Notice

_RENAMED = {"bets": "bet", "changes": "set", "side_bets": "side-bet"}
_TITLES = ("columns", "by", "sheet", "skip")  # whose values come from a file, and may have spaces


def flag_of(argument: Argument) -> str:
    """Return an argument as it would be typed.

    >>> flag_of(Argument("stop_loss")), flag_of(Argument("bets", key="pass", value=10))
    ('--stop-loss', '--bet pass=10')
    """
    flag = "--" + _RENAMED.get(argument.source, argument.source).replace("_", "-")
    if argument.value is None or argument.value is True:
        return flag
    if argument.source in _TITLES:
        values = argument.value if isinstance(argument.value, tuple) else (argument.value,)
        return " ".join(f"{flag} {shlex.quote(str(value))}" for value in values)
    key = "" if argument.key is None else f"{argument.key}="
    return f"{flag} {key}{argument.value}"


def with_flags(text: str) -> str:
    """Return the text with each argument that it mentions spelt as its flag."""
    return respelt(text, flag_of)


def with_flags_in_warnings(result: Any) -> Any:
    """Return a result whose warnings speak of flags, for the command's JSON and exports."""
    spelt = tuple(Notice.of(warning).spelt(flag_of) for warning in result.warnings)
    return replace(result, warnings=spelt)


def error_text(error: SimcasinoError) -> str:
    """Return an error's place and cause, in terms of flags."""
    place = flag_of(error.place) if isinstance(error.place, Argument) else error.place
    cause = with_flags(error.cause)
    return f"{place}: {cause}" if place else cause

"""Errors and warnings in the command's words: each argument is spelt as its flag."""

from simcasino._errors import Argument, SimcasinoError, respelt

_RENAMED = {"bets": "bet"}


def flag_of(argument: Argument) -> str:
    flag = "--" + _RENAMED.get(argument.source, argument.source).replace("_", "-")
    if argument.value is None or argument.value is True:
        return flag
    key = "" if argument.key is None else f"{argument.key}="
    return f"{flag} {key}{argument.value}"


def with_flags(text: str) -> str:
    return respelt(text, flag_of)


def error_text(error: SimcasinoError) -> str:
    place = flag_of(error.place) if isinstance(error.place, Argument) else error.place
    cause = with_flags(error.cause)
    return f"{place}: {cause}" if place else cause

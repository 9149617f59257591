"""The few words that the reader knows. docs/audit.md lists them all.

>>> [role_of(title) for title in ("Die 2", "Roll no.", "Expected count", "damage total")]
['die', 'round', 'other', 'unknown']
"""

import re
from functools import lru_cache
from typing import Literal

from simcasino._read.logs.meanings import clean, is_number

Role = Literal[
    "die", "face", "total", "result", "count", "share", "round", "label", "other", "unknown"
]
OF_ROLLS = ("die", "face", "total", "result")  # the roles that say "the rolls are here"

# How the first cell of a summary begins.
SUMMARY = r"^\W*(?i:(?:grand )?(?:totals?|sum|mean|average|median))\b"

_WORDS: dict[Role, str] = {
    "die": "die dice",
    "face": "face side",
    "total": "total totals sum sums",
    "result": "roll rolls result results value values outcome outcomes",
    "count": "count counts n freq frequency times observed tally",
    "share": "share percent percentage proportion %",
    "round": "round trial game hand row index id no",
    "label": "set shooter player dealer table session shift run day night week date group name",
    "other": "time timestamp note notes comment comments point bet stake payout bankroll",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
_BESIDE_A_VALUE = ("face", "side", "total", "sum", "count")
_WORKED_OUT = ("expected", "theoretical", "cumulative")
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve"


def words_in(title: str) -> list[str]:
    """Return the title's words and numbers, without case, punctuation, or a unit in brackets."""
    return re.findall(r"[^\W\d_]+|[0-9]{1,9}|%|#(?![0-9])", re.sub(r"\(.*\)", "", clean(title)))


@lru_cache(1 << 12)
def role_of(title: str) -> Role:
    """Return what a column under this title holds. Its last word says, as in "dice total"."""
    *before, last = words_in(title) or [""]
    if (before or [last])[0] in _WORKED_OUT:
        return "other"
    if before[:1] in (["times"], ["count"]) and not last.isdecimal():  # as in "times rolled"
        return "count"
    if last.isdecimal() or (before == ["die"] and len(last) == 1 and last.isalpha()):
        return "die" if before in (["d"], ["die"], ["dice"], ["roll"]) else "unknown"
    role = "round" if before and last in ("number", "#") else _ROLES.get(last, "unknown")
    # A "red die" is a die, but a "damage roll" may be a roll of other dice.
    is_plain = all(word in _ROLES for word in before)
    return role if is_plain or last in ("die", "dice", "count") or role == "share" else "unknown"


def names_a_section(text: str) -> bool:
    """Return whether the text begins as "Shooter 2" does, so that its number is not a roll."""
    return any(_ROLES.get(word) in ("label", "round", "die") for word in words_in(text)[:1])


def value_named(title: str) -> str:
    """Return a tally's title, such as "Sixes", "6s" or "count 6", as the cell "6"."""
    words = [word for word in words_in(title) if word not in _BESIDE_A_VALUE]
    if is_number(title) or not words or words[1:] not in ([], ["s"]):
        return title
    for number, word in enumerate(_NUMBER_WORDS.split(), 1):
        if words[0] in (word, f"{word}s", f"{word}es"):
            return str(number)
    return words[0] if words[0].isdecimal() else title

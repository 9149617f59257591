"""The names that a strategy's expressions read, taken apart."""

from functools import cache
from typing import NamedTuple

MONEY_NAMES = frozenset({"bankroll", "rack", "net"})


class Name(NamedTuple):
    """`counter:hits` has the owner "counter" and the word "hits". `net` has no word."""

    owner: str
    word: str = ""

    @property
    def key(self) -> str:
        """As an expression holds it."""
        return f"{self.owner}:{self.word}" if self.word else self.owner


@cache
def name_of(key: str) -> Name:
    owner, _, word = key.partition(":")
    return Name(owner, word)

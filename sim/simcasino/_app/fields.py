"""The boxes that can be filled in. Each is named as the argument that it gives.

Those of a session follow from the table of terms.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from simcasino._errors import Argument, SimcasinoError, as_sentence, respelt
from simcasino._model.terms import TERMS, Term, Unit

SEPARATOR = ";"  # between the values of a field that takes several


@dataclass(frozen=True)
class PageField:
    """One box. A switch is held as "yes" or "no", and otherwise `is_on`."""

    name: str
    help: str
    kind: Literal["text", "several", "switch"] = "text"
    title: str = ""  # where the name will not do
    is_on: bool = False
    unless_given: str = ""

    @property
    def label(self) -> str:
        return self.title or self.name.replace("_", " ").capitalize()

    def value_of(self, text: str) -> str | bool | list[str]:
        """Return what is held for this field, as the argument takes it."""
        if self.kind == "several":
            return [part.strip() for part in text.split(SEPARATOR) if part.strip()]
        return text == "yes" if self.kind == "switch" else text.strip()


def _of_term(term: Term) -> PageField:
    if term.unit is Unit.SWITCH:
        return PageField(term.name, term.help, "switch", is_on=True)
    return PageField(term.name, term.help)


OF_A_SESSION = tuple(map(_of_term, TERMS.values()))
OF_THE_WORK = (
    # There is always a seed, so that an address always gives the same figures.
    PageField("seed", "The same seed rolls the same dice.", unless_given="1"),
    PageField("sessions", "How many to simulate; else up to 100,000."),
)
OF_A_STUDY = (
    PageField("visits", "Add up this many sessions, such as a year's."),
    PageField("exact", "Wait for exact values that take long.", "switch", "Wait for exact values"),
)
UNIT = PageField(
    "unit",
    "Keep to stakes that win and lose whole numbers of this. It is quicker.",
    title="In steps of",
)
_OF_ANY_LOG = (
    PageField("columns", "Those that hold the dice, by title or number, such as A,B."),
    PageField("sheet", "The sheet of a workbook to read."),
)
DICE = PageField("dice", "Test other dice than this game's, such as d20.", title="Other dice")
OF_AN_AUDIT = (
    *_OF_ANY_LOG,
    PageField("layout", "dice, rolls, totals, runs, across, counts, shares or tallies."),
    PageField("skip", "Leave out the rows that hold this. Part several with ;", "several"),
    PageField("by", "Audit each group alone: a column, or the word section.", title="Group by"),
    PageField("count", "How many rolls a table of shares is of.", title="Rolls in all"),
)
OF_A_VERIFY = (
    *_OF_ANY_LOG,
    PageField("titles", "Other titles of columns, such as stake=Wager; net=Profit", "several"),
    PageField("aliases", "Other names of bets, such as Line=pass; Box6=place_6", "several"),
    PageField("bet", "For a table of prize and count, the bet that it is of."),
    PageField("pays_only", "Make no statistical check.", "switch"),
    PageField("mid_hand", "Play had begun before the first round.", "switch"),
    PageField("round_labels", "The rounds are not numbered one after another.", "switch"),
)

# These are picked with buttons.
CHOICES = {
    "trace": {"median": "A typical session", "worst": "The worst", "best": "The best"},
    "risk": {"1%": "1%", "5%": "5%", "10%": "10%", "25%": "25%"},
    "among": {"mine": "The bets on my table", "all": "Any bet"},
    "check": {"audit": "Are the dice fair?", "verify": "Does it pay by the rules?"},
}
USUAL_CHOICES = {"trace": "median", "risk": "5%", "among": "mine", "check": "audit"}

_EVERY = (*OF_A_SESSION, *OF_THE_WORK, *OF_A_STUDY, UNIT, DICE, *OF_AN_AUDIT, *OF_A_VERIFY)
FIELDS = {each.name: each for each in _EVERY}

_ELSEWHERE = {
    "all": "The saved report",
    "json": "the command's JSON",
    "write": "The button above",
    "bets": "Your bets",
    "changes": "House rules",
}


def on_the_page(argument: Argument, flag_of: Callable[[Argument], str]) -> str:
    """Return what the page calls an argument. One that it has no box for is spelt as a flag."""
    if argument.source in _ELSEWHERE:
        return _ELSEWHERE[argument.source] + (f", {argument.key}" if argument.key else "")
    if argument.source not in FIELDS:
        return flag_of(argument)
    label = FIELDS[argument.source].label
    if argument.value is None or argument.value is True:
        return f"“{label}”"
    key = "" if argument.key is None else f"{argument.key}="
    return f"“{label}: {key}{argument.value}”"


def error_on_the_page(error: SimcasinoError, flag_of: Callable[[Argument], str]) -> str:
    """Return an error's place and cause, in the page's words."""
    cause, place = as_sentence(respelt(error.cause, lambda a: on_the_page(a, flag_of))), error.place
    if isinstance(place, Argument):
        return f"{on_the_page(Argument(place.source, key=place.key), flag_of)}: {cause}"
    if place:
        return f"{place.source}, line {place.line}: {cause}" if place.line else f"{place}: {cause}"
    return cause

"""From shares, such as 0.17 or 17%, back to the counts that they were worked out from."""

import math
import re
from decimal import Decimal

from simcasino._errors import Argument, InputError, Message, Place
from simcasino._read.logs.meanings import clean, whole
from simcasino._read.logs.table import LogTable

_COUNT = r"([0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)"
_ROLLS = r"(?:rolls|throws|trials|rounds)"
_STATED = re.compile(
    rf"\b(?:n|{_ROLLS})\b\W{{1,3}}{_COUNT}(?![.0-9])|(?<![.0-9]){_COUNT}[ ,]{_ROLLS}"
)
_MOST_BLUR = 0.6  # of a count's SD; rounding this coarse adds an eighth to a chi-square


def stated_rolls(table: LogTable) -> int:
    """Return what the shares are of, from a column "n" or a line such as "600 rolls"."""
    remarks = [",".join(row) for row in table.asides.values()]
    remarks += (f"{c.title},{c.cells[0]}" for c in table.columns if len(c.distinct) == 1)
    stated = {whole(m[1] or m[2]) for text in remarks for m in _STATED.finditer(clean(text))}
    if len(stated) == 1 and (rolls := stated.pop()):
        return rolls
    cause = "these are shares, and a test needs the number of rolls. Give "
    hint = Message(Argument("count", value=600), ', or a line such as "600 rolls".')
    raise InputError(Message(cause, hint), table.place)


def apportioned(shares: list[Decimal], size: int, place: Place) -> tuple[list[int], float]:
    """Return counts that add up to `size`, by largest remainders, and how far each may be out."""
    total = sum(shares, Decimal())
    rounding = 10.0 ** min(int(each.as_tuple().exponent) for each in shares) / 2
    in_all = len(shares) * rounding  # the most by which rounding moves their sum
    if not any(abs(float(total) - one) <= min(in_all, one / 20) for one in (1, 100)):
        raise InputError(f"these shares add up to {float(total):g}, and not to 1 or 100%", place)
    blur = rounding * size / float(total)
    if blur > max(_MOST_BLUR * math.sqrt(size / len(shares)), 0.5):
        cause = f"these shares have too few digits for {size:,} rolls: their rounding alone"
        raise InputError(f"{cause} could fail fair dice. Give the counts.", place)
    exact = [each * size / total for each in shares]
    counts = list(map(math.floor, exact))
    by_remainder = sorted(range(len(counts)), key=lambda i: counts[i] - exact[i])
    for i in by_remainder[: size - sum(counts)]:
        counts[i] += 1
    return counts, blur

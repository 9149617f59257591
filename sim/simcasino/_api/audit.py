"""simcasino.audit"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar

from simcasino._analysis.audit.bias import biased_edges
from simcasino._analysis.audit.evidence import Tallied, gather
from simcasino._api import inputs
from simcasino._api.inputs import Source
from simcasino._api.shown import Shown, View
from simcasino._read.logs import read_log
from simcasino._report import audit as view
from simcasino._results.audit import AuditBet, AuditFindings, AuditTest, Fit, Seen
from simcasino._stats.intervals import proportion
from simcasino._stats.pearson import findable_bias
from simcasino._stats.verdict import FALSE_ALARM, Check, judge

_FINDINGS = {
    "die": "the faces of {} do not come as often as they should",
    "totals": "the totals do not come as often as they should",
    "combinations": "the combinations do not come as often as they should",
    "between dice": "{} are not independent",
    "round to round": "{} depends on the round before",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class AuditResult(Shown, AuditFindings):
    """What `audit` returns."""

    _view: ClassVar[View] = view


def audit(game: Source, rolls: Source) -> AuditResult:
    """Tests recorded `rolls`, or a table of counts, against the game's dice, under one verdict.

    It also gives each bet's edge with dice weighted as recorded, and the least bias that this many
    rolls would have shown.
    """
    machine = inputs.load(game)
    log = read_log(Path(inputs.path_of(rolls, "rolls")), machine.game.dice)
    evidence = gather(machine.game.dice, log)
    plan = list(evidence.plan())
    level = FALSE_ALARM / len(plan)
    tests = [
        AuditTest(each.kind, each.name, **asdict(found), passed=found.p_value >= level)
        for each in plan
        for found in [each.run(level)]
    ]
    fits = {(test.kind, test.name): test for test in tests}
    edges = biased_edges(machine, evidence)
    untested = evidence.untested
    if left := len(machine.bets) - len(edges):
        untested += (f"{left:,} of the bets read more than the total, so they get no edge.",)
    totals = evidence.totals
    return AuditResult(
        _game=machine.game,
        warnings=log.notes,
        file=str(rolls),
        rolls=log.rolls,
        verdict=judge(Check(_FINDINGS[t.kind].format(t.name), t.p_value) for t in tests),
        dice=tuple(_fit(die, fits["die", die.name], level) for die in evidence.dice),
        totals=_fit(totals, fits["totals", totals.name], level) if totals else None,
        tests=tuple(tests),
        bets=tuple(AuditBet(name, edge) for name, edge in edges.items()),
        untested=untested,
    )


def _fit(tallied: Tallied, test: AuditTest, level: float) -> Fit:
    size, likeliest = tallied.size, float(tallied.cells()[1].max())
    rows = zip(tallied.values, tallied.counts.tolist(), tallied.chances.tolist(), strict=True)
    return Fit(
        tallied.name,
        size,
        test.chi_square,
        test.df,
        test.p_value,
        findable_bias(size, likeliest, test.df, level) if test.df else None,
        tuple(Seen(value, count, proportion(count, size, chance)) for value, count, chance in rows),
    )

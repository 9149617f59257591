"""One session as a player would have seen it: for each round, the chips, the dice and the rack."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from simcasino import _limits
from simcasino._model.dice import Die, Face
from simcasino._model.game import Game
from simcasino._model.money import show_amount
from simcasino._report.formats.markup import rendered
from simcasino._report.live.charts import ChartOptions, of_session
from simcasino._report.replay import phrase
from simcasino._results.replay import Entry, LedgerRound, Trace

# The cells of a grid of nine, from 1, in which each face has a pip.
_PIPS: dict[Face, tuple[int, ...]] = {
    1: (5,),
    2: (3, 7),
    3: (3, 5, 7),
    4: (1, 3, 7, 9),
    5: (1, 3, 5, 7, 9),
    6: (1, 3, 4, 6, 7, 9),
}


@dataclass(frozen=True)
class Scene:
    """One round of the ledger, with the `stakes` that stood for its roll, by bet."""

    played: LedgerRound
    call: str
    stakes: dict[str, Fraction]


@dataclass(frozen=True)
class Playback:
    """The first rounds of a session that has `rounds` in all."""

    scenes: tuple[Scene, ...]
    rounds: int
    has_pips: tuple[bool, ...]  # of each die
    chart: ChartOptions

    def html(self, number: int) -> str:
        """Return the picture of one round, counting from 1."""
        scene = self.scenes[number - 1]
        faces = zip(scene.played.roll, self.has_pips, strict=True)
        return rendered(
            "scene.html",
            scene=scene,
            rounds=self.rounds,
            dice=[(face, _PIPS[face] if has_pips else ()) for face, has_pips in faces],
            results={each.bet: each.action for each in scene.played.after},
            phrase=phrase,
            amount=show_amount,
        )

    def marker_at(self, number: int) -> ChartOptions:
        """Return the change to the chart that puts its dot on one round."""
        bankroll = float(self.scenes[number - 1].played.bankroll)
        return {"series": [{}, {"data": [[number, bankroll]]}]}


def playback_of(trace: Trace) -> Playback:
    """Return a traced session, up to the limit on the rounds that a page holds."""
    ledger = trace.ledger[: _limits.PAGE_ROUNDS]
    scenes = (
        Scene(each, trace._roll_text.of(each.roll), stakes)
        for each, stakes in zip(ledger, _stakes_by_round(ledger, trace._game), strict=True)
    )
    has_pips = tuple(map(_has_pips, trace._game.dice))
    chart = of_session(float(trace.terms.bankroll), ledger)
    return Playback(tuple(scenes), trace.rounds, has_pips, chart)


def _has_pips(die: Die) -> bool:
    return all(face in _PIPS for face in die.shown)


def _stakes_by_round(ledger: Iterable[LedgerRound], game: Game) -> Iterator[dict[str, Fraction]]:
    """Yield what stands on each bet as the dice are rolled. Several of one bet are added up."""
    standing = defaultdict[str, Fraction](Fraction)

    def follow(entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.action == "day":
                standing.clear()
            elif entry.bet:
                standing[entry.bet] = _after(entry, standing[entry.bet], game)

    for each in ledger:
        follow(each.before)
        yield {name: stake for name, stake in standing.items() if stake}
        follow(each.after)


def _after(entry: Entry, standing: Fraction, game: Game) -> Fraction:
    """Return what stands on a bet after this entry of the ledger."""
    bet = game.bet(entry.bet)
    if entry.action == "bet":
        return standing + entry.stake
    if entry.action in ("raise", "lower"):
        has_several = game.bet(bet.on or bet.name).several
        return standing - entry.amount if has_several else entry.stake
    if entry.action in ("down", "lose", "push") or (entry.action == "win" and not bet.stays_up):
        return standing - entry.stake
    return standing

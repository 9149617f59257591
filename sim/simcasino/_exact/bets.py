"""Each bet's exact figures, before any rounding to chips."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from simcasino._compile.machine import STANDS, Machine
from simcasino._compile.track import Track, track_of
from simcasino._errors import InputError
from simcasino._exact.chains import Row, long_run, solve
from simcasino._exact.situations import edge_if_taken_down, situations_of
from simcasino._exact.ways import column_ways
from simcasino._model.chances import Situation
from simcasino._model.game import Bet, Claim, Prize, Result
from simcasino._model.rules import Rule

# Keys with no row of their own. Those of prizes and of new bets lie below them.
_WAITING = -1
_ROUNDS = -2


@dataclass(frozen=True)
class BetOdds:
    """`chances` has the probability of each of the bet's prizes, per decision.

    `by_start` has the same for each node of the track at which the bet is made. `ways` counts
    the rolls that bring each prize, for a bet that reads nothing but the roll.
    """

    bet: Bet
    chances: tuple[Fraction, ...]
    rounds_per_decision: Fraction
    rounds_waiting: Fraction  # between a decision and the next chance to make the bet
    by_start: dict[int, tuple[Fraction, ...]]
    ways: tuple[int, ...] | None
    rounds_to_next: tuple[float, ...]  # from each node of the track until a new bet is made
    idle_rules: tuple[Rule, ...] = ()
    situations: tuple[Situation, ...] = ()  # where the edge differs, the player's best first
    edge_if_taken_down: float | None = None

    def possible(self) -> Iterator[tuple[Prize, Fraction]]:
        return ((prize, p) for prize, p in zip(self.bet.prizes, self.chances, strict=True) if p)

    def chance(self, result: Result) -> Fraction:
        return sum((p for prize, p in self.possible() if prize.result == result), Fraction(0))

    def ways_to(self, result: Result) -> int | None:
        if self.ways is None:
            return None
        pairs = zip(self.bet.prizes, self.ways, strict=True)
        return sum(ways for prize, ways in pairs if prize.result == result)

    @property
    def edge(self) -> Fraction:
        return -sum((p * self.bet.net(prize) for prize, p in self.possible()), Fraction(0))

    @property
    def least_edge(self) -> Fraction:
        return self.situations[0].edge if self.situations else self.edge

    @property
    def variance(self) -> Fraction:
        return sum(p * self.bet.net(prize) ** 2 for prize, p in self.possible()) - self.edge**2

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)

    @property
    def expected_loss(self) -> Fraction:
        """The share of the stake lost on average, leaving the wins aside."""
        losses = (p * (prize.amount or 0) for prize, p in self.possible() if prize.result == "lose")
        return sum(losses, Fraction(0))

    def break_even(self, prize: Prize) -> Fraction | None:
        """The fair pays, where each winning prize makes up an equal share of the loss."""
        wins = [(won, p) for won, p in self.possible() if won.result == "win"]
        return next((self.expected_loss / len(wins) / p for won, p in wins if won is prize), None)

    def figure(self, claim: Claim) -> Fraction:
        return self.edge if claim.figure == "edge" else self.chance("win")


def solve_bets(machine: Machine) -> dict[str, BetOdds]:
    """Solved once for each machine."""
    return dict(machine.kept.get(BetOdds, lambda: _solved(machine)))


def _solved(machine: Machine) -> dict[str, BetOdds]:
    ways = column_ways(machine)
    solved = {}
    for name, own in machine.bets.items():
        try:
            odds = solve_track(own.bet, track_of(machine, name), ways)
            solved[name] = replace(odds, idle_rules=own.idle_rules)
            if all(prize.amount is not None for prize in own.bet.prizes):
                solved[name] = replace(
                    solved[name],
                    situations=situations_of(machine, name),
                    edge_if_taken_down=edge_if_taken_down(machine, name),
                )
        except InputError as error:
            raise InputError(f'bet "{name}": {error.cause}', own.bet.place) from None
    return solved


def solve_track(bet: Bet, track: Track, ways: Sequence[int]) -> BetOdds:
    """`ways` has the weight of each outcome column."""
    prizes = len(bet.prizes)
    rolls = sum(ways)

    def new_bet(node: int) -> int:
        return _ROUNDS - 1 - prizes - node  # its own inverse

    rows: dict[int, Row] = {}
    for node, up in enumerate(track.up.tolist()):
        counts: dict[int, int] = defaultdict(int, {_ROUNDS if up else _WAITING: rolls})
        moves = (track.next[node].tolist(), track.prize[node].tolist(), track.made[node].tolist())
        for following, prize, made, weight in zip(*moves, ways, strict=True):
            counts[new_bet(following) if made else following] += weight
            if prize != STANDS:
                counts[_ROUNDS - 1 - prize] += weight
        rows[node] = {key: Fraction(count, rolls) for key, count in counts.items()}
    solved = solve(rows)

    def next_starts(node: int) -> Row:
        return {new_bet(key): p for key, p in solved[node].items() if new_bet(key) >= 0}

    first = {0: Fraction(1)} if track.up[0] else next_starts(0)
    starts = sorted({*first, *track.next[track.made].tolist()})
    shares = long_run({node: next_starts(node) for node in starts}, first)
    keys = [_ROUNDS - 1 - prize for prize in range(prizes)]

    def mean(key: int) -> Fraction:
        return sum((share * solved[n].get(key, 0) for n, share in shares.items()), Fraction(0))

    return BetOdds(
        bet,
        chances=tuple(mean(key) for key in keys),
        rounds_per_decision=mean(_ROUNDS),
        rounds_waiting=mean(_WAITING),
        by_start={n: tuple(solved[n].get(key, Fraction(0)) for key in keys) for n in starts},
        ways=tuple(int(rows[0].get(key, 0) * rolls) for key in keys) if len(rows) == 1 else None,
        rounds_to_next=tuple(
            float(solved[n].get(_ROUNDS, 0) + solved[n].get(_WAITING, 0)) for n in rows
        ),
    )

"""simcasino.replay"""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

import numpy as np

from simcasino import _limits
from simcasino._analysis.replay.ledger import Bookkeeper
from simcasino._analysis.study.subject import machine_for
from simcasino._analysis.study.summary import session_terms
from simcasino._api import inputs
from simcasino._api.inputs import Amount, Count, Source
from simcasino._api.shown import Shown, View
from simcasino._compile.machine import Machine
from simcasino._errors import InputError, Place
from simcasino._model.arrays import Ints
from simcasino._model.dice import Face, face_codes
from simcasino._model.log import RollLog
from simcasino._play.kernels import GOAL, STOP_LOSS
from simcasino._read.logs import read_log
from simcasino._report import replay as view
from simcasino._results.replay import ReplayFindings
from simcasino._session.lanes import (
    CUT,
    DONE,
    HANDLE,
    NO_STAKE,
    PLAYING,
    REFUSED,
    RUINED,
    Setup,
)


@dataclass(frozen=True, kw_only=True, repr=False)
class ReplayResult(Shown, ReplayFindings):
    """What `replay` returns."""

    _view: ClassVar[View] = view


def replay(
    game: Source,
    rolls: Source,
    *,
    bets: inputs.Bets | None = None,
    system: str | None = None,
    strategy: Source | None = None,
    bankroll: Amount | None = None,
    rounds: Count | None = None,
    hours: Amount | None = None,
    shooters: Count | None = None,
    win_goal: Amount | None = None,
    stop_loss: Amount | None = None,
    rebuys: Count | None = None,
    play_out: bool | None = None,
) -> ReplayResult:
    """Plays the recorded `rolls` with the dealer that `study` uses, and keeps a ledger.

    With no limit on rounds, it plays until the rolls run out. The arguments are the options of
    `simcasino replay`.
    """
    rules = inputs.load(game).game
    chosen, *others = inputs.strategies(rules, bets, system, strategy)
    if others:
        raise InputError("a replay follows one player: give --bet or --strategy, not both")
    terms = inputs.terms_of(
        rules,
        play_out=play_out,
        bankroll=bankroll,
        rounds=rounds,
        hours=hours,
        shooters=shooters,
        win_goal=win_goal,
        stop_loss=stop_loss,
        rebuys=rebuys,
    )
    terms = replace(terms, rounds=terms.rounds or chosen.terms.rounds or "unlimited")
    session = inputs.session_of(rules, chosen, terms)
    machine = machine_for(rules, chosen)
    place = Place(inputs.path_of(rolls, "rolls"))
    log = read_log(Path(place.source), rules.dice)
    if min(log.rolls, session.rounds) > _limits.REPLAY_ROLLS and log.counts is None:
        cause = f"a replay plays at most {_limits.REPLAY_ROLLS:,} rounds. Give --rounds."
        raise InputError(cause, place)
    shown, columns = _recorded(log, 2 * _limits.REPLAY_ROLLS, machine, place)  # room to play out
    notes = log.notes
    book = Bookkeeper(Setup(machine, chosen, session), len(columns))
    ledger = book.play(shown, columns)

    seats, chip = book.seats, rules.chip
    ending = "finished" if book.finished else "limit"
    ending = {GOAL: "goal", STOP_LOSS: "stop_loss"}.get(int(seats.stop[0]), ending)
    ending = {PLAYING: "rolls", RUINED: "ruin", NO_STAKE: "no_stake"}.get(
        int(seats.phase()[0]), ending
    )
    if seats.phase()[0] not in (PLAYING, DONE, RUINED, NO_STAKE):
        notes += ("The rolls ran out during the play-out, so bets count at face value.",)
    final, drop = int(seats.bankroll()[0]), session.funds - int(seats.reserve()[0])
    return ReplayResult(
        _game=rules,
        warnings=notes,
        strategy=chosen.name,
        terms=replace(session_terms(session, chip), cap=None),
        rounds=len(ledger),
        unused_rolls=log.rolls - len(ledger),
        ending=ending,
        bankroll=final * chip,
        standing=book.standing * chip,
        net=(final - drop) * chip,
        drop=drop * chip,
        handle=int(seats.counts[HANDLE, 0]) * chip,
        refused=int(seats.counts[REFUSED, 0]),
        cut=int(seats.counts[CUT, 0]),
        ledger=tuple(ledger),
        closing=book.closing,
    )


def _recorded(
    log: RollLog, most: int, machine: Machine, place: Place
) -> tuple[list[tuple[Face, ...]], Ints]:
    """The first rolls as written, and their outcome columns."""
    dice, outcomes = machine.game.dice, machine.outcomes
    if log.counts is not None:
        raise InputError("this is a table of counts, and a replay needs the rolls in order", place)
    if log.faces is not None:
        pairs = list(zip(dice, log.faces[:, :most], strict=True))
        faces = (np.array(list(die.ways), object)[row].tolist() for die, row in pairs)
        codes = np.array([face_codes(die)[row] for die, row in pairs])
        return list(zip(*faces, strict=True)), machine.column_of[outcomes.of_rolls(codes)]
    if log.totals is None or set(outcomes.readings) - {"total"}:
        raise InputError("this log has only totals, and these bets need each die's face", place)
    totals = log.totals[:most].astype(np.int64)
    shown: list[tuple[Face, ...]] = [(total,) for total in totals.tolist()]
    return shown, machine.column_of[outcomes.of_rolls(totals[None])]

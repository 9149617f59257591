"""Compiling a game's rules into a Machine, by a search from each bet's starting state."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from simcasino import _limits
from simcasino._compile.graphs import reaching
from simcasino._compile.grid import Grid
from simcasino._compile.machine import STANDS, BetMachine, Machine, TableMachine
from simcasino._compile.outcomes import Outcomes, list_outcomes
from simcasino._errors import InputError, Place
from simcasino._model.arrays import Array, Ints, RowIndex, group_rows
from simcasino._model.expr import readings_in
from simcasino._model.game import Bet, Game
from simcasino._model.rules import Variable


def compile_game(
    game: Game, bets: Iterable[str] | None = None, also_read: Iterable[str] = ()
) -> Machine:
    """Compiles the named bets, or all. Outcomes stay apart where they differ in `also_read`."""
    chosen = game.bets if bets is None else [game.bet(name) for name in bets]
    chosen = [*(game.bet(bet.on) for bet in chosen if bet.on), *chosen]
    extra, names = readings_in(also_read), game.names_read(chosen)
    try:
        outcomes = list_outcomes(game.dice, readings_in({*names, *extra}))
    except InputError as error:
        raise InputError(error.cause, Place(game.sources[0])) from None
    compiler = _Compiler(game, outcomes)
    for bet in chosen:
        if bet.name not in compiler.bets:
            compiler.add(bet)

    blocks = [compiler.table.next, *(outcomes.column(reading)[None] for reading in extra)]
    blocks += [b[m.reached] for m in compiler.bets.values() for b in (m.prize, m.next)]
    examples, column_of = np.zeros(1, np.int64), np.zeros(len(outcomes), np.int64)
    for block in blocks:
        if (block != block[:, examples[column_of]]).any():
            examples, column_of = group_rows(np.vstack((column_of, block)).T)
    order = [bet.name for bet in game.bets if bet.name in compiler.bets]
    machines = {
        name: replace(m, prize=m.prize[:, examples], next=m.next[:, examples])
        for name in order
        for m in [compiler.bets[name]]
    }
    table = replace(compiler.table, next=compiler.table.next[:, examples])
    return Machine(game, outcomes, column_of, examples, table, machines)


class _Compiler:
    def __init__(self, game: Game, outcomes: Outcomes) -> None:
        self.game = game
        self.outcomes = outcomes
        self.bets: dict[str, BetMachine] = {}
        self._cells = 0
        self.table = self._table()

    def _spend(self, rows: int, states: int, owner: str, place: Place | None) -> None:
        self._cells += rows * len(self.outcomes)
        if states > _limits.STATES:
            raise InputError(
                f"{owner} has more than {_limits.STATES:,} states, which is the limit. If a "
                "counter can grow without end, cap it with min().",
                place,
            )
        if self._cells > _limits.RULE_CELLS:
            cause = f"{owner}: states times outcomes pass the limit of {_limits.RULE_CELLS:,}"
            raise InputError(cause, place)

    def _table(self) -> TableMachine:
        variables, rules = self.game.table_state, self.game.table_rules
        index = RowIndex(len(variables))
        _, frontier = index.add(_start(variables))
        moves = []
        while len(frontier):
            self._spend(len(frontier), len(index), "the table", rules[0].place if rules else None)
            cells = Grid(self.outcomes, "the table", len(frontier))
            _, moved = cells.holding("table", variables, frontier).apply(rules, "table")
            numbers, frontier = index.add(moved.reshape(np.prod(cells.shape), len(variables)))
            moves.append(numbers.reshape(cells.shape))
        return TableMachine(variables, index.rows(), np.vstack(moves))

    def _at(self, bet: Bet, tables: Ints, states: Ints) -> Grid:
        variables = self.game.bet(bet.on).state if bet.on else bet.state
        cells = Grid(self.outcomes, f'bet "{bet.name}"', len(tables))
        cells.holding("table", self.table.variables, self.table.states[tables])
        return cells.holding("state", variables, states)

    def add(self, bet: Bet) -> None:
        owner = f'bet "{bet.name}"'
        parent = self.bets[bet.on] if bet.on else None
        if parent:
            tables, states = np.divmod(np.flatnonzero(parent.reached), parent.size)
            values = parent.states[states]
        else:
            tables = np.arange(self.table.size)
            values = _start(bet.state).repeat(len(tables), axis=0)
            states = np.zeros_like(tables)
        allowed = self._at(bet, tables, values).by_row(bet.allowed)
        if not allowed.any():
            raise InputError(f'{owner} can never be made: "allowed" is never true', bet.place)
        openings = np.column_stack((tables, states))[allowed]
        acted: set[int] = set()
        known, found, prizes, moves = self._explore(bet, parent, openings, values[allowed], acted)

        size = len(known)
        if bet.several and size > _limits.SPOTS:
            cause = f'{owner}: with "several", a bet may have {_limits.SPOTS} states, not {size}'
            raise InputError(cause, bet.place)
        self._spend(self.table.size * size - len(found), size, owner, bet.place)
        at = found[:, 0] * size + found[:, 1]

        def spread(rows: Array, fill: int = 0) -> Array:
            full = np.full((self.table.size * size, *rows.shape[1:]), fill, rows.dtype)
            full[at] = rows
            return full

        cells = self._at(bet, found[:, 0], known[found[:, 1]])
        opens = np.arange(len(found)) < len(openings)
        max_odds = cells.by_row(bet.max_odds, opens[:, None]) if bet.max_odds else 0 * at
        machine = BetMachine(
            bet,
            known,
            prize=spread(prizes, STANDS),
            next=spread(moves.astype(np.int16)),
            reached=spread(np.ones(len(at), bool)),
            allowed=spread(opens),
            locked=spread(cells.by_row(bet.locked)),
            max_odds=spread(max_odds),
            idle_rules=tuple(r for i, r in enumerate(bet.rules) if r.place and i not in acted),
        )
        decides = (machine.prize != STANDS).any(axis=1) | ~machine.reached
        if not decides.all():
            stuck = ~reaching(decides & machine.reached, machine.next_position(self.table))[at]
            if stuck.any():
                raise InputError(
                    f"{owner} can never be decided{cells.state_text(int(stuck.argmax()))}: no "
                    "roll leads to a win, a loss or a push. Check its conditions.",
                    bet.place,
                )
        self.bets[bet.name] = machine

    def _explore(
        self, bet: Bet, parent: BetMachine | None, frontier: Ints, values: Ints, acted: set[int]
    ) -> tuple[Ints, Ints, Array, Ints]:
        """Breadth first from where the bet can be made: states, positions, prizes, moves.

        The numbers of the rules that act are added to `acted`.
        """
        positions = RowIndex(2)
        positions.add(frontier)
        index = RowIndex(values.shape[1])
        index.add(parent.states if parent else values[:1])
        wins = [i for i, prize in enumerate(bet.prizes) if prize.result == "win"]
        prizes, moves = [], []
        while len(frontier):
            self._spend(len(frontier), len(index), f'bet "{bet.name}"', bet.place)
            tables, states = frontier.T
            cells = self._at(bet, tables, values)
            prize, moved = cells.apply(bet.rules, "state", bet.working)
            acted |= cells.acted
            if parent:
                # When the bet beneath is decided, one that is still riding on it is returned.
                at = tables * parent.size + states
                prize[(prize == STANDS) & (parent.prize[at] != STANDS)] = len(bet.prizes) - 1
                move = parent.next[at].astype(np.int64)
            else:
                moved[prize != STANDS] = _start(bet.state)
                move = np.zeros(prize.shape, np.int64)
                if bet.state:
                    move = index.add(moved.reshape(prize.size, -1))[0].reshape(prize.shape)
            prizes.append(prize)
            moves.append(move)
            stays = prize == STANDS
            if bet.stays_up:
                stays |= np.isin(prize, wins)
            _, frontier = positions.add(
                np.column_stack((self.table.next[tables][stays], move[stays]))
            )
            values = index.rows(frontier[:, 1])
        return index.rows(), positions.rows(), np.vstack(prizes), np.vstack(moves)


def _start(variables: Sequence[Variable]) -> Ints:
    return np.array([[variable.start for variable in variables]], np.int64)

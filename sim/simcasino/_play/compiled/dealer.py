"""One round of any strategy at any table, for the session in hand.

Most rolls of a game such as craps change nothing. So whatever changes a lane marks the desk as
*stirred*, and the bets are looked at again only then: the same lane would give the same answer.
"""

from simcasino._limits import HANDLE, MONEY
from simcasino._play.compiled import spots, systems
from simcasino._play.compiled.marks import inlined
from simcasino._play.compiled.money import fail
from simcasino._play.compiled.operations import value_of
from simcasino._play.compiled.records import (
    LEFT,
    NO_FAULT,
    ROLLED,
    ROLLING,
    TOO_MUCH_HANDLE,
    TOO_MUCH_MONEY,
    Hand,
    Plan,
)
from simcasino._session.lanes import (
    DONE,
    LEAVING,
    PHASE,
    PLAYING,
    RESERVE,
    SHOOTERS,
    STANDING,
    TABLE,
    WORTH,
)
from simcasino._session.payer import LOST, PUSHED, WON


@inlined
def leave(plan: Plan, hand: Hand) -> None:
    hand.lane[PHASE], hand.desk[0].stirred = LEAVING, True
    spots.note(hand, LEFT, 0, 0, 0, 0)
    for index in range(plan.table[0].gauges):
        hand.lane[plan.gauges[index].row] = 0


@inlined
def end(plan: Plan, hand: Hand) -> None:
    """For a session with no play-out: what stands counts at its face value."""
    hand.lane[PHASE] = DONE
    for row in range(STANDING, plan.table[0].rows):
        hand.lane[row] = 0


@inlined
def take_down(plan: Plan, hand: Hand) -> None:
    """The bets that the strategy calls down, and all those of a player who is leaving."""
    lane = hand.lane
    for index in range(plan.table[0].gauges):
        gauge = plan.gauges[index]
        if not gauge.floor < lane[gauge.row] < gauge.ceiling:
            leave(plan, hand)
    leaving = lane[PHASE] == LEAVING
    if leaving or plan.table[0].takes_down:
        for index in range(plan.table[0].spots):
            spot = plan.spots[index]
            if lane[spot.stake_row] and (leaving or value_of(spot.take_down, plan, hand)):
                spots.take_down(spot, plan, hand)


@inlined
def place(plan: Plan, hand: Hand) -> None:
    lane = hand.lane
    for index in range(plan.table[0].openings):
        spot = plan.openings[index]
        if not lane[spot.beneath_row]:
            continue
        bet, was_empty = spot.bet, lane[spot.stake_row] == 0
        position = plan.positions[spots.position_of(spot, hand)]
        if not position.allowed or (position.locked and not was_empty):
            continue
        if bet.per_shooter and was_empty and lane[bet.made_row] >= bet.per_shooter:
            continue
        asked = value_of(spot.choice, plan, hand)
        if asked > 0 and hand.desk[0].fault == NO_FAULT:
            spots.place(spot, position, hand, asked)
        if bet.per_shooter and was_empty and lane[spot.stake_row]:
            lane[bet.made_row] += 1


@inlined
def list_staked(plan: Plan, hand: Hand) -> None:
    """Every spot is written down, and stays only if it has a stake, so there is no branch."""
    count = 0
    for index in range(plan.table[0].spots):
        hand.staked[count].spot = index
        count += hand.lane[plan.spots[index].stake_row] > 0
    hand.desk[0].staked = count


@inlined
def settle(plan: Plan, hand: Hand, outcome: int) -> None:
    lane, desk, table = hand.lane, hand.desk[0], plan.table[0]
    spots.note(hand, ROLLING, 0, lane[TABLE], lane[RESERVE], 0)
    desk.rounds += 1
    swing, handle_before = 0.0, desk.handle
    for index in range(desk.staked):
        swing += spots.settle(hand.staked[index], plan, hand, outcome)
    desk.risk += swing * swing
    if desk.stirred:
        _move_stakes(plan, hand)
    any_decided = desk.handle != handle_before
    if any_decided:
        _check_limits(hand)
        if table.has_systems:
            _move_systems(plan, hand)

    following = plan.table_next[lane[TABLE] * table.width + outcome]
    if table.minds_shooter:
        _remember(plan, hand, outcome, plan.new_shooter[following])
    if any_decided and (table.has_systems or table.minds_shooter):
        _forget_decisions(plan, hand)
    desk.stirred |= following != lane[TABLE]
    lane[TABLE] = following
    spots.note(hand, ROLLED, 0, 0, lane[WORTH] - lane[RESERVE], lane[STANDING])


@inlined
def _move_stakes(plan: Plan, hand: Hand) -> None:
    """All are lifted before any is put down, since one may move to where another was."""
    for index in range(hand.desk[0].staked):
        hand.lane[plan.spots[hand.staked[index].spot].stake_row] = 0
    for index in range(hand.desk[0].staked):
        hand.lane[hand.staked[index].row] += hand.staked[index].kept


@inlined
def _check_limits(hand: Hand) -> None:
    desk, worth = hand.desk[0], hand.lane[WORTH]
    if worth > MONEY or desk.handle > HANDLE:
        fail(desk, TOO_MUCH_MONEY if worth > MONEY else TOO_MUCH_HANDLE, worth, desk.handle)


@inlined
def _move_systems(plan: Plan, hand: Hand) -> None:
    """Several decisions of one bet on one roll count as one, by their sum."""
    lane = hand.lane
    for index in range(plan.table[0].bets):
        bet = plan.bets[index]
        net, won, lost = (
            lane[bet.decided_row],
            lane[bet.decided_row + WON],
            lane[bet.decided_row + LOST],
        )
        if bet.system:
            gained, paid = won > 0 and (net > 0 or not lost), lost > 0 and (net < 0 or not won)
            systems.record(bet, plan.numbers, lane, hand.desk[0], gained, paid, net)


@inlined
def _remember(plan: Plan, hand: Hand, outcome: int, shooter_out: int) -> None:
    """Counts the shooters, and applies the `after_roll` rules."""
    lane, table = hand.lane, plan.table[0]
    if shooter_out:
        hand.desk[0].stirred = True
        for index in range(table.bets):
            if plan.bets[index].per_shooter:
                lane[plan.bets[index].made_row] = 0
    if lane[PHASE] == PLAYING:
        lane[SHOOTERS] += shooter_out * table.counts_shooters
        lane[table.outcome_row], lane[table.shooter_out_row] = outcome, shooter_out
        value_of(table.after_roll, plan, hand)


@inlined
def _forget_decisions(plan: Plan, hand: Hand) -> None:
    lane = hand.lane
    for index in range(plan.table[0].bets):
        row = plan.bets[index].decided_row
        lane[row] = lane[row + WON] = lane[row + LOST] = lane[row + PUSHED] = 0

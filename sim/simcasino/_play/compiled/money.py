"""Whole chips and fractions of them, in 64 bits, and the faults that stand in for errors."""

from simcasino._limits import MONEY
from simcasino._play.compiled.marks import called, inlined
from simcasino._play.compiled.records import (
    NO_FAULT,
    ROUND_NEAREST,
    ROUND_UP,
    TOO_MUCH_MONEY,
    Record,
)


@inlined
def fail(desk: Record, fault: int, a: int, b: int) -> None:
    """The round goes on with harmless values, and the session stops at its end."""
    if desk.fault == NO_FAULT:
        desk.fault, desk.fault_a, desk.fault_b = fault, a, b


@inlined
def scale(desk: Record, chips: int, numerator: int, denominator: int) -> tuple[int, int]:
    """divmod(chips * numerator, denominator), for terms below 2^62, as the limits keep them."""
    if abs(float(chips) * float(numerator)) < 2.0**62:
        whole, remainder = chips * numerator, 0
        if denominator > 1:
            whole, remainder = divmod(whole, denominator)
    else:
        whole, remainder = _wide_scale(chips, numerator, denominator)
    if whole > MONEY:
        fail(desk, TOO_MUCH_MONEY, whole, whole)
        return 0, 0
    return whole, remainder


@called
def _wide_scale(chips: int, numerator: int, denominator: int) -> tuple[int, int]:
    """Long multiplication in base 2, which carries into `whole` as it goes."""
    if float(chips) * float(numerator) > 2.0 * MONEY * denominator:
        return MONEY + 1, 0
    each_whole, each_part = divmod(numerator, denominator)
    whole = remainder = 0
    for bit in range(61, -1, -1):
        whole, remainder = 2 * whole, 2 * remainder
        if remainder >= denominator:
            whole, remainder = whole + 1, remainder - denominator
        if chips >> bit & 1:
            whole, remainder = whole + each_whole, remainder + each_part
            if remainder >= denominator:
                whole, remainder = whole + 1, remainder - denominator
    return whole, remainder


@called
def charge(desk: Record, bet: Record, stake: int, numerator: int, denominator: int) -> int:
    """As `Commission.charge`. The fraction is the commission on one chip."""
    if stake <= 0:
        return 0
    chips, remainder = scale(desk, stake, numerator, denominator)
    steps, odd_chips = divmod(chips, bet.fee_step)
    if bet.fee_rounding == ROUND_UP:
        steps += odd_chips > 0 or remainder > 0
    elif bet.fee_rounding == ROUND_NEAREST:
        steps += 2 * odd_chips + (2 * remainder >= denominator) >= bet.fee_step
    charged: int = max(steps * bet.fee_step, bet.fee_minimum)
    return charged


@inlined
def outlay(desk: Record, bet: Record, stake: int) -> int:
    if bet.up_front:
        return stake + charge(desk, bet, stake, bet.fee_numerator, bet.fee_denominator)
    return stake


@called
def affordable(desk: Record, bet: Record, chips: int) -> int:
    """The greatest multiple of the bet's unit whose outlay is within `chips`."""
    unit: int = bet.multiple
    if not bet.up_front:
        return chips // unit * unit
    enough, too_many = 0, chips // unit + 1
    while too_many - enough > 1:
        middle = (enough + too_many) // 2
        if outlay(desk, bet, middle * unit) > chips:
            too_many = middle
        else:
            enough = middle
    return enough * unit

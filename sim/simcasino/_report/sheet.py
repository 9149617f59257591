"""The math sheet: the dice, the rules and every prize, as a test lab asks for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from statistics import NormalDist

from simcasino._model.dice import Die, roll_count
from simcasino._model.game import Bet, Game
from simcasino._model.money import Commission, show_amount, show_odds
from simcasino._report import words
from simcasino._report.document import Heading, Paragraph, Tabular
from simcasino._report.exact import likeness
from simcasino._report.markup import Card, Facts, Listing, Part
from simcasino._results.exact import ExactBet, ExactPrize

_CONFIDENCE = 0.90
_Z = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2)


def equipment(game: Game) -> Iterator[Part]:
    """The dice, and the rules that all bets share."""
    facts = [("Dice", words.dice(game.dice))]
    facts.append(("Equally likely rolls", words.count(roll_count(game.dice))))
    if game.bets:
        facts.append(("Chip (wins round down to it)", show_amount(game.chip)))
    if game.rounds_per_hour:
        facts.append(("Rounds an hour", f"{float(game.rounds_per_hour):g}"))
    if game.order:
        facts.append(("Goes first", f"the {game.order.removesuffix('_first')} roll"))
    yield Facts(facts)
    yield Heading("Dice")
    alike = defaultdict(list)
    for die in game.dice:
        alike[die.faces, die.weights].append(die)
    rows = [(_names(group), str(len(group[0].faces)), _faces(group[0])) for group in alike.values()]
    yield Tabular(("Die", "Sides", "Faces"), rows, (0, 2))
    if game.definition_wording:
        yield Heading("Definitions")
        yield Listing("\n".join(game.definition_wording))
    if game.table_wording:
        yield Heading("Table rules")
        yield Paragraph("After the bets are settled, the first rule that matches acts.", "note")
        yield Listing("\n".join(game.table_wording))


def _names(dice: Sequence[Die]) -> str:
    return ", ".join(die.name for die in dice) if len(dice) <= 8 else f"{len(dice)} dice"


def _faces(die: Die) -> str:
    if len(set(die.weights)) > 1:
        pairs = zip(die.faces, die.weights, strict=True)
        return ", ".join(f"{face} (weight {weight})" for face, weight in pairs)
    if len(die.faces) > 8 and die.faces == tuple(range(1, len(die.faces) + 1)):
        return f"1 to {len(die.faces)}"
    return ", ".join(map(str, die.faces))


def pay_table(bets: Sequence[ExactBet]) -> Iterator[Part]:
    yield Heading("Pay table")
    titles = ("Bet", "Pays", "Hit frequency", "Return to player", "House edge", "SD")
    rows = [
        (
            bet.name,
            _pays(bet),
            words.percent(bet.p_win, 4),
            words.percent(bet.return_to_player, 4),
            words.percent(bet.edge, 4),
            words.number(bet.sd, 4),
            words.number(_Z * bet.sd, 4),
        )
        for bet in bets
    ]
    yield Tabular((*titles, f"Volatility index ({_CONFIDENCE:.0%})"), rows, (0, 1))
    yield Paragraph(
        "Figures are exact, per decision and per unit put up, with pushes included and before any "
        f"rounding to chips. The volatility index is {_Z:.3f} × SD, at {_CONFIDENCE:.0%} "
        "confidence: over n decisions, the return lies within index / √n of the return to player "
        f"{_CONFIDENCE:.0%} of the time, once n is large enough for every prize to come often.",
        "note",
    )


def _pays(bet: ExactBet) -> str:
    pays = [show_odds(prize.pays) for prize in reversed(bet.prizes) if prize.pays is not None]
    return ", ".join(pays) or "never wins"


def prizes(bets: Sequence[ExactBet], game: Game) -> Iterator[Part]:
    yield Heading("Rules and prizes")
    yield Paragraph(
        "The first rule that matches a roll acts; if none does, the bet stands. A prize's "
        "contribution is its probability times what it returns, stake included, and these add up "
        "to the return to player. Bets with the same rules and odds are shown together.",
        "note",
    )
    terms = {bet.name: (_rules(bet._bet), _terms(bet._bet, game)) for bet in bets}
    for group in words.grouped(bets, lambda bet: (likeness(bet), terms[bet.name]), False):
        first = group[0]
        rules, limits = terms[first.name]
        parts: list[Part] = [Paragraph(first._bet.description)] if first._bet.description else []
        parts += [Listing(rules), Paragraph(limits, "note"), _prize_grid(first)]
        yield Card(", ".join(_member(bet._bet) for bet in group), parts)


def _member(bet: Bet) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in bet.variables)
    return f"{bet.name} ({values})" if values else bet.name


def _rules(bet: Bet) -> str:
    return "\n".join((*bet.wording, *bet.extra_wording))


def _terms(bet: Bet, game: Game) -> str:
    def money(chips: int) -> str:
        return show_amount(chips * game.chip)

    most = f"maximum {money(bet.maximum)}" if bet.maximum else "no maximum"
    multiple = f", in multiples of {money(bet.multiple)}" * (bet.multiple > 1)
    sentences = [f"Minimum {money(bet.minimum)}, {most}{multiple}."]
    sentences += [_commission(bet.commission, game.chip)] if bet.commission else []
    sentences += ["It stays up after a win."] * bet.stays_up
    sentences += ["Several may stand at once."] * bet.several
    return " ".join(sentences)


def _commission(fee: Commission, chip: Fraction) -> str:
    rounded = "to the nearest" if fee.rounding == "nearest" else f"{fee.rounding} to"
    least = f", and at least {show_amount(fee.minimum * chip)}" if fee.minimum else ""
    return (
        f"Commission is {float(fee.rate) * 100:g}% of the {'win' if fee.of_win else 'stake'}, paid "
        f"{'up front' if fee.up_front else 'on a win'}, rounded {rounded} "
        f"{show_amount(fee.step * chip)}{least}."
    )


def _outcome(prize: ExactPrize) -> str:
    return f"win {show_odds(prize.pays)}" if prize.pays is not None else prize.result


def _prize_grid(bet: ExactBet) -> Tabular:
    rows = [
        (
            _outcome(prize),
            words.number(1 + prize.net, 4).rstrip("0").rstrip("."),
            words.percent(prize.probability, 4),
            words.percent(prize.probability * (1 + prize.net), 4),
            words.fraction(prize.probability),
            words.count(prize.ways),
        )
        for prize in bet.prizes
    ]
    chance = words.percent(sum((prize.probability for prize in bet.prizes), Fraction(0)), 4)
    rows.append(("Total", "", chance, words.percent(bet.return_to_player, 4), "", ""))
    return Tabular(
        ("Prize", "Returns", "Probability", "Contribution", "Exact chance", "Ways"), rows
    )

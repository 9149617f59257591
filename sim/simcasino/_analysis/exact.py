"""A game's totals, bets and turn orders, in integers and fractions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from simcasino import _limits
from simcasino._analysis.analysis_output import AnalysisOutput
from simcasino._analysis.float_figures import rounded
from simcasino._analysis.notices import about_bets, about_rounding, about_unsolved
from simcasino._analysis.picks import Picked
from simcasino._analysis.sheet.bet_words import BetWords, pays_form, pays_text
from simcasino._analysis.sheet.deciding_rolls import deciding_rolls
from simcasino._analysis.sheet.examples import worked_examples
from simcasino._analysis.sheet.game_words import roll_rules, table_rules
from simcasino._analysis.sheet.side_by_side import side_by_side
from simcasino._analysis.sheet.stake_limits import greatest_stake, greatest_win, return_at
from simcasino._compile.compile import compile_apart, compile_game
from simcasino._compile.machine import Machine
from simcasino._errors import Argument, InputError
from simcasino._exact import ways
from simcasino._exact.bets import BetOdds, solve_apart, solve_bets
from simcasino._exact.layout import solve_layout
from simcasino._exact.orders import analyse_orders
from simcasino._exact.true_odds import FairTerms, fair_terms, terms_by_situation
from simcasino._model.chances import Rounded
from simcasino._model.dice import main_dice
from simcasino._model.game import Claim, Game
from simcasino._model.notice import Notice
from simcasino._results.exact import (
    VERY_RARE,
    ClaimCheck,
    ExactBet,
    ExactFindings,
    ExactPrize,
    PayRow,
    PayTable,
    SituationOdds,
    Total,
)
from simcasino._results.named import Named
from simcasino._results.on_demand import later
from simcasino._results.sheet import Sheet

_BESIDE = Argument("beside")


def exact(
    picked: Picked, combinations: bool, stakes: Mapping[str, int], beside: Sequence[Picked] = ()
) -> AnalysisOutput[ExactFindings]:
    """Solve a game and those `beside` it. `stakes`, in chips, are a layout to solve as well."""
    game = picked.part
    if combinations and game.weight:
        cause = 'with a "weight" on whole rolls, combinations are not listed'
        raise InputError(cause, Argument("combinations"))
    amounts = {name: chips * game.chip for name, chips in stakes.items()}
    layout = solve_layout(compile_game(game, stakes), amounts) if stakes else None
    main, warnings = _pay_table(picked)
    for name, chips in stakes.items():
        warnings += about_rounding(solve_bets(compile_game(game, stakes))[name], chips, game.chip)
    totals = totals_of(game)
    if isinstance(totals, str):
        warnings.append(
            Notice(
                "These dice have too many totals to list, so they are left out.", "totals_left_out"
            )
        )
    tables = [main]
    for other in beside:
        table, notices = _pay_table(other)
        if not {bet.name for bet in main.bets} & {bet.name for bet in table.bets}:
            raise InputError(f"{table.name} has no bet in common with {main.name}", _BESIDE)
        taken = any(each.name == table.name for each in tables)
        tables.append(replace(table, name=f"{table.name} ({len(tables) + 1})") if taken else table)
        scope = f"In {tables[-1].name}"
        warnings += (Notice.of(each).within(scope) for each in notices if each not in warnings)
    findings = ExactFindings(
        _game=picked.whole,
        warnings=tuple(warnings),
        rolls=ways.rolls_of(game),
        totals=() if isinstance(totals, str) else totals,
        bets=main.bets,
        claims=main.claims,
        combinations=ways.combinations(main_dice(game.dice)) if combinations else (),
        layout=layout,
        go_first=analyse_orders(game.dice, game.order == "lowest_first") if game.order else None,
        pay_tables=Named(tables if beside else ()),
        side_by_side=_side_by_side([picked, *beside], tables) if beside else (),
        _picked=picked.names is not None,
    )
    return AnalysisOutput(
        findings, partial(_sheet_with_others, game, findings, [other.part for other in beside])
    )


def _pay_table(picked: Picked) -> tuple[PayTable, list[str]]:
    """Return the figures of a game's picked bets, and the warnings about those."""
    machines, whole = compile_apart(picked.part), picked.whole
    found = solve_apart({name: machines[name] for name in machines if picked.shows(name)})
    solved = list(found.odds.values())
    if found.unsolved and not solved:
        raise InputError(f'{about_unsolved(found, picked.part)[0]} "run" can still simulate it.')
    bets = Named(exact_bet(odds, machines[odds.bet.name]) for odds in solved)
    table = PayTable(whole.name, whole.hash, bets, check_claims(solved), whole)
    return table, [*about_bets(picked.part, solved), *about_unsolved(found, picked.part)]


def _side_by_side(games: Sequence[Picked], tables: Sequence[PayTable]) -> tuple[PayRow, ...]:
    words = []
    for picked, table in zip(games, tables, strict=True):
        machines = compile_apart(picked.part)
        words.append({bet.name: BetWords(machines[bet.name], bet.name) for bet in table.bets})
    return side_by_side(words)


def _sheet_with_others(game: Game, found: ExactFindings, beside: Sequence[Game]) -> Sheet:
    """Return the game's math sheet, with one for the bets that differ in each game beside it."""
    others = []
    for other, table in zip(beside, found.pay_tables[1:], strict=True):
        changed = [bet for bet in table.bets if bet not in found.bets]
        named = replace(table._game, name=table.name)
        others.append((named, sheet_of_bets(other, changed)))
    return replace(sheet_of_bets(game, found._shown), beside=tuple(others))


def totals_of(game: Game) -> tuple[Total, ...] | str:
    """Return the totals, or why they are too many. A go-first set or a die of words has none."""
    if not game.bets or not all(die.numeric for die in main_dice(game.dice)):
        return ()
    try:
        found = ways.total_ways(game.dice, game.weight)
    except InputError as error:
        return error.cause
    rolls = sum(found.values())
    return tuple(Total(total, count, Fraction(count, rolls)) for total, count in found.items())


def whole_sheet(game: Game) -> Sheet:
    """Return the math sheet of a whole game, or one that says which limit the game passes."""
    try:
        machines = compile_apart(game)
    except InputError as error:
        return Sheet(bets=error.cause, totals=totals_of(game), roll_count=ways.rolls_of(game))
    solved = solve_apart(machines).odds
    return sheet_of_bets(game, [exact_bet(odds, machines[name]) for name, odds in solved.items()])


def sheet_of_bets(game: Game, bets: Sequence[ExactBet]) -> Sheet:
    """Return the math sheet of some bets that have been solved already."""
    machines, shown = compile_apart(game), {bet.name for bet in bets}
    unshown = [on for bet in bets if (on := bet._bet.on) and on not in shown]
    return Sheet(
        tuple(bets),
        totals_of(game),
        ways.rolls_of(game),
        table_rules=table_rules(game),
        roll_rules=roll_rules(game),
        beneath={name: BetWords(machines[name], name).rules() for name in unshown},
        rolls={bet.name: deciding_rolls(machines[bet.name], bet.name) for bet in bets},
        moments={bet.name: _moments(bet, machines[bet.name]) for bet in bets},
    )


def _moments(bet: ExactBet, machine: Machine) -> dict[str, str]:
    """Return the English for each condition by which the bet's figures name a moment."""
    conditions = [
        *(situation.when for situation in bet.situations),
        *(odds.when for odds in bet.odds_by_situation or ()),
        *(prize.given for prize in bet.prizes),
    ]
    words = BetWords(machine, bet.name)
    return {condition: words.moment(condition) for condition in set(conditions) if condition}


def exact_bet(odds: BetOdds, machine: Machine) -> ExactBet:
    """Return a bet's figures. What only a math sheet shows is worked out when it is read."""
    game, bet, edge = machine.game, odds.bet, odds.edge
    words = cache(partial(BetWords, machine, bet.name))
    best = cache(partial(greatest_win, machine, bet.name))
    most = cache(partial(greatest_stake, machine, bet.name))
    prizes = [_exact_prize(odds, *each, game, words) for each in fair_terms(odds).items()]
    win, lose, an_hour = odds.chance("win"), odds.chance("lose"), game.rounds_per_hour
    cost, rates = odds.loss_per_round, odds.per_round
    exact = ExactBet(
        name=bet.name,
        edge=edge,
        edge_per_round=edge / odds.rounds_per_decision,
        edge_per_hour=cost * an_hour if an_hour and cost is not None else None,
        rounds_waiting=odds.rounds_waiting if rates else None,
        cost_per_round=cost,
        decisions_per_hour=sum(rates) * an_hour if an_hour and rates else None,
        return_to_player=1 - edge,
        sd=odds.sd,
        rounds_per_decision=odds.rounds_per_decision,
        ways=odds.ways_to("win"),
        p_win=win,
        p_push=odds.chance("push"),
        p_lose=lose,
        break_even=odds.expected_loss / win if win else None,
        even_money=win - lose,
        prizes=tuple(sorted(prizes, key=lambda p: (-p.net, -bet.prizes[p._index].gain))),
        least_edge=odds.least_edge,
        situations=odds.situations,
        odds_by_situation=later(partial(_odds_by_situation, odds)),
        stake=bet.stake * game.chip if bet.sized else None,
        max_win=bet.max_win * game.chip if bet.max_win else None,
        hit_frequency=win,
        greatest_win=later(lambda: won.net * game.chip if (won := best()) else None),
        greatest_win_stake=later(lambda: won.stake * game.chip if (won := best()) else None),
        least_stake=bet.minimum * game.chip,
        return_at_least_stake=later(partial(return_at, odds, bet.minimum)),
        greatest_stake=later(lambda: chips * game.chip if (chips := most()) else None),
        return_at_greatest_stake=later(lambda: return_at(odds, n) if (n := most()) else None),
        rules=later(lambda: words().rules()),
        terms=later(lambda: words().terms()),
        examples=later(partial(worked_examples, machine, bet.name)),
        _bet=bet,
        _taken_down=odds.beaten_by_taking_down,
        _odds_limit=machine.bets[bet.name].tightest_odds_limit,
    )
    return exact if odds.digits is None else rounded(exact, odds.digits)


def _exact_prize(
    odds: BetOdds, index: int, fair: FairTerms, game: Game, words: Callable[[], BetWords]
) -> ExactPrize:
    """Return the figures of the bet's prize numbered `index`."""
    bet, prize, chance = odds.bet, odds.bet.prizes[index], odds.chances[index]
    meter, net = fair.meter, bet.net(prize)
    return ExactPrize(
        prize.result,
        prize.label,
        pays=bet.paid(prize) if prize.result == "win" else None,
        net=net,
        probability=chance,
        ways=odds.ways[index] if odds.ways else None,
        break_even=fair.break_even,
        award=prize.award * game.chip or None,
        meter=meter,
        meter_award=meter * bet.stake * game.chip if meter is not None and bet.sized else None,
        event=later(lambda: words().event(index)),
        pays_as_written=pays_text(prize),
        one_in=1 / chance,
        true_odds=fair.true_odds,
        given=fair.given,
        contribution=chance * (1 + net),
        very_rare=prize.result == "win" and chance * VERY_RARE < 1,
        _index=index,
        _form=pays_form(prize),
        _capped=bet.is_capped(prize),
    )


def _odds_by_situation(odds: BetOdds) -> tuple[SituationOdds, ...] | None:
    """Return each win's odds at each moment, the highest pays first, or None if too many."""
    offered = odds.offers.chances if odds.offers else ()
    if sum(bool(chance) for chances in offered for chance in chances) > _limits.SITUATION_ODDS:
        return None
    bet, found = odds.bet, []
    for index, fair in terms_by_situation(odds):
        prize, break_even = bet.prizes[index], fair.break_even or Fraction(0)
        pays, written, form = bet.paid(prize), pays_text(prize), pays_form(prize)
        found.append(SituationOdds(fair.given, pays, written, fair.true_odds, break_even, form))
    return tuple(sorted(found, key=lambda each: -each.pays))


def check_claims(solved: Iterable[BetOdds]) -> tuple[ClaimCheck, ...]:
    """Hold each claim of these bets against its exact value."""
    return tuple(_checked(claim, odds) for odds in solved for claim in odds.bet.claims)


def _checked(claim: Claim, odds: BetOdds) -> ClaimCheck:
    truth = Rounded.of(odds.figure(claim)) if odds.digits else odds.figure(claim)
    holds = abs(truth - claim.value) <= claim.tolerance + odds.error
    return ClaimCheck(odds.bet.name, claim.figure, claim.text, truth, holds, claim.within)

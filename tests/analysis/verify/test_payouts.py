"""Every payout of a log, against plays worked by the rules and against the plain interpreter."""

import random

import pytest

import simcasino
from plain.vendor import Vendor
from random_sessions import CRAPS
from simcasino import InputError
from simcasino._read import bet_log
from simcasino._read.cells import sources
from tables import loaded_game

craps = loaded_game("craps")
sicbo = loaded_game("sicbo")
plain_craps = simcasino.load_game(CRAPS)


@pytest.fixture
def check(tmp_path):
    def check(text, game=craps, **options):
        path = tmp_path / "log.csv"
        path.write_text(text, encoding="utf-8")
        return simcasino.verify(game, path, pays_only=True, **options)

    return check


def play(*rounds, more=""):
    """Each round is a total, and then rows such as "pass,10," with semicolons between them."""
    lines = [f"round,d1,d2,bet,stake,payout{more}"]
    for number, text in enumerate(rounds, 1):
        total, *rows = text.split(";")
        first = max(int(total) - 6, 1)
        lines += [f"{number},{first},{int(total) - first},{row}" for row in rows or [",,"]]
    return "\n".join(lines) + "\n"


def wrong(result):
    return [(each.line, each.bet, each.paid, each.due) for each in result.mispaid]


def faults(result):
    return [(each.kind, each.text, each.count) for each in result.faults]


RIGHT = {
    "don't come odds work on the come-out": (
        *("4", "6;dont_come,10,", "4;dont_come_odds,60,"),
        "7;dont_come,,20;dont_come_odds,,110",
    ),
    "come odds are off on the come-out, and returned": (
        *("4", "6;come,10,", "4;come_odds,50,"),
        "7;come,,0;come_odds,,50",
    ),
    "a don't pass pushes on 12": ("12;dont_pass,10,10",),
    "a commission up front is no part of the stake": ("6", "7;lay_4,40,60"),
    "a commission on a win comes out of it": ("6", "4;buy_on_win_4,20,59"),
    "a win rounded to nothing still settles": (
        *("4;dont_pass,5,", "5;dont_pass_odds,1,"),
        "7;dont_pass,,10;dont_pass_odds,,1",
    ),
    "a loss needs no row": ("4;pass,10,", "7"),
    "a place bet is off on the come-out": ("7;place_6,12,", "6", "6;place_6,,26"),
    "a win logged without its stake stays up": ("4", "6;place_6,12,14", "6;place_6,,14", "7"),
    "a win that stays up may then come down": ("4", "6;place_6,12,14;place_6,,12", "6"),
    "a win logged with its stake has come down": ("4", "6;place_6,12,26", "6"),
    "come bets on two points are told apart": (
        *("4", "5;come,10,", "6;come,20,;come_odds,10,", "8;come_odds,10,"),
        *("6;come,,40;come_odds,,22", "5;come,,20;come_odds,,25"),
    ),
    "one row may pay two bets": ("4", "5;dont_come,10,", "6;dont_come,20,", "7;dont_come,,60"),
    "a negative stake comes down before the roll": (
        *("4;field,5,10;place_6,12,", "7;place_6,-12,"),
    ),
    "a stake paid back comes down after the roll": ("4;field,5,10;buy_6,20,", "5;buy_6,,21", "6"),
    "a negative stake may have its commission back": ("4;field,5,10;buy_6,40,", "7;buy_6,-40,2"),
    "so may a part of one": ("4;buy_6,40,", "5;buy_6,-20,1", "6;buy_6,,44"),
    "a 0 may fill the cell of a bet that stands": ("4;pass,10,0", "4;pass,0,20"),
    "a one-roll bet may be paid on a row of its own": ("4;field,5,;field,,10", "5;field,5,"),
    "a stake's row may have a payout of 0, and another the win": ("4;field,5,0;field,0,10",),
    "a one-roll bet may be cancelled": ("4;field,5,0;field,-5,0", "5;field,5,0"),
}


@pytest.mark.parametrize("rounds", RIGHT.values(), ids=RIGHT)
def test_a_play_by_the_rules_passes(check, rounds):
    result = check(play(*rounds))
    assert faults(result) == []
    assert result.passed
    assert not result.unchecked


WRONG = {
    "come_odds paid nothing on a push": (
        *("4", "6;come,10,", "4;come_odds,50,", "7;come,,0;come_odds,,0"),
    ),
    "buy_on_win_4 paid 2 to 1 in place of 2 to 1 less commission": ("6", "4;buy_on_win_4,20,60"),
    "pass_odds was not rounded down, at 3 to 2": (*("5;pass,10,", "5;pass_odds,5,13;pass,,20"),),
    "dont_pass paid back the stake on a loss": ("4;dont_pass,10,", "4;dont_pass,,10"),
    "pass was never paid, at 1 to 1": ("4;pass,10,", "4"),
    "field was never paid, at 3 to 1": ("12;field,10,",),
    "pass was paid with no stake up": ("7;pass,,20",),
    "buy_6 was paid with no stake up": ("4;buy_6,40,", "5;buy_6,-40,3"),
    "place_6 was paid while it stood": ("6;place_6,12,26",),
    "place_6 was lost while it stood": ("8;place_6,12,", "8", "7;place_6,,0"),
    "pass was made when it is not allowed": ("4", "4;pass,10,20"),
    "pass_odds was made when it is not allowed": ("4", "4;pass_odds,10,30"),
    "pass was taken down while locked": ("4;pass,10,", "5;pass,-10,"),
    "place_6 had more taken down than stood": ("4;place_6,6,", "5;place_6,-12,"),
    "dont_pass_odds stood with no dont_pass beneath it": (
        *("4;dont_pass,10,", "5;dont_pass_odds,20,", "5;dont_pass,-10,"),
    ),
    "pass was staked below its minimum of 5": ("7;pass,4,8",),
    "field was staked above its maximum of 10,000": ("7;field,10001,0",),
    "place_6 was staked in no multiple of 6": ("4", "7;place_6,10,0"),
    "pass_odds was staked above 3 times the pass beneath it": (
        *("4;pass,10,", "7;pass_odds,31,0"),
    ),
}


@pytest.mark.parametrize(("text", "rounds"), WRONG.items(), ids=WRONG)
def test_a_fault_is_named_once(check, text, rounds):
    result = check(play(*rounds))
    assert [each.text for each in result.faults] == [text]
    assert not result.passed


def test_a_vendors_sic_bo(check):
    rows = ["1,2,3,4,small,10,20", "1,2,3,4,total_9,5,40", "2,2,2,2,small,10,20"]
    rows += ["2,2,2,2,single_2,5,65", "3,6,3,1,total_10,10,60", "3,6,3,1,big,20,0"]
    rows += ["4,5,5,6,big,10,20"]
    result = check("\n".join(["round,d1,d2,d3,bet,stake,payout", *rows]), sicbo)
    assert (result.verdict, result.rounds) == ("fail", 4)
    assert wrong(result) == [(4, "small", 20, 0), (6, "total_10", 60, 70)]


def test_a_vendors_craps(check):
    result = check(play("6;pass,10,", "5;pass_odds,20,;field,5,0", "4", "6;pass,,20;pass_odds,,40"))
    assert wrong(result) == [(7, "pass_odds", 40, 44)]
    assert "mid_hand" not in str(result)


def test_like_faults_are_one_group_whatever_the_stake(check):
    rows = [f"{n},6,3,1,total_10,{n},{6 * n}" for n in range(1, 21)]
    result = check("\n".join(["round,d1,d2,d3,bet,stake,payout", *rows]), sicbo)
    [failure] = result.verdict.failures
    assert (
        failure.finding == "total_10 paid 5 to 1 in place of 6 to 1, 20 times; the house gained 210"
    )


@pytest.mark.parametrize(
    ("backs", "paid"),
    [
        ((3.26, 1.14, 9.8, 22.86), "34 to 15"),  # 98 / 30 for 1, rounded down to cents
        ((3, 1.14, 9.8, 22.86), "between 2 to 1 and 34 to 15"),
    ],
)
def test_short_pays_are_one_group_however_they_round(check, backs, paid):
    game = {"dice": "1d100", "bets": {"low": {"win": "total <= 30", "pays": "(99 / 30) for 1"}}}
    rows = [f"1,1,low,{stake},{back}" for stake, back in zip((1, 0.35, 3, 7), backs, strict=True)]
    result = check("\n".join(["round,d1,bet,stake,payout", *rows]), game)
    assert faults(result) == [("mispaid", f"low paid {paid} in place of 23 to 10", 4)]


def test_a_total_or_a_net_that_contradicts_its_row_is_a_fault(check):
    rows = [
        "1,2,2,4,field,5,10,5",
        "2,2,3,6,field,5,0,-5",
        "2,,,6,any_7,1,0,",
        "3,2,2,,field,5,10,10",
    ]
    result = check("\n".join(["round,d1,d2,total,bet,stake,payout,net", *rows]))
    assert [(each.kind, each.bet, each.lines) for each in result.faults] == [
        ("sum", None, (3,)),
        ("sum", "field", (5,)),
    ]
    assert not result.warnings


def test_the_total_of_one_die_is_its_roll(check):
    game = {"dice": "1d6", "bets": {"six": {"win": "total == 6", "pays": "4 to 1"}}}
    assert check("round,total,bet,stake,payout\n1,6,six,1,5", game).passed


def test_only_the_first_wrong_payouts_are_listed(check, monkeypatch):
    monkeypatch.setattr("simcasino._analysis.verify.faults.LISTED", 3)
    result = check(play(*["5;field,5,1;any_7,1,1"] * 10))
    assert ([each.line for each in result.mispaid], result.total.mispaid) == ([2, 3, 4], 20)


def test_awards_caps_and_cents(check):
    game = {
        "dice": "1d6",
        "bets": {
            "capped": {"win": "total == 6", "pays": "9 to 2", "max_win": 10},
            "award": {"win": "total == 6", "award": 3.3},
        },
    }
    rows = [
        "1,6,capped,0.15,0.82",
        '1,6,capped,"$1,000.10",1010.1',
        "1,6,award,0.1,3.4000000000000004",
    ]
    rows += ["1,6,capped,4,22", "1,6,capped,0.15,0.825"]
    result = check("\n".join(["round,d1,bet,stake,payout", *rows]), game)
    assert [(each.line, float(each.paid), float(each.due)) for each in result.mispaid] == [
        (5, 22, 14),
        (6, 0.825, 0.82),
    ]
    assert result.faults[0].text == "capped paid 9 to 2 in place of 9 to 2 capped at 10"


def test_a_named_player_adds_to_a_bet_and_is_paid_for_their_own(check):
    rounds = ["5;pass,10,,A;pass,20,,B", "8;pass_odds,5,,A", "8;pass_odds,5,,A"]
    right = check(play(*rounds, "5;pass,,20,A;pass,,40,B;pass_odds,,25,A", more=",player"))
    swapped = check(play(*rounds, "5;pass,,40,A;pass,,20,B;pass_odds,,25,A", more=",player"))
    assert right.passed
    assert wrong(swapped) == [(6, "pass", 40, 20), (7, "pass", 20, 40)]


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (["7;pass,1,,A;pass,4,,A;pass,,10,A"], []),
        (["4;,,,", "6;place_6,5,,A;place_6,1,,A;place_6,,7,A"], []),
        (["5;horn,2,0,A;horn,2,0,A"], []),
        (["4;field,5,,A;field,5,20,A"], []),
        (["7;field,6000,0,A;field,6000,0,B;field,6000,0,;field,6000,0,"], []),
        (["7;field,6000,0,A", "7;field,6000,0,A"], []),
        (["7;field,6000,0,A;any_7,1,5,A;field,6000,0,A"], [("limits", (4,))]),
        (["7;pass,1,,A;pass,3,,A;pass,,8,A"], [("limits", (3,))]),
    ],
)
def test_the_limits_hold_for_all_that_a_player_lays_on_a_spot(check, rounds, expected):
    result = check(play(*rounds, more=",player"))
    assert [(each.kind, each.lines) for each in result.faults] == expected


def test_tickets_are_rounded_apart_though_another_player_cancels(check):
    game = {"dice": "1d6", "chip": 1, "bets": {"low": {"win": "total < 3", "pays": "3 to 2"}}}
    rows = ["1,1,low,3,7,A", "1,1,low,3,7,A", "1,1,low,3,,B", "1,1,low,-3,,B"]
    assert check("\n".join(["round,d1,bet,stake,payout,player", *rows]), game).passed


def test_prizes_that_never_came_are_named(check):
    result = check(play("4;field,5,10", "5;field,5,0", "7;any_7,1,5", "5;any_7,1,0"))
    assert result.passed
    assert [(each.bet, each.prize) for each in result.unreached] == [
        ("field", "3 to 1"),
        ("field", "2 to 1"),
    ]
    assert "2 prizes never came" in str(result)
    assert "The log has 2 of the game's" in " ".join(str(result).split())


def test_a_bet_that_was_never_paid_has_the_line_of_each_roll_that_decided_it(check):
    result = check(play("4;place_6,6,", "6", "5", "6"))
    assert [(each.line, each.decided_at) for each in result.mispaid] == [(2, 3), (2, 5)]


def test_gains_and_losses_by_faults_do_not_cancel(check):
    text = " ".join(str(check(play("4;field,5,0", "5;field,5,9"))).split())
    assert "the house gained 10 and lost 9." in text


@pytest.mark.parametrize(
    ("rounds", "expected"),
    [
        (["7;pass,10,10", "4;field,5,5", "5;field,5,0"], ("stake left out",)),
        (["7;pass,10,20", "4;field,5,5"], ()),
        (["4;pass,5,", "4;pass,5,10"], ("stake repeated", "mid-hand")),
        (["7;pass,5,", *["7"] * 100, "7;pass,5,"], ()),
    ],
)
def test_advice_on_the_form_of_a_log_is_given_only_where_it_fits(check, rounds, expected):
    assert check(play(*rounds))._misreadings == expected


def test_labels_may_start_over_but_a_round_is_not_listed_twice(check):
    def log(second_die):
        rows = [f"r{n},1,{die},any_7,1,0" for die in (1, second_die) for n in range(10)]
        return "\n".join(["round,d1,d2,bet,stake,payout", *rows])

    assert check(log(second_die=2)).rounds == 20
    with pytest.raises(InputError, match=r"log\.csv:12: round r0 is listed again"):
        check(log(second_die=1))


def test_thousands_may_be_marked_beside_a_decimal_comma(check):
    result = check("round;d1;d2;bet;stake;payout\n1;2;2;field;1.250,00;2 500,00 €\n")
    assert (result.total.staked, result.total.paid) == (1250, 2500)


def test_usual_titles_are_known_and_missing_ones_are_named_together(check):
    assert check("Round ID,Dice 1,Dice 2,Bet Type,Wager,Payout\n1,2,2,field,5,10").passed
    with pytest.raises(InputError, match='the title "round" or "payout"'):
        check("game,d1,d2,bet,stake,win\n1,2,2,field,5,10")


def test_odds_that_could_be_on_either_come_bet_go_unchecked_unless_the_log_says(check):
    rounds = ["4", "5;come,10,", "6;come,10,", "8;come_odds,10,,5", "5;come,,20;come_odds,,22"]
    unsaid = check(play(*rounds, more=",note"))
    assert (unsaid.passed, unsaid.unchecked) == (True, 2)
    assert "2 rows could not be checked" in str(unsaid)
    assert wrong(check(play(*rounds, more=",on"))) == [(7, "come_odds", 22, 25)]


def test_a_spot_may_be_saved_as_a_float_but_must_be_one_of_the_bets(check):
    text = play("4", "5;come,10,", "5;come_odds,10,25,SPOT;come,,20", more=",on")
    assert check(text.replace("SPOT", "5.0")).passed
    with pytest.raises(InputError, match=r'log\.csv:4: come cannot be on "five"'):
        check(text.replace("SPOT", "five"))


def test_a_bet_that_still_stands_is_no_fault_and_no_decision(check):
    result = check(play("7;pass,10,20", "4;pass,10,"))
    assert (result.passed, result.standing, result.total.decisions) == (True, 1, 1)
    assert (result.total.staked, result.total.paid) == (10, 20)


def test_a_log_that_starts_mid_hand_is_checked_from_where_all_is_known(check):
    text = play("5;come,10,", "6;pass,,20", "7", "7", "7", "7;pass,10,15")
    assert "mid_hand=True" in str(check(text))
    result = check(text, mid_hand=True)
    assert (wrong(result), len(result.faults), result.unchecked) == ([(7, "pass", 15, 20)], 1, 2)


def test_missing_rounds_are_a_fault_that_brings_no_others(check):
    text = "round,d1,d2,bet,stake,payout\n1,2,2,pass,10,\n4,3,3,pass,,20\n4,3,3,field,5,0\n"
    result = check(text)
    assert faults(result) == [("missing round", "a round was missing", 2)]
    assert (result.unchecked, result.bets["field"].decisions) == (1, 1)
    assert [kind for kind, *_ in faults(check(text, round_labels=True))] == ["not due"]


def test_a_round_with_two_rolls_is_a_fault_and_is_not_settled(check):
    result = check("round,d1,d2,bet,stake,payout\n1,2,2,field,5,10\n1,2,3,field,5,0\n")
    assert [(each.kind, each.lines) for each in result.faults] == [("two rolls", (3,))]
    assert (result.rounds, result.unchecked) == (1, 2)


@pytest.fixture(scope="module")
def vendor():
    return Vendor(CRAPS, seed=1).play(150)


@pytest.mark.parametrize(
    "columns", ["payout player on", "net player on", "payout on", "payout player", "payout"]
)
def test_the_plain_interpreters_table_passes(check, vendor, columns):
    result = check(vendor.csv(*columns.split()), plain_craps)
    assert faults(result) == []
    if "player on" in columns:
        assert {bet.name: bet.decisions for bet in result.bets} == vendor.decisions
        assert (result.unchecked, result.standing) == (0, len(vendor.stakes))


def test_each_payout_that_is_changed_is_found_on_its_line(check, vendor):
    lines = vendor.csv("player", "on", "payout").splitlines()
    paying = [n for n, row in enumerate(vendor.rows, 2) if row.get("payout") and row["round"] % 2]
    changed = sorted(random.Random(1).sample(paying, 40))
    for number in changed:
        row, _, payout = lines[number - 1].rpartition(",")
        lines[number - 1] = f"{row},{float(payout) - 0.25}"
    result = check("\n".join(lines), plain_craps)
    assert [(line, due - paid) for line, _, paid, due in wrong(result)] == [
        (n, 0.25) for n in changed
    ]


def test_the_size_of_a_block_changes_nothing(tmp_path, vendor, monkeypatch):
    path = tmp_path / "log.csv"
    path.write_text(vendor.csv("payout", "player", "on"), encoding="utf-8")
    whole = simcasino.verify(plain_craps, path)
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", 3000)
    monkeypatch.setattr(bet_log, "_ROWS_AT_ONCE", 300)
    parted = simcasino.verify(plain_craps, path)
    assert parted.passed
    for ours, theirs in zip((*parted.bets, parted.total), (*whole.bets, whole.total), strict=True):
        assert (ours.decisions, ours.paid) == (theirs.decisions, theirs.paid)
        assert ours.p_value == pytest.approx(theirs.p_value, rel=0.01)


def test_other_titles_names_and_layouts(check):
    text = (
        "Table 4, Tuesday\n"
        "Game;Roll;Spot;Wager;Profit;Time\n"
        "a;2-2;Line;10,00;;9:00\n"
        "a;;FIELD;5,00;5,00;9:00\n"
        "b;1-3;Line;;9,00;9:01\n"
    )
    titles = {"round": "Game", "bet": "Spot", "stake": "Wager", "net": "Profit"}
    result = check(text, titles=titles, aliases=["Line=pass"])
    assert wrong(result) == [(5, "pass", 9, 10)]
    assert [each.kind for each in result.warnings] == [
        "rows_skipped",
        "columns_ignored",
        "round_labels",
    ]


REFUSED = {
    "2,1,1,field,5,15\n1,1,1,field,5,15": "log.csv:3: round 1 comes after round 2",
    "1,1,1,feild,5,15": 'log.csv:2: Craps has no bet "feild". Did you mean "field"',
    "1,1,7,field,5,15": 'log.csv:2: "7" is not a face of d2',
    "1,1,,field,5,15": "log.csv:2: this round does not give all its dice",
    "1,1,1,field,5,#N/A": 'log.csv:2: "#N/A" is not an amount',
    "1,1,1,field,5,nan": 'log.csv:2: "nan" is not an amount',
    "1,1,1,field,2.5,0": "log.csv:2: a stake of 2.5 is not a whole number of the game's chips",
    "1,1,1,field,500,1,500": "log.csv:2: this row has more cells than there are titles",
    "1,1,1,,5,15": "log.csv:2: this row has money, but names no bet",
    "1,1,1,field,5,15\n,1,1,field,5,15": "log.csv:3: this row does not give its round",
    "1,2,2,field,-5,10": "every stake is negative",
    "1,2,2,pass,5,": "there is no payout to check",
    "": "this has no rows below its titles",
}


@pytest.mark.parametrize(("rows", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_what_cannot_be_read_is_refused(check, rows, cause):
    with pytest.raises(InputError) as error:
        check(f"round,d1,d2,bet,stake,payout\n{rows}\n")
    assert cause in str(error.value)

"""Each layout of a log, through `audit`; and that every hint in a refusal works."""

import json
import re
import shlex

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from scipy import stats

import simcasino
from simcasino import InputError
from simcasino._cli.flags import error_text
from support import cli

SIXES = {"dice": [{"faces": [0, 0, 0, 0, 0, 1], "count": 6}]}
TWO_SETS = "set,face,count\n" + "".join(
    f"{name},{face},{count}\n"
    for name, counts in (("red", [160, *[100] * 4, 40]), ("blue", [40, *[100] * 4, 160]))
    for face, count in enumerate(counts, 1)
)
TWO_COLUMNS = "face,red,blue\n1,23,17\n2,20,20\n3,22,28\n"
SHUFFLED = {7 * i % 20 + 1: 3 for i in range(19)}
EVERY_PAIR = [(a, b, a + b) for a in (1, 2, 3) for b in (1, 2, 3)]
NEAR_FIVE = {face: 3 + face % 4 for face in range(1, 21)}
WITHOUT_A_2 = dict(zip(range(3, 13), [3, 7, 10, 9, 8, 9, 6, 4, 2, 2], strict=True))


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def audit(write):
    return lambda dice, text, **asked: simcasino.audit(dice, write(text, "log.csv"), **asked)


def refusal_of(audit, dice, text):
    with pytest.raises(InputError) as caught:
        audit(dice, text)
    return error_text(caught.value)


def offers_in(refusal):
    """Return each offer's options, as they would be typed, with what it says that they give."""
    offers = []
    for typed, description in re.findall(r"(?m)^  (--.*?) for (.*)$", refusal):
        words = shlex.split(typed)
        options = {}
        for flag, value in zip(words[::2], words[1::2], strict=True):
            name = flag.removeprefix("--")
            options[name] = [*options.get(name, []), value] if name == "skip" else value
        offers.append((options, description))
    return offers


def counts(found):
    fit = found.dice[0] if found.dice else found.totals
    return {seen.value: seen.count for seen in fit.values if seen.count}


@pytest.mark.parametrize(
    ("dice", "text", "layout", "seen"),
    [
        (SIXES, "rownames,sixes,Freq\n1,0,33\n2,1,40\n3,2,19\n", "counts", {0: 33, 1: 40, 2: 19}),
        (SIXES, '"","sixes","Freq"\n"1",0,3\n"2",1,4\n"3",2,9\n', "counts", {0: 3, 1: 4, 2: 9}),
        (
            "d6",
            "box,die,result,trial\nteal,d6,5,1\nteal,d6,2,2\nteal,d6,2,3\n",
            "dice",
            {2: 2, 5: 1},
        ),
        ("d20", "Roll,Result\n1,17\n2,3\n3,17\n", "dice", {3: 1, 17: 2}),
        ("d6", "52266135\n66\n", "across", {1: 1, 2: 2, 3: 1, 5: 2, 6: 4}),
        ("d6", "[5, 2, 2]", "dice", {2: 2, 5: 1}),
        ("d6", '{"1": 4, "2": 9, "6": 2}', "counts", {1: 4, 2: 9, 6: 2}),
        ("d6", "red,blue\n5,2\n2,6\n1,\n", "runs", {1: 1, 2: 2, 5: 1, 6: 1}),
        ("2d6", "Mon,Tue,Wed\n8.0,5,8.\n8.0,5,\n,11,\n", "runs", {5: 2, 8: 3, 11: 1}),
        ("2d6", "Mon,Tue\n8,5\n5,11\n", "runs", {5: 2, 8: 1, 11: 1}),
        ("2d6", "Ann,8,5,7\nBo,7\nCy,5,7\n", "across", {5: 2, 7: 3, 8: 1}),
        ("3d6", "11,8,14,11", "across", {8: 1, 11: 2, 14: 1}),
        ("3d6", "11 8 14 11 8\n14 11\n", "across", {8: 2, 11: 3, 14: 2}),
        ("2d6", "d1,d2,count\n1,1,5\n1,2,9\n3,1,2\n", "counts", {1: 14, 3: 2}),
        ("2d6", "roll,n\n1-1,5\n1-2,9\n3-1,2\n", "counts", {1: 14, 3: 2}),
        ("d4", "# 200 rolls\nface,share\n1,.25\n2,0.5\n4,0.25\n", "shares", {1: 50, 2: 100, 4: 50}),
        ("d4", "face,%\n1,25\n2,50\n4,25\nrolls,40\n", "shares", {1: 10, 2: 20, 4: 10}),
        ("d4", "face,freq,n\n1,7,\n2,9,\n", "counts", {1: 7, 2: 9}),
        ("d2", "face,share,n\n1,33.3%,30\n2,66.7%,30\n", "shares", {1: 10, 2: 20}),
        ("d4", "face,count,percent\n1,3,30\n2,7,70\nTotal,10,100\n", "counts", {1: 3, 2: 7}),
        ("d3", "die,1,2,3\nred,30,20,10\nblue,10,20,40\n", "tallies", {1: 40, 2: 40, 3: 50}),
        ("2d2", "total,2,3,4\ncount,25,49,26\n", "counts", {2: 25, 3: 49, 4: 26}),
        ("d6", "round,face\n1,5\n2,5\nNaN,2\n4,6\n5,6\n6,6\n", "dice", {2: 1, 5: 2, 6: 3}),
        ("2d6", "Mon,Tue\n7,8\n8,4\n", "runs", {4: 1, 7: 1, 8: 2}),
        ("d2", "face,share,n\n1,2.5E-01,40\n2,7.5E-01,40\n", "shares", {1: 10, 2: 30}),
        ("d6", '"","x"\n"1",5\n"2",5\n"3",2\n"4",6\n', "dice", {2: 1, 5: 2, 6: 1}),
        ("d6", ",0\n0,5\n1,5\n2,2\n3,6\n", "dice", {2: 1, 5: 2, 6: 1}),
        ("d6", '{"roll": {"0": 5, "1": 5, "2": 2, "3": 6}}', "dice", {2: 1, 5: 2, 6: 1}),
        ("d6", '[{"who": "Ann", "rolls": [5, 5, 2]}]', "dice", {2: 1, 5: 2}),
        ("d20", "Name,1,2,3\nAnn,9,9,4\nBo,4,9,7\n", "across", {4: 2, 7: 1, 9: 3}),
        ("2d6", "Player,Number\nAnn,8\nBo,4\nAnn,8\n", "totals", {4: 1, 8: 2}),
        ("2d3", ",1,2,3,All\n1,4,2,4,10\n2,7,1,1,9\n3,1,,2,3\n", "counts", {1: 10, 2: 9, 3: 3}),
        (
            "2d2",
            "Sum,Actual,Theoretical\n2,30,25\n3,41,50\n4,29,25\n",
            "counts",
            {2: 30, 3: 41, 4: 29},
        ),
        ("d2", "Face,Tally,Freq\n1,III,3\n2,III,3\nTotal,,6\n", "counts", {1: 3, 2: 3}),
        ("d2", "Pips,How many,Percent\n1,20,66.7%\n2,10,33.3%\n", "counts", {1: 20, 2: 10}),
        ("d3", ",value,hits\n0,1,9\n1,2,8\n2,3,7\n", "counts", {1: 9, 2: 8, 3: 7}),
        (
            "2d6",
            '[{"g": 7, "rolls": [{"d1": 1, "d2": 2}, {"d1": 4, "d2": 2}]}]',
            "dice",
            {1: 1, 4: 1},
        ),
        ("d3", "Augen,Wie oft\n3,25\n1,19\n2,12\n", "counts", {1: 19, 2: 12, 3: 25}),
        ("d3", "     25 1\n     19 2\n     12 3\n", "counts", {1: 25, 2: 19, 3: 12}),
        (SIXES, "X,sixes,Freq\n1,0,33\n2,1,40\n3,2,19\n", "counts", {0: 33, 1: 40, 2: 19}),
        ("d3", "Trial,One,Two,Three\n1,3,2,1\n2,1,1,3\n", "tallies", {1: 4, 2: 3, 3: 4}),
        ("d3", "count_1,count_2,count_3\n3,2,1\n", "counts", {1: 3, 2: 2, 3: 1}),
        ("d3", "who,3s,1s,2s\nAnn,3,2,1\nBo,2,0,3\n", "tallies", {1: 2, 2: 4, 3: 5}),
        ("d3", "a,b,c\n" + "3,2,1\n2,2,2\n" * 4, "tallies", {1: 20, 2: 16, 3: 12}),
        ("d20", ",roll\n" + lines(SHUFFLED.items()), "counts", SHUFFLED),
        ("d20", "Roll,Nat\n" + lines((i % 3 + 1, 7) for i in range(9)), "dice", {7: 9}),
        ("d3", "Side,Hits\n1,2\n2,3\n3,2\n", "counts", {1: 2, 2: 3, 3: 2}),
        ("d6", "roll\n3\nx\n5\n", "dice", {3: 1, 5: 1}),
        ("d6", "Name,Roll\nBo,3\nSum Yi,5\nSum Yi,5\nMean,4\n", "dice", {3: 1, 5: 2}),
        ("d3", "face,Set 1,Set 2\n1,23,17\n2,20,20\n3,22,8\n", "counts", {1: 40, 2: 40, 3: 30}),
        ("2d6", "Ann: 7, 12, 4\nBo: 8, 7\n", "across", {4: 1, 7: 2, 8: 1, 12: 1}),
        ("2d6", "Ann,Bo\n8,5\n5,11\n", "runs", {5: 2, 8: 1, 11: 1}),
        ("2d2", "face,left die,right die\n1,30,10\n2,20,40\n", "counts", {1: 30, 2: 20}),
        ("2d6", lines(WITHOUT_A_2.items()), "counts", WITHOUT_A_2),
        ("d6", "Count,Face\n1,5\n2,2\n3,6\n", "dice", {2: 1, 5: 1, 6: 1}),
        ("2d2", "face,left,right\n1,30,10\n2,20,40\n", "counts", {1: 30, 2: 20}),
        ("d20", "Number,Times rolled\n" + lines(NEAR_FIVE.items()), "counts", NEAR_FIVE),
        ("d20", "Side,Hits\n" + lines(NEAR_FIVE.items()), "counts", NEAR_FIVE),
        ("d3", "Pips,Hits,Pct\n1,4,20%\n2,7,35%\n3,9,45%\n", "counts", {1: 4, 2: 7, 3: 9}),
        (
            "d3",
            "face,share,n,clock\n1,0.5,10,1701\n2,0.2,10,1702\n3,0.3,10,1703\n",
            "shares",
            {1: 5, 2: 2, 3: 3},
        ),
        ("2d6", "# 1,5,2\n# 2,2,6\n", "dice", {2: 1, 5: 1}),
        ("d2", "Pips,Hits,Off by\n1,8,-2\n2,12,2\n", "counts", {1: 8, 2: 12}),
        ("d2", "Pips,Hits\n1,8\n2,12\n,20\n", "counts", {1: 8, 2: 12}),
        ("d2", "who,1,2\nA,9,8\nB,7,6\nAll,16,14\n", "tallies", {1: 16, 2: 14}),
        ("d2", "who,1,2\nA,9,8\nB,7,6\n,16,14\n", "tallies", {1: 16, 2: 14}),
        ("d2", "who,1,2\n#1,9,8\n2,7,6\n", "tallies", {1: 16, 2: 14}),
        ("2d6", "5,2\n#3,4\n2,6\n5,5\n", "dice", {2: 1, 5: 2}),
        ("d2", "trial,1,2\n1,9,8\n2,7,7\n3,16,15\n4,8,9\n", "tallies", {1: 40, 2: 39}),
        ("d6", "table,roll\nMain,5\n# 3,2\n# 3,5\n", "dice", {2: 1, 5: 2}),
        ("d6", "round,roll\n1,5\n# 2,2\n3,5\n", "dice", {5: 2}),
        ("2d6", "0,1\n5,2\n2,6\n5,5\n", "dice", {2: 1, 5: 2}),
        (
            "d6",
            '{"columns": ["a"], "index": [0, 1, 2, 3], "data": [[5], [2], [5], [5]]}',
            "dice",
            {2: 1, 5: 3},
        ),
        ("2d6", "Unnamed: 0,a,b\n0,5,2\n1,2,6\n2,5,5\n", "dice", {2: 1, 5: 2}),
        ("d6", "Die,blue\nTrial,Result\n1,5\n2,5\n", "dice", {5: 2}),
        ("d3", "who,1,2,3\nA,9,6,9\nB,7,10,7\n", "tallies", {1: 16, 2: 16, 3: 16}),
        ("d2", "# Saved: 2023-03-27\nwho,1,2\nA,9,8\nB,7,9\n", "tallies", {1: 16, 2: 17}),
        ("d2", "Maths,Room B\nwho,1,2\nA,9,8\nB,7,9\n", "tallies", {1: 16, 2: 17}),
        ("2d6", "# 1: 8, 5, 7\n# 2: 11, 7\n", "across", {5: 1, 7: 2, 8: 1, 11: 1}),
        (
            "d2",
            "set,face,share,n\nred,1,0.25,40\nred,2,0.75,40\nblue,1,0.5,40\nblue,2,0.5,40\n",
            "shares",
            {1: 30, 2: 50},
        ),
        ("d20", " [1] 16 6 9\n [4] 19 6\n", "across", {6: 2, 9: 1, 16: 1, 19: 1}),
        ("d3", "Trial,1,2,3,4,5\nResult,3,1,2,2,3\n", "across", {1: 1, 2: 2, 3: 2}),
        ("2d6", "5-1 3-4\n1-1 6-3 5-5\n3-1\n", "across", {1: 1, 3: 2, 5: 2, 6: 1}),
        ("2d6", "34 61\n11 12 55\n31\n", "across", {1: 2, 3: 2, 5: 1, 6: 1}),
        (
            "d2",
            "who,1,2\nA,9,8\nB,7,6\nEarly,16,14\nC,1,2\nD,4,3\nLate,5,5\nAll,21,19\n",
            "tallies",
            {1: 21, 2: 19},
        ),
        ("d2", "Name,1,2\nAnn,9,8\nBo,7,9\nClass total,90,85\n", "tallies", {1: 16, 2: 17}),
        ("2d3", "d1,d2,size\n" + lines(EVERY_PAIR), "counts", {1: 9, 2: 12, 3: 15}),
        ("2d6", "Grp,Roll\n1,6-5\n1,4-3\n", "rolls", {4: 1, 6: 1}),
        ("d3", "Augen,count,level\n1,9,2\n2,8,3\n3,7,2\n", "counts", {1: 9, 2: 8, 3: 7}),
    ],
)
def test_each_layout_is_read_and_named(dice, text, layout, seen, audit):
    found = audit(dice, text)
    assert (found.reading.layout, counts(found)) == (layout, seen)
    assert f"Read as {found.reading.description}" in " ".join(repr(found).split())


@pytest.mark.parametrize(
    ("dice", "text"),
    [
        ("d20", "1\n2\n3\n4\n5\n"),
        ("2d6", "1,4\n2,6\n3,5\n"),
        ("2d6", "1,2,3\n2,3,5\n"),
        ("2d6", "3,4,1\n5,5,2\n2,6,6\n"),
        ("2d6", "1,9\n2,8\n3,7\n4,9\n5,8\n6,7\n"),
        ("2d6", "wager,came\n25,7\n50,11\n25,4\n"),
        ("d6", "die,result\n1,4\n2,4\n1,6\n2,1\n"),
        ("d6", "grp,seen\n" + "1,4\n1,2\n1,6\n" * 2 + "2,4\n2,1\n2,3\n" * 2),
        ("2d6", "new_game,left,right,clock\n1,0,0,100\n0,3,4,112\n0,6,6,131\n1,0,0,10\n0,1,4,25\n"),
        ("d20", "Try,Got\n" + lines((turn, 1 + turn * turn % 19) for turn in range(1, 21))),
        ("2d2", "Face,O,E\n1,25,20\n2,15,20\n"),
        ("d3", "Face,O,E\n1,25,20\n2,17,20\n3,18,20\n"),
        ("d3", "Face,Hits,Misses,Total\n1,25,35,60\n2,17,43,60\n3,18,42,60\n"),
        ("2d6", "n1,n2,n3,n4,n5,n6,cash\n25,17,18,26,17,17,347\n"),
        ("d20", "d20,d6\n17,3\n4,6\n11,1\n"),
        ("d6", "Which group?,What came up?\n" + "4,5\n3,2\n3,1\n4,6\n3,3\n4,4\n" * 4),
        ("d20", "Roll,Modifier,Total\n17,3,20\n4,3,7\n"),
        ("d20", "attack,damage\n" + lines((20 - i, 1 + 5 * i % 8) for i in (3, 9, 0, 17, 12) * 3)),
    ],
    ids=range(18),
)
def test_a_log_with_no_one_reading_is_refused_and_each_offer_works(dice, text, audit):
    offers = offers_in(refusal_of(audit, dice, text))
    assert offers
    for options, description in offers:
        assert audit(dice, text, **options).reading.description == description


@pytest.mark.parametrize(
    ("dice", "text", "options", "seen"),
    [
        ("d6", "1,5\n2,3\n3,3\n", {"columns": "2"}, {3: 2, 5: 1}),
        ("d4", "1,4,4\n2,1,1\n3,1,4\n", {"layout": "across"}, {1: 4, 2: 1, 3: 1, 4: 3}),
        (
            "d3",
            "face,red,blue\n1,30,10\n2,20,20\n3,10,40\n",
            {"columns": "face,red,blue"},
            {1: 40, 2: 40, 3: 50},
        ),
        ("d3", TWO_COLUMNS, {"columns": "face,red,blue"}, {1: 40, 2: 40, 3: 50}),
        ("d6", "Roll,,Face,Count\n5,,1,0\n5,,2,1\n2,,,\n", {"columns": "Roll"}, {2: 1, 5: 2}),
        ("d20", "Natural,Total\n17,19\n3,5\n", {"columns": "Natural"}, {3: 1, 17: 1}),
        ("d20", "die,result\nd20,17\nd6,2\nd20,4\n", {"skip": ["d6"]}, {4: 1, 17: 1}),
        ("d20", "Name,Roll\nAnn,9\nAnn,4\nMean,6.5\nMin,4\n", {"skip": ["Min"]}, {4: 1, 9: 1}),
        ("2d6", "n,d1,d2\n1,3,4\n2,6,1\nMax,6,4\n", {"skip": ["Max"]}, {3: 1, 6: 1}),
        ("2d6", "7\n4\nPart 2\n7\n", {"skip": ["Part 2"]}, {4: 1, 7: 2}),
        (
            "d2",
            "face,A,Total\n1,9,30\n2,5,21\n",
            {"columns": "face,Total"},
            {1: 30, 2: 21},
        ),
        ("2d6", "11\n12\n", {"layout": "totals"}, {11: 1, 12: 1}),
        ("d6", "roll\n3\nx\n5\nx\n", {"skip": ["x"]}, {3: 1, 5: 1}),
        ("d3", "#,Rolls\n1,2\n2,3\n3,2\n", {"columns": "Rolls"}, {2: 2, 3: 1}),
        ("d3", "#,Rolls\n1,2\n2,3\n3,2\n", {"columns": "#,Rolls"}, {1: 2, 2: 3, 3: 2}),
        ("d6", "Day,Night\n5,2\n5,6\n", {"columns": "Day,Night"}, {2: 1, 5: 2, 6: 1}),
        ("2d2", "face,L,R\n1,30,10\n2,20,45\n", {"columns": "face,L,R"}, {1: 30, 2: 20}),
        ("2d6", "d1,d2\nNA,NA\n3,4\n6,1\n", {"skip": ["NA"]}, {3: 1, 6: 1}),
        ("d20", "Number,Hits\n" + lines(NEAR_FIVE.items()), {"columns": "Number,Hits"}, NEAR_FIVE),
        ("d20", "Try,Got\n" + lines((i, 7) for i in range(1, 21)), {"columns": "Got"}, {7: 20}),
        ("d2", "x,A,B,All\n1,9,8,17\n2,5,4,9\n", {"columns": "x,All"}, {1: 17, 2: 9}),
        (
            "2d2",
            "d1,d2,,Sum,N\n1,2,,2,1\n1,1,,3,2\n2,1,,4,1\n2,2,,,\n",
            {"columns": "d1,d2"},
            {1: 2, 2: 2},
        ),
        ("2d6", "d1,d2\npips,pips\n3,4\n6,1\n", {"skip": ["pips"]}, {3: 1, 6: 1}),
        ("d20", "die,result\n1d20,17\n1d8,2\n1d20,4\n", {"skip": ["1d8"]}, {4: 1, 17: 1}),
        ("d6", "# roll,guess\n5,3\n2,6\n5,1\n", {"columns": "roll"}, {2: 1, 5: 2}),
        ("d6", "n,roll\n1,5\n2,2\n#3,3\n3,5\n", {"skip": ["#3"]}, {2: 1, 5: 2}),
        ("d6", "Roll\n5\n2,,Sides,6\n5\n", {"columns": "Roll"}, {2: 1, 5: 2}),
        ("d3", "who,1,2,3\nHoped,8,8,8\nA,9,7,8\n", {"skip": ["Hoped"]}, {1: 9, 2: 7, 3: 8}),
        ("d2", "who,1,2\nA,4,6\nB,9,11\nC,14,16\n", {"layout": "tallies"}, {1: 27, 2: 33}),
    ],
    ids=range(29),
)
def test_a_reading_that_would_be_a_guess_is_offered_and_not_taken(dice, text, options, seen, audit):
    assert options in [each for each, _ in offers_in(refusal_of(audit, dice, text))]
    assert counts(audit(dice, text, **options)) == seen


def test_a_fail_never_rests_on_a_pooling_that_was_not_asked_for(audit):
    """Each column has every face equally often, but along the lines the rolls repeat."""
    assert "pooled" in audit("d20", "attack,damage\n17,3\n4,6\n").warnings[0]
    in_a_cycle = lines([[i // 2 % 6 + 1] * 3 for i in range(6, 66)])
    refusal = refusal_of(audit, "d6", in_a_cycle)
    assert "fail as fair dice if pooled" in refusal
    assert not audit("d6", in_a_cycle, **offers_in(refusal)[-1][0]).passed


def test_the_likeliest_offer_comes_first(audit):
    rng = np.random.default_rng(1)
    mixed = "D4,D6,D8\n3,6,7\n1,2,4\n4,3,8\n"
    unlike = "level,attack\n" + lines(
        zip(rng.integers(3, 6, 40), rng.integers(1, 21, 40), strict=True)
    )
    totals, stakes = rng.integers(1, 7, (2, 40)).sum(axis=0), rng.choice([5, 10], 40)
    staked = lines(zip(range(1, 41), totals, stakes, strict=True))
    for dice, text, column in (
        ("d6", mixed, "D6"),
        ("d20", unlike, "attack"),
        ("2d6", staked, "2"),
        ("d20", "Try,Got\n" + lines(enumerate(rng.integers(1, 21, 20), 1)), "Got"),
        ("d20", "Number,Hits\n" + lines(NEAR_FIVE.items()), "Number,Hits"),
    ):
        refusal = refusal_of(audit, dice, text)
        assert offers_in(refusal)[0][0] == {"columns": column}
        assert f"It begins:\n  {text.split()[0].replace(',', ', ')}\n" in refusal


def test_what_is_left_out_is_counted_in_the_report_and_the_json(write):
    log = write("Friday\ngame,left,right\n1,0,0\n# break\n1,3,4\n1,00,6\n2,-,-\n2,6,6\n", "log.csv")
    options = ("--columns", "left,right", "--skip", "0", "--skip", "-", "--skip", "00")
    found = json.loads(cli("audit", "2d6", log, *options, "--layout", "dice", "--json").stdout)
    assert (found["rolls"], found["reading"]["first"]) == (2, ["3-4", "6-6"])
    assert found["reading"]["left_out"] == {"rows": 5, "columns": 1, "sheets": 0}
    played = cli("replay", "craps", log, *options, "--bet", "field=10").stdout
    assert "Left out: 5 rows, 1 column." in " ".join(played.split())


def test_a_log_of_bets_points_to_verify_and_its_rolls_are_never_counted_twice(audit):
    log = "round,d1,d2,bet,stake,payout\n1,3,4,pass,10,20\n2,6,6,pass,10,0\n"
    assert "verify" in audit("2d6", log).warnings[0]
    with pytest.raises(InputError, match=r"repeat its roll.*verify"):
        audit("2d6", log + "2,6,6,field,5,15\n")


def test_an_offer_of_several_skips_is_one_argument_in_python(audit):
    text = "n,d1,d2\n1,3,4\n2,6,1\nMax,6,4\nMin,3,1\n"
    with pytest.raises(InputError, match=r"skip=\('Max', 'Min'\)"):
        audit("2d6", text)
    assert "--skip Max --skip Min for" in refusal_of(audit, "2d6", text)
    assert audit("2d6", text, skip=("Max", "Min")).rolls == 2


def test_no_offer_skips_a_word_that_stands_for_a_roll(audit):
    assert not offers_in(refusal_of(audit, "d20", "roll\n17\nNat20\n4\n"))


def test_a_cell_of_hashes_is_not_dropped_in_silence(audit):
    assert 'skipped "####"' in audit("d20", "roll\n17\n####\n4\n").warnings[0]


def test_a_first_line_that_counts_up_is_reported(audit):
    found = audit("d6", "1 2 3 4\n5 5 2 6\n3 1 1 4\n")
    assert (found.rolls, 'took "1 2 3 4" for titles' in found.warnings[0]) == (8, True)


def test_json_with_several_lists_of_rolls_has_them_all(audit):
    early, late = (
        [{"id": 511, "x1": 2, "x2": 6}, {"id": 512, "x1": 1, "x2": 1}],
        [{"id": 611, "x1": 5, "x2": 4}],
    )
    text = json.dumps(
        {"results": {"early": early, "late": late}, "last": {"early": 12, "late": 11}}
    )
    found = audit("2d6", text)
    assert (counts(found), "left out last" in str(found.warnings)) == ({1: 1, 2: 1, 5: 1}, True)
    assert audit("2d6", text, sheet="results.late").rolls == 1


def test_a_record_with_no_rolls_is_counted_and_nested_lines_are_read(audit):
    text = '[{"who": "Ann", "rolls": [5, 5, 2]}, {"who": "Bo", "rolls": []}]'
    assert audit("d6", text).reading.left_out.rows == 1
    assert audit("2d6", '{"roll": {"d1": 1, "d2": 2}}\n' * 2).rolls == 2


def test_sets_that_pass_together_fail_apart(audit):
    """Each has two faces 60 from 100, so its chi-square is 72."""
    pooled, apart = audit("d6", TWO_SETS), audit("d6", TWO_SETS, by="set")
    assert (pooled.passed, pooled.reading.groups) == (True, ("set",))
    assert "by='set'" in repr(pooled)
    found = json.loads(apart.to_json())
    assert found["verdict"] == "fail"
    assert [(g["name"], g["verdict"], g["dice"][0]["chi_square"]) for g in found["groups"]] == [
        ("red", "fail", pytest.approx(72)),
        ("blue", "fail", pytest.approx(72)),
    ]


def test_the_false_alarm_rate_is_for_all_the_groups_together(audit):
    """A p-value of 0.0003 fails alone, and not as one of five."""
    odd = [1108, 892, 1000, 1000, 1000, 1000]
    assert 0.001 / 5 < stats.chisquare(odd).pvalue < 0.001
    sets = [odd, *[[1000] * 6] * 4]
    rows = [f"{i},{face},{n}" for i, each in enumerate(sets) for face, n in enumerate(each, 1)]
    assert not audit("d6", "\n".join(["day,face,count", *rows[:6]]), by="day").passed
    assert audit("d6", "\n".join(["day,face,count", *rows]), by="day").passed


@pytest.mark.parametrize(
    ("text", "by"),
    [
        ("shooter,total\nAnn,7\nBo,8\nAnn,9\nBo,4\nBo,7\n", "shooter"),
        ("shooter,total\nAnn,7\n,9\nBo,8\n,4\n,7\n", "shooter"),
        ("Ann\n7\n9\nBo\n8\n4\n7\n", "section"),
        ("Ann,Bo\n7,8\n9,4\n,7\n", "column"),
        ("Ann,7,9\nBo,8,4,7\n", "1"),
        ('{"Ann": [7, 9], "Bo": [8, 4, 7]}', "column"),
    ],
    ids=range(6),
)
def test_a_log_is_parted_by_a_label_a_heading_or_its_columns(text, by, audit):
    groups = audit("craps", text, by=by).groups
    assert [(g.name, counts(g)) for g in groups] == [
        ("Ann", {7: 1, 9: 1}),
        ("Bo", {4: 1, 7: 1, 8: 1}),
    ]
    assert by == "1" or audit("2d6", text).reading.groups == (by,)


def test_blocks_change_nothing(audit, monkeypatch):
    rolls = np.random.default_rng(1).integers(1, 7, (4000, 2)).tolist()
    rows = (
        f'{i},{a},{b},"a\nb"' if i % 7 else f"Day {i // 2100}" for i, (a, b) in enumerate(rolls)
    )
    text = "\n".join(["n,d1,d2,note", *rows])
    line = " ".join(str(a + b) for a, b in rolls)
    reads = [(text, None), (text, "section"), (line, None)]
    at_once = [audit("2d6", each, by=by).to_json() for each, by in reads]
    monkeypatch.setattr("simcasino._read.cells.sources.BLOCK_CHARACTERS", 3000)
    assert [audit("2d6", each, by=by).to_json() for each, by in reads] == at_once


def test_a_workbook_and_a_frame(tmp_path):
    def saved(**sheets):
        with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows, 2):
                    sheet.write_row(number, 1, row)
        return tmp_path / "log.xlsx"

    monday, tuesday = [["d1", "d2"], [3, 4], [6, 1]], [["d1", "d2"], [2, 2]]
    found = simcasino.audit("2d6", saved(Mon=monday, Tue=tuesday, Spare=[]), by="section")
    assert [(each.name, each.rolls) for each in found.groups] == [
        ("Sheet Mon", 2),
        ("Sheet Tue", 1),
    ]
    with pytest.raises(InputError, match="sheet='Mon'"):
        simcasino.audit("2d6", saved(Mon=monday, Sums=[["face", "count"], [1, 1]]))
    assert simcasino.replay("craps", tmp_path / "log.xlsx", sheet="Mon").rounds == 2
    with pytest.raises(InputError, match=r'sheet Mon, row 6: "7" is not a face'):
        simcasino.audit("2d6", saved(Mon=[*monday, [7, 1]]))
    frame = pl.DataFrame({"day": [1, 1, 2], "a": [3, 6, 2], "b": [4, 1, 2], "c": [1, 1, 1]})
    found = simcasino.audit("2d6", frame, columns=["a", "b"], by="day")
    assert [counts(each) for each in found.groups] == [{3: 1, 6: 1}, {2: 1}]


def test_sheets_of_counts_are_added_only_on_request(tmp_path):
    def save(**sheets):
        with xlsxwriter.Workbook(tmp_path / "log.xlsx") as book:
            for name, times in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.write_column("A1", ["face", 1, 2])
                sheet.write_column("B1", ["count", *times])

    save(All=[9, 12], Ann=[4, 5], Bo=[5, 7])
    with pytest.raises(InputError, match=r"(?s)sheet='All'.*layout='counts' for all"):
        simcasino.audit("d2", tmp_path / "log.xlsx")
    assert simcasino.audit("d2", tmp_path / "log.xlsx", sheet="All").rolls == 21
    assert simcasino.audit("d2", tmp_path / "log.xlsx", layout="counts").rolls == 42


def test_titles_name_the_dice_in_any_order(write):
    log = write("banker1,banker2,player1,player2\n6,6,1,1\n", "log.csv")
    assert simcasino.replay("bac_bo", log, bets={"banker": 10}).net == 10


def test_the_rate_of_sevens_and_where_the_pass_line_breaks_even(audit):
    found = audit("craps", "total,count\n7,100\n6,550\n").turn_ending
    interval = stats.binomtest(100, 650).proportion_ci()
    assert (found.total, found.bet, found.rate.exact) == (7, "pass", pytest.approx(1 / 6))
    assert (found.rate.low, found.rate.high) == pytest.approx((interval.low, interval.high))

    def wins(seven):
        way = (1 - seven) / 30
        return seven + 2 * way + 2 * sum((n * way) ** 2 / (n * way + seven) for n in (3, 4, 5))

    assert wins(found.break_even) == pytest.approx(0.5)
    size, even = found.rolls_needed, found.break_even
    told_apart = stats.binom.sf(stats.binom.ppf(0.975, size, even), size, 1 / 6)
    assert told_apart == pytest.approx(0.9, abs=0.01)
    assert audit("sicbo", "total\n7\n").turn_ending is None


def test_the_command_takes_dice_and_its_options(write):
    done = cli("audit", "d6", write(TWO_SETS, "log.csv"), "--by", "set", "--columns", "face,count")
    assert (done.returncode, done.stdout.count("72.00")) == (1, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3,4\n5,7\n6,2\n", '"7" is not a face'),
        ("total\n7\n9\nHard 8\n4\n", "Hard"),
        ("1,4,6,3,2,5\n2,4,3,1,5,5\n3,5,6,4,2,10\n", "has 2 dice"),
        ("3 4 2 5 6 2 4 4", "has 2 dice"),
        ("Face,Cumulative count\n1,25\n2,42\n3,60\n4,80\n", "no layout fits"),
        ("Trial,Roll\n1,7\n2,9\nFace,Count\n7,4\n9,3\n", "header differs"),
        ("face,count\n1,1.530\n2,1.490\n", '"1.530" is not a count'),
    ],
)
def test_what_only_looks_like_another_layout_is_refused(text, cause, audit):
    with pytest.raises(InputError, match=cause):
        audit("2d6", text)

"""Go-first sets, in the forms in which they are published."""

import json

import numpy as np
import pytest
import xlsxwriter

import simcasino
from simcasino import InputError
from simcasino._read.game.sets import read_set
from support import cli

# Shackleford's three d6, which give each order in 36 rolls.
THREE = [[3, 4, 9, 10, 13, 18], [2, 5, 7, 12, 15, 16], [1, 6, 8, 11, 14, 17]]
WORD = "CBAABCBCAACBACBBCA"


def rows(line, glue, spell=str):
    return "\n".join(
        line.format(letter="ABC"[i], number=i + 1, faces=glue.join(map(spell, faces)))
        for i, faces in enumerate(THREE)
    )


def columns(glue):
    return "\n".join(glue.join(map(str, row)) for row in zip(*THREE, strict=True))


FORMS = {
    "letters": WORD,
    "small letters in blocks": "cbaabc bcaacb acbbca",
    "a wrapped word under a title": f"Three fair dice, 3d6\n\n{WORD[:10]}\n{WORD[10:]}\n",
    "a named word": f'Perm-fair 3d6: "{WORD}"',
    "digits": WORD.translate(str.maketrans("ABC", "012")),
    "digits apart": " ".join(WORD.translate(str.maketrans("ABC", "123"))),
    "padded lists": rows("{letter}: [{faces}]", ", ", "{:02}".format),
    "numbered dice": rows("Die {number} : {faces},", ",  "),
    "numbered, with no colon": rows("Die {number} {faces}", " "),
    "bare numbers as names": rows("{number}: {faces}", " "),
    "like names": rows("d6: {faces}", ","),
    "spaces": rows("{faces}", " "),
    "tabs": rows("{letter}\t{faces}", "\t"),
    "bars": rows("{faces}", " | "),
    "sets": rows("{letter} = {{{faces}}}", ", "),
    "bullets": "# Our dice\n" + rows("- **{letter}**: {faces}  # checked", ", "),
    "a wiki's block": "Found in 2010:\n{{{\n" + rows("Die {number}: {faces}", ",") + "\n}}}",
    "a table": "| Die | Faces |\n|---|---|\n" + rows("| {letter} | {faces} |", ", "),
    "numbered faces": "|Die|1|2|3|4|5|6|\n" + rows("|{letter}|{faces}|", "|"),
    "a column of dice": "die,f1,f2,f3,f4,f5,f6\n" + rows("{number},{faces}", ","),
    "titled faces": "Die,Side 1,Side 2,Side 3,Side 4,Side 5,Side 6\n"
    + rows("{number},{faces}", ","),
    "names above": rows("{letter}:\n  {faces}", " "),
    "wrapped rows": rows("{letter}: {faces}", ", ").replace(", 1", ",\n   1"),
    "slashes": rows("{faces}", " ").replace("\n", " / "),
    "columns": "Red;Green;Blue\n" + columns(";"),
    "numbered columns": "Die 1\tDie 2\tDie 3\n" + columns("\t"),
    "JSON": json.dumps(THREE),
    "JSON by name": json.dumps(dict(zip("xyz", THREE, strict=True)), indent=1),
    "Python": f"dice = {tuple(map(tuple, THREE))}",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_dice(form):
    assert list(read_set(FORMS[form], "set").dice.values()) == THREE


def test_the_command_gives_the_json_of_exact_and_exact_points_to_it(write):
    path = write("Red: 1, 4, 6, 7\nBlue: 2, 3, 5, 8\n", "rows.txt")
    found = json.loads(cli("gofirst", "check", path, "--json").stdout)
    assert found["fairness"] == {"go_first": True, "place": True, "permutation": True}
    assert found["orders"][0] == {"order": ["Red", "Blue"], "count": 8}
    assert found.keys() == json.loads(simcasino.exact("gofirst2").to_json()).keys()
    with pytest.raises(InputError, match=r"Try: simcasino gofirst check .*rows\.txt"):
        simcasino.exact(path)
    with pytest.raises(InputError, match="unknown key"):
        simcasino.exact(write("dice: 2d6\nsides: [1, 2]\nfaces: [3, 4]"))


def test_the_lowest_goes_first_unless_told(write):
    """Of 0 0 3 against 1 2, the first die is the lower in 4 rolls of 6."""
    path = write("Die 1: 0,0,3\nDie 2: 1,2", "zero.txt")
    game = write("order: highest_first\ndice: [{faces: [0, 0, 3]}, {faces: [1, 2]}]")
    results = [
        simcasino.check_gofirst(path),
        simcasino.check_gofirst({"a": (0, 0, 3), "b": np.array([1, 2])}),
        simcasino.check_gofirst(path, highest_first=True),
        simcasino.check_gofirst(game),
    ]
    assert [each.go_first.orders[0].count for each in results] == [4, 4, 2, 2]


def test_what_build_prints_can_be_checked(write):
    built = simcasino.build_gofirst(4)
    assert simcasino.check_gofirst(write(built.to_json(), "four.json")).go_first == built.go_first


def test_a_skipped_line_is_reported():
    assert read_set("My own set\nA: 1 4\nB: 2\n3", "set").notes == (
        'Line 1 is not a die, and was skipped: "My own set"',
        'Line 4 has no name, so it goes on with "B".',
    )


@pytest.mark.parametrize(
    "text",
    [
        "Red,Blue,\n1,2,\n4,3,\n",
        "Red;Blue;;;\n1;2;;;\n4;3;;;\n;;;;\n",
        ",Red,Blue\n0,1,2\n1,4,3\n",
        "Face,Red,Blue\n1,1,2\n2,4,3\n",
        "| Red | Blue |\n|---|---|\n| 1 | 2 |\n| 4 | 3 |\n",
        "Roll,Red,Blue\n1,1,2\n2,4,3\n",
        "Red,,Blue\n1,,2\n4,,3\n",
        "Red,1,4,,\nBlue,2,3,,\n",
    ],
)
def test_a_spreadsheets_empty_cells_do_not_turn_a_set_on_its_side(text):
    found = read_set(text, "set.csv")
    assert (found.dice, found.notes) == ({"Red": [1, 4], "Blue": [2, 3]}, ())


def test_a_die_whose_name_begins_with_a_hash_is_kept():
    assert list(read_set("#1,1,4\n#2,2,3\n", "set").dice.values()) == [[1, 4], [2, 3]]


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "set.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Our dice")
        book.add_worksheet("Old").write("A1", "ABBA")
        for number, faces in enumerate(THREE):
            sheet.write_column(1, number + 1, ["ABC"[number], *faces])
    found = simcasino.check_gofirst(tmp_path / "set.xlsx")
    assert [each.count for each in found.go_first.orders] == [36] * 6
    assert 'The sheet "Old" was not read.' in " ".join(repr(found).split())


@pytest.mark.parametrize(
    ("text", "layout", "dice"),
    [
        ("My set\n1 4\n2 3", "rows", [[1, 4], [2, 3]]),
        ("Red Blue\n1 2\n4 3", "columns", [[1, 4], [2, 3]]),
        (columns(","), "columns", THREE),
    ],
)
def test_a_table_that_could_run_either_way_is_refused_with_the_option(text, layout, dice):
    with pytest.raises(InputError, match=f"layout='{layout}' for {len(dice)} dice"):
        read_set(text, "set")
    assert list(read_set(text, "set", layout).dice.values()) == dice


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there are no dice here"),
        ("hello there, world", "there are no dice here"),
        ("A: 1, 4\nB: 2, x", 'set:2: "x" is not a whole number'),
        ("A: 1, 4.5\nB: 2, 3", 'set:1: "4.5" is not a whole number'),
        ("Red,Blue,Green\n1,2,3\n#DIV/0!,5,4\n", 'set:3: "#DIV/0!" is not a whole number'),
        ("Red,Blue\n1.0E+00,2.0E+00\n4,3\n", 'set:2: "1.0E.00" is not a whole number'),
        ("A,1,x,5\nB,2,3,6\nC,7,8,9", 'set:1: "x" is not a whole number'),
        ("Red,10,40,50\nBlue,20,35,55", "last number may be a total"),
        ("Red,10,41,25\nBlue,20,34,27", "last number may be a total or a mean"),
        ("Red,Blue,Both\n10,20,30\n40,35,75\n50,60,110", 'the die "Both" may hold totals'),
        ("i,Red,Blue\n1,10,20\n2,40,30", 'the die "i" may only number the faces'),
        ("1 10 40\n2 20 30", "first number may only number the dice"),
        ("d2 d4\n2 1\n5 3\n   4\n   6", "spaces do not show which dice"),
        ("A: 1, 4", "this has 1"),
        ("A: 1, 4\nB: 2, 3\nSource: 2010", "(?s)Source. may not belong.*layout='rows' for 3"),
        ("ABBA\nBAAB", "set:2: each line could be a set of its own"),
        ("1 1 4\n2 2 3", "first number may not belong"),
        ("\n".join(f"{n} {n + 20}" for n in range(12)), "layout='columns' for 2 dice"),
        ("[[1, 4], [2, true]]", "die 2 is not a list of whole numbers"),
    ],
)
def test_what_is_no_set_or_could_be_two_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_set(text, "set")


def test_headings_and_sums_are_not_taken_for_faces():
    dice = [[1, 4, 6, 7], [2, 3, 5, 8]]
    for text in (",0,1,2,3\nA,1,4,6,7\nB,2,3,5,8\n", "Die 1\n1 4 6 7\nDie 2\n2 3 5 8\n"):
        assert list(read_set(text, "set.csv").dice.values()) == dice
    with pytest.raises(InputError, match="last number may be a total"):
        read_set("A,B\n1,2\n4,3\n6,5\n7,8\n18,18\n", "set.csv")


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Die,a,b,Total\nRed,1,40,41\nBlue,2,30,32", '"Total" is not faces'),
        ("Face,Red,Blue\n1,1,2\n2,40,30\nMean,20.5,16", '"Mean,20.5,16"'),
        (",0,1\n0,1,40\n1,2,30", '",0,1"'),
        ("Red,Blue\n1,2\n40,30", ""),
    ],
)
def test_in_a_set_with_gaps_titles_say_what_is_not_faces(text, skipped):
    found = read_set(text, "set.csv")
    assert list(found.dice.values()) == [[1, 40], [2, 30]]
    assert skipped in "".join(found.notes)


def test_a_layout_takes_a_doubtful_edge_for_faces_and_says_so():
    found = read_set("1 10 40\n2 20 30", "set", "rows")
    assert (found.dice["A"], "may only number" in found.notes[0]) == ([1, 10, 40], True)

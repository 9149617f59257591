"""Roll logs as people save them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcasino import InputError
from simcasino._api.logs import log_of, log_options
from simcasino._model.dice import fair_die
from tables import whole


def dice(count, faces=range(1, 7)):
    return [fair_die(f"d{i + 1}", faces) for i in range(count)]


TWO = dice(2)
WORDS = dice(2, ["crown", "anchor", "heart"])
GO_FIRST = [fair_die("A", [1, 4]), fair_die("B", [2, 3])]


@pytest.fixture
def read(tmp_path):
    def load(text, set_of=TWO, encoding="utf-8", **asked):
        path = tmp_path / "rolls.csv"
        path.write_bytes(text.encode(encoding))
        return whole(log_of(path, set_of, log_options(**asked)))

    return load


def shown(log, set_of=TWO):
    return [[list(d.ways)[i] for d, i in zip(set_of, roll, strict=True)] for roll in log.faces.T]


PLAIN = [
    "3,4\n6,1\n2,2\n",
    "3;4\r\n6;1\r\n2;2",
    "3\t4\r6\t1\r2\t2\r",
    "  3   4\n6 1 \n\n2\t2\n",
    "d1,d2\n3,4\n,\n6,1\n2,2\n",
    "V1,V2\n3,4\n6,1\n2,2\n",
    "red,green\n3,4\n6,1\n2,2\n",
    "3-4 6-1 2-2\n",
    "3,4 6,1 2,2",
    "(3, 4), (6, 1), (2, 2)",
    "[3, 4]\n[6, 1]\n[2, 2]\n",
    "[[3, 4], [6, 1], [2, 2]]",
    '{"d2": [4, 1, 2], "d1": [3, 6, 2]}',
    '{"d1": 3, "d2": 4}\n{"d2": 1, "d1": 6}\n\n{"d1": 2, "d2": 2}\n',
    "3.,4.\n6.,1.\n2.,2.\n",
    "d2,d1\n4,3\n1,6\n2,2\n",
    "34.\n61.\n22.\n",
    "# evening\n3,4\n6,1 # cocked, but called\n# break\n2,2\n",
    '"3","4"\n"6","1"\n"2","2"\n',
    "sep=;\n3,0;4,0\n6,0;1,0\n2,0;2,0\n",
    "3.0, 4.0\n6.0, 1.0\n2.0, 2.0\n",
    "3-4\n6-1\n2-2\n",
    "3.000000000000000000e+00 4.000000000000000000e+00\n6 1\n2 2\n",
    "```csv\nd1,d2\n3,4\n6,1\n2,2\n```\n",
    "34\n61\n22\n",
    "(3, 4)\n(6, 1)\n(2, 2)\n",
    'dice\n"3,4"\n"6,1"\n"2,2"\n',
    "3,4,\n6,1,\n2,2,\n",
    "3,4,7\n6,1,7\n2,2,4\n",
    "7,3,4\n7,6,1\n4,2,2\n",
    "34,7\n61,7\n22,4\n",
    "| d1 | d2 |\n|---|---|\n| 3 | 4 |\n| 6 | 1 |\n| 2 | 2 |\n",
]
WITH_EXTRAS = [
    '{"table": 4, "rolls": [{"dice": [3, 4]}, {"dice": [6, 1]}, {"dice": [2, 2]}]}',
    "Die 1  Die 2\n3 4\n6 1\n2 2\n",
    "shooter,d1,d2\n#1,3,4\n#1,6,1\nBob,2,2\n",
    "3,4\n6,1\n2,2\n5",
    "d1,d2,note\n3,4,\n6,1,\n2,2,\n5,,\n",
    "34\n61\n22\n5\n",
    "who,d1,d2\nAnn,3,4\n# Bo,5,5\nAnn,6,1\nBo,2,2\n",
    "3-4 6-1 2-2 5-",
    "Friday night, table 4\n\nd1,d2\n3,4\n6,1\n2,2\n",
    "Table 4\n3 4\n6 1\n2 2\n",
    "Date:,2024-01-02\nTable,4\nd1,d2\n3,4\n6,1\n2,2\n",
    ",0,1\n0,3,4\n1,6,1\n2,2,2\n",
    "Roll,1,2\n1,3,4\n2,6,1\n3,2,2\n",
    "1,3,4\n2,6,1\n3,2,2\n",
    "1,3,4,7\n2,6,1,7\n3,2,2,4\n",
    "1 3-4\n2 6-1\n3 2-2\n",
    "1,34\n2,61\n3,22\n",
    "#,d1,d2\n1,3,4\n2,6,1\n3,2,2\n",
    ",d1,d2\n0,3,4\n1,6,1\n2,2,2\n",
    "roll,red,green\n1,3,4\n2,6,1\n3,2,2\n",
    "table,red,green\n5,3,4\n5,6,1\n5,2,2\n",
    "2024-01-02 20:01 Ann 3 4\n2024-01-02 20:02 Ann 6 1\n2024-01-02 20:03 Bo 2 2\n",
    "Ann,3,4\nAnn,6,1\nBo,2,2\n",
    "1700000000,3,4\n1700000040,6,1\n1700000095,2,2\n",
    'shooter,d1,d2,note\n"Lee, A",3,4,\n"Lee, A",6,1,"a ""hot"", loud table"\nBo,2,2\n',
    'd1,d2,note\n3,4,"cocked,\n\n5,5 at first"\n6,1,a 5" drop\n2,2,a 9" drop\n',
    "d1,d2\n3,4\nd1,d2\n6,1\n2,2\n",
    "Die A,Die B,note\n3,4,hot\n6,1,\n2,2,\n",
    "d1,d2\n3,4\n6,1\nPart 2\n2,2\nSource: table 2\n",
    "Casino,Royal\nTable,4\nwho,d1,d2\nAnn,3,4\nAnn,6,1\nBo,2,2\n",
    "Shooter 1: 3-4, 6-1\nShooter 2: 2-2\n",
    "Shooter 1\nd1,d2\n3,4\n6,1\nShooter 2\n2,2\nTotal,3 rolls\n",
    "Shooter,1\n3,4\n6,1\nShooter,2\n2,2\nSum,6\n",
    "who,d1,d2\nMax,3,4\nMin,6,1\nMax,2,2\nAverage,4,2\n",
    "2024-01-02\n3 4\n6 1\n2024-01-03\n2 2\n",
    "rownames,a,b\n1,3,4\n2,6,1\n3,2,2\n",
]


@pytest.mark.parametrize("text", PLAIN + WITH_EXTRAS)
def test_every_form_gives_the_same_rolls_and_notes_only_what_it_skips(read, text):
    log = read(text)
    assert shown(log) == [[3, 4], [6, 1], [2, 2]]
    assert (log.rolls, log.totals, log.counts) == (3, None, None)
    assert bool(log.notes) == (text in WITH_EXTRAS)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings(read, encoding):
    assert shown(read("Dé 1;Dé 2\n3;4\n6;1\n", encoding=encoding)) == [[3, 4], [6, 1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("title", ["£", "€", "Dé", "°"])
def test_a_short_file_keeps_its_one_odd_character(read, title, encoding):
    assert read(f"{title}\n7\n9\n", encoding=encoding).reading.columns == (title,)


@pytest.mark.parametrize(
    ("text", "set_of", "rolls"),
    [
        ("Crown,anchor\nheart,HEART\n", WORDS, [["crown", "anchor"], ["heart", "heart"]]),
        ("1,crown-anchor\n2,heart-heart\n", WORDS, [["crown", "anchor"], ["heart", "heart"]]),
        ("B,A\n2,4\n3,1\n", GO_FIRST, [[4, 2], [1, 3]]),
        ("-1 0\n1 -1\n", dice(2, [-1, 0, 1]), [[-1, 0], [1, -1]]),
        ("1,5\n2,3\n3,3\n4,1\n", dice(1), [[5], [3], [3], [1]]),
        ("1,3,5\n2,6,1\n", TWO, [[3, 5], [6, 1]]),
        ("1,1\n2,2\n3,3\n", TWO, [[1, 1], [2, 2], [3, 3]]),
        ("3,4\n4,5\n5,2\n", TWO, [[3, 4], [4, 5], [5, 2]]),
        ("1,2,3\n", dice(3), [[1, 2, 3]]),
        ("123\n456\n", dice(3), [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_other_dice_and_short_logs(read, text, set_of, rolls):
    assert shown(read(text, set_of), set_of) == rolls


@pytest.mark.parametrize(
    "text",
    [
        "7\n11\n4\n",
        "total\n7\n11\n4\n",
        "1,7\n2,11\n3,4\n",
        "round,roll\n1,7\n2,11\n3,4\n",
        "20:01;7\n20:02;11\n20:03;4\n",
    ],
)
def test_totals_alone(read, text):
    log = read(text)
    assert (log.faces, log.totals.tolist()) == (None, [7, 11, 4])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("d1,d2\n3,4\n\n# x\n5,7\n", 5, '"7" is not a face of d2'),
        ("3,x\n5,6\n2,2\n", 1, '"x" is not a face'),
        ("5-2 seven out\n3-3\n", 1, "is not a roll"),
        ("roll\n3-3\n5-2 seven out\n", 3, "is not a roll"),
        ("7\nyo\n4\nyo\n", 4, '"yo" is not a total'),
        ("n/a,n/a\n5,6\n2,2\n", 1, "is not a face"),
        ("3,4\nNA,NA\n2,2\n", 2, '"NA" is not a face'),
        ("7 8H 9 11", 1, '"8H" is not a total'),
        ("three,4\n5,6\n2,2\n", 1, "is not a face"),
        ("0,9\n5,6\n2,2\n", 1, "is not a face"),
        ("3,4\n#N/A,2\n2,2\n", 2, "holds the error #N/A"),
        ("3,4\n3.5,2\n2,2\n", 2, "is not a face"),
        ("3,4\n5\n2,2\n", 2, "no face for d2"),
        ("3,4\n5,1,2\n2,2\n", 2, "3 cells, not 2"),
        ("3,4\n5,\n2,2\n", 2, "no face for d2"),
        ("3-4\n3-9\n2-2\n", 2, '"9" is not a face'),
        ("3-x\n3-4\n2-2\n", 1, '"x" is not a face'),
        ("d1\n3\n6\n2\n", 2, "has 2 dice"),
        ('d1,d2,note\n3,4,"a\nb"\n5,7,\n', 4, "not a face"),
        ("3,4\n6,1\nfuor,2\n2,2\n", 3, "is not a face"),
        ("d1,d2\n3,4\nd2,d1\n6,1\n", 3, "header differs"),
        ('{"d1": 3, "d2": 4}\n{"d1": 3, "d2": 9}\n', 2, "is not a face"),
        ('{"d1": 3, "d2": 4}\n{"d1": 3,\n', 2, "not valid JSON"),
        ("Day 1,Day 2,Day 3\n" + "8,5,7\n7,8,5\n5,7,8\n" * 200 + "7,13,4\n", 602, "not a total"),
        ("3,4,6,1,2,2\n", 1, "has 2 dice"),
        ("face,share\n1,0.5\n2,0.5\n", 2, "number of rolls"),
        ("10 rolls\nface,share\n1,1e999\n2,1e99\n", 3, "not a share"),
        ("10 rolls\nface,share\n1,0.5\n2,0.3\n", 3, "add up to 0.8"),
        ("n = 1,000,000\nface,share\n1,0.17\n2,0.83\n", 3, "too few digits"),
        ("roll\n4-Mar\n1-Jun\n", 2, "into dates"),
        ("7\n13\n4\n", 2, "not a total"),
        ("d1,d2,total\n3,4,7\n5,5,9\n", 3, "add up to 10"),
        ("3,4,7\n5,5,9\n6,2,8\n", 2, "add up to 10"),
        ("3,4,8\n5,4,8\n", 1, "add up to 7"),
        ("11\n12\n", 1, "layout='totals'"),
        ("3,4,1\n5,5,2\n2,6,6\n", 1, "columns='1,2' for a die to a column"),
        ("d1,d2,d3\n1,4,1\n2,5,2\n", 2, "has 2 dice"),
        ("1,9\n2,8\n3,7\n4,9\n5,8\n6,7\n", 1, "more than one way"),
        ("face,count\n1,5\n1,6\n", 3, "counted twice"),
        ("face,count\n1,5\n7,6\n", 3, "not a face"),
        ("face,count\n1,5\n2,-6\n", 3, "not a count"),
        ("face,count\n1,53,222\n2,52,118\n", 2, "without commas"),
        ("face,count\n1,5\n2,6\nTotal,12\n", 4, "add up to 11"),
    ],
)
def test_a_fault_names_its_line(read, text, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(text)
    assert caught.value.place.line == line


def test_a_first_row_of_words_that_may_be_misspelt_faces_is_reported(read):
    log = read("crwn,ancor\nheart,heart\ncrown,heart\n", WORDS)
    assert (log.rolls, ':1: took "crwn ancor" for titles' in log.notes[0]) == (2, True)
    with pytest.raises(InputError, match=r':2: "crwn" is not a face'):
        read("heart,heart\ncrwn,heart\n", WORDS)


def test_round_numbers_do_not_make_up_for_a_missing_die(read):
    with pytest.raises(InputError, match="has 3 dice"):
        read("1,3,4\n2,6,1\n3,2,2\n4,5,5\n", dice(3))


FACES = {1: 20, 2: 31, 3: 17, 4: 0, 5: 25, 6: 1007}
DOWN = "".join(f"{face},{times}\n" for face, times in FACES.items())


@pytest.mark.parametrize(
    "text",
    [
        DOWN,
        f"face,count\n{DOWN}",
        f"Face,N\n{DOWN}Total,1100\n",
        f"value,frequency\n{DOWN}".replace("1007", '"1,007"'),
        DOWN.replace(",", ": "),
        "Face,1,2,3,4,5,6\nCount,20,31,17,0,25,1007\nPercent,1.8,2.8,1.5,0,2.3,91.5\n",
        "1,2,3,4,5,6\n20,31,17,0,25,1007\n",
        "face 1 2 3 4 5 6\ncount 20 31 17 0 25 1007\n",
    ],
)
def test_pooled_counts(read, text):
    log = read(text)
    assert (log.rolls, log.counts.of, log.counts.tallies) == (550, "pooled", (FACES,))


def test_counts_for_each_die_and_of_totals(read):
    log = read("face,B,A\n1,,5\n2,4,\n3,8,\n4,,7\n", GO_FIRST)
    assert log.counts.tallies == ({1: 5, 4: 7}, {2: 4, 3: 8})
    log = read("total,count\n7,6\n12,1\n")
    assert (log.rolls, log.counts.of, log.counts.tallies) == (7, "totals", ({7: 6, 12: 1},))
    assert "0 was assumed" in log.notes[0]


def test_a_long_log_is_read_across_chunks(read, monkeypatch):
    monkeypatch.setattr("simcasino._read.cells.sources.BLOCK_CHARACTERS", 1000)
    rolls = np.random.default_rng(0).integers(1, 7, (2000, 2)).tolist()
    text = "".join(f"{i},{a},{b},{a + b}\n" for i, (a, b) in enumerate(rolls, 1))
    assert shown(read(text)) == rolls
    with pytest.raises(InputError, match=":2001: "):
        read(text + "2001,1,7,8\n")


CELLS = st.sampled_from(
    [*"12345670", "", "34", "3-4", "3.0", "9" * 30, "d1", "d2", "total", "face", "count", "round"]
) | st.sampled_from(["crown", '"', '"a,b"', "#", " # x", "sep=;", "'", "Table 4", "²", "\x1c", "-"])
TABLES = st.builds(
    lambda rows, mark: "\n".join(mark.join(row) for row in rows),
    st.lists(st.lists(CELLS, max_size=4), max_size=6),
    st.sampled_from(",; \t"),
)


@settings(max_examples=150)
@given(TABLES | st.text(max_size=30), st.sampled_from([TWO, WORDS, GO_FIRST, dice(1), dice(3)]))
def test_any_text_gives_rolls_or_an_input_error(tmp_path_factory, text, set_of):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes(text.encode())
    try:
        log = whole(log_of(path, set_of, log_options()))
    except InputError:
        return
    assert log.rolls > 0
    assert sum(part is not None for part in (log.faces, log.totals, log.counts)) == 1

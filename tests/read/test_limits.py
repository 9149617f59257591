"""Past a limit comes a refusal, inside a cap on memory and processor time."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from processes import capped_cli

BET = "bets: {a: {win: total > 3, pays: 1}}"
LAUGHS = "x-0: &a0 [1, 1]\n" + "".join(f"x-{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
DOUBLING = ", ".join(f"a{n + 1}: a{n} + a{n}" for n in range(50))


def winning(condition, dice="3d6"):
    return f"dice: {dice}\nbets:\n  a:\n    win: {condition}\n    pays: 1"


def counting(rule, dice="1d6"):
    ends = "{when: total == 1 and n % 3 == 0, pays: 1}, {when: total == 1, lose: true}"
    rules = f"[{ends}, {{set: {{n: {rule}}}}}]"
    return f"dice: {dice}\nbets: {{a: {{state: {{n: 2}}, rules: {rules}}}}}"


PAST = {
    "file size": "# " + "x" * 3_000_000,
    "nesting": "dice: " + "[" * 100_000,
    "aliases": LAUGHS,
    "dice": f"dice: 1000000d6\n{BET}",
    "faces": f"dice: 1d999999999\n{BET}",
    "face range": f"dice: {{faces: 1..999999999}}\n{BET}",
    "ranges in a list": winning(f"total in [{', '.join(['1..1999'] * 900)}]"),
    "defined ranges": "dice: 2d6\ndefine:\n" + "".join(f"  a{i}: [1..99999]\n" for i in range(900)),
    "outcomes": winning(" or ".join(f"d{n} * d{n + 15} % 7 > 3" for n in range(1, 16)), "30d6"),
    "wide outcomes": winning("d1 > d2", "2d50000"),
    "bets": "dice: 2d6\nbets:\n  a{i}_{j}: {for: {i: 1..999, j: 1..999}, win: all_same, pays: 1}",
    "states": counting("n + 1"),
    "states of many outcomes": counting("n * 7 % 4999 + d1 * d2", "2d300"),
    "tangled states": counting("(n * 37 + total * 101) % 40009", "{count: 4, faces: 0..5}"),
    "numbers": counting("n * n"),
    "terms": winning("total" + " + 1" * 50_000 + " > 3"),
    "brackets": winning("(" * 1500 + "all_same" + ")" * 1500),
    "signs": winning("total > " + "-" * 3000 + "1"),
    "definitions": f"define: {{a0: total, {DOUBLING}}}\n" + winning("a50 > 1"),
    "digits": winning("total > " + "9" * 5000),
    "money": f"dice: 2d6\nlimits: {{max: 1e99}}\n{BET}",
    "odds": "dice: 2d6\nbets: {a: {win: all_same, pays: 99999999999999999999 to 7}}",
}


@pytest.fixture(scope="module")
def other_process():
    """One process takes every case, since to start it costs more than most of them do."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("kind", PAST)
def test_past_a_limit_is_a_refusal(kind, write, other_process):
    done = other_process.submit(capped_cli, "exact", write(PAST[kind])).result()
    assert done.returncode == 2
    assert done.stderr.startswith("error: ")
    assert "game.yaml" in done.stderr
    assert "limit" in done.stderr.rpartition("game.yaml")[2]

"""The command as a user meets it: JSON, exit status, pipes and terminals."""

import json
import os
import subprocess
import sys

import jsonschema
import pytest
import typer
import yaml

import simcasino
from simcasino._cli.commands import app
from support import COMMAND, ROOT, cli, cli_process, printed

ESTIMATE = {"estimate", "low", "high", "exact", "exact_error", "exact_at_most"}


def answer(*args, status=0):
    done = cli(*args, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def test_exact_gives_fractions_as_text():
    found = answer("exact", "craps")
    dont = next(bet for bet in found["bets"] if bet["name"] == "dont_pass")
    assert (dont["edge"], dont["rounds_per_decision"]) == ("3/220", "557/165")
    assert (dont["p_win"], dont["edge_per_round"]) == ("949/1980", "9/2228")
    assert dont["sd"] == pytest.approx(0.98592, abs=1e-5)
    assert [total["ways"] for total in found["totals"]] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]


def test_exact_gives_orders_and_fairness():
    found = answer("exact", ROOT / "configs" / "gofirst3.yaml")
    assert found["orders"][0] == {"order": ["A", "B", "C"], "count": 36}
    assert found["fairness"] == {"go_first": True, "place": True, "permutation": True}


@pytest.mark.parametrize("count", ["1000000", "1e6", "1M", "1,000,000"])
def test_run_takes_counts_as_typed(count):
    found = answer("run", "craps3d5", "--rounds", count, "--seed", 1, "--sessions", 10)
    assert (found["seed"], found["rounds"], found["verdict"]) == (1, 10**6, "pass")
    assert set(found["bets"][0]["edge"]) == set(found["study"]["hold"]) == ESTIMATE


def test_study_puts_one_strategys_figures_at_the_top():
    bet = ("--bet", "pass=10", "--bankroll", 100, "--no-play-out")
    found = answer("study", "craps", *bet, "--rounds", 400, "--sessions", 100, "--seed", 1)
    assert round(found["ruin"]["exact"], 10) == 0.4081107966
    assert all(set(found[key]) == ESTIMATE for key in ("goal", "net", "rounds", "handle", "hold"))


def test_replay_and_audit_keep_their_notes_off_standard_output(write):
    log = write("Friday night\ntotal\n4\n5\n4\n", "rolls.txt")
    bets = ("--bet", "pass=10", "--bankroll", 100)
    assert answer("replay", "craps", log, *bets).items() >= {"rounds": 3, "bankroll": 110}.items()
    assert answer("audit", "craps", log)["verdict"] == "pass"
    assert "skipped" in cli("audit", "craps", log).stderr


def test_a_wrong_claim_exits_with_1(write):
    game = write("dice: 2d6\nbets: {a: {win: total == 7, pays: 4, claim: {p_win: 1/7}}}")
    assert answer("exact", game, status=1)["verdict"] == "fail"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("run", "sicbi"), 'Did you mean "sicbo"'),
        (("run", "sicbo", "--rounds", "many"), '--rounds: "many" is not'),
        (("exact", "."), "cannot read this file"),
        (("exact", "sicbo", "--html", "no/such/page.html"), "there is no folder"),
        (("study", "gofirst3"), "has no bets"),
        (("audit", "sicbo", "missing.csv"), "missing.csv: cannot read"),
        (("gofirst", "build", "--players", 3, "--sides", 4), "impossible, because"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(args, message):
    done = cli(*args, "--json")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


@pytest.mark.parametrize(
    "command", ["run sicbo", "exact craps", "study craps", "price sicbo --edge 3%"]
)
def test_reports_fit_80_columns_without_folding(command):
    args = [*command.split(), *("--seed", 1, "--sessions", 500) * (command[0] in "rs")]
    wide, narrow = (printed(*args, env={"COLUMNS": n}).splitlines() for n in ("200", "80"))
    assert max(map(len, narrow)) <= 80
    rows = [line.split() for line in narrow]
    assert [line for line in wide if "  " in line and line.split() not in rows] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    ["exact sicbo --all", "exact sicbo --json", "list", "--help", "run --help", "--version"],
)
def test_a_closed_pipe_is_quiet(command):
    args = command.split()
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *args], stdout=writing, stderr=subprocess.PIPE, timeout=60)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm"}
    cyan = "36m"
    assert cyan in printed("exact", "craps3d5", env=terminal)
    assert cyan not in printed("exact", "craps3d5", env=terminal | {"NO_COLOR": "1"})


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_that_is_not_utf8(encoding, write):
    game = write("name: 骰寶\ndice: 2d6\nbets: {大: {win: total > 7, pays: 1}}")
    done = cli_process("exact", game, env={"PYTHONIOENCODING": encoding})
    assert (done.returncode, done.stderr) == (0, "")
    assert "####" in done.stdout
    assert "\\u5927" in done.stdout


def commands(group, path=()):
    for name, command in group.commands.items():
        yield (*path, name), command
        yield from commands(command, (*path, name)) if hasattr(command, "commands") else ()


def test_every_commands_help_has_an_example():
    found = dict(commands(typer.main.get_command(app)))
    assert ("gofirst", "build") in found
    for path, command in found.items():
        assert f"Example: simcasino {' '.join(path)}" in command.help


def test_the_command_gives_its_version_and_lists_what_is_bundled():
    assert printed("--version") == f"simcasino {simcasino.__version__}\n"
    listed = answer("list")
    assert {"sicbo", "craps", "gofirst840"} <= {game["id"] for game in listed["games"]}
    assert "iron_cross" in printed("list")


def test_the_shell_completes_bundled_games():
    asking = {"COMP_WORDS": "simcasino run craps3", "COMP_CWORD": "2"}
    done = cli_process(env=asking | {"_SIMCASINO_COMPLETE": "complete_bash"})
    assert (done.returncode, done.stdout.split()) == (0, ["craps3d5"])


def test_init_writes_a_game_that_runs_and_replaces_nothing(tmp_path):
    assert cli("init", cwd=tmp_path).returncode == 0
    result = simcasino.run(tmp_path / "game.yaml", rounds=10_000, sessions=100, seed=1)
    assert (result.passed, result.warnings) == (True, ())
    (tmp_path / "game.yaml").write_text("mine")
    assert cli("init", cwd=tmp_path).returncode == 2
    assert (tmp_path / "game.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("kind", "folder"),
    [("game", "configs"), ("strategy", "configs/strategies"), ("players", "configs/players")],
)
def test_the_schema_accepts_the_bundled_files_and_not_a_misspelling(kind, folder):
    schema = json.loads(printed("schema", kind))
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    bundled = list((ROOT / folder).glob("*.yaml"))
    assert bundled
    for path in bundled:
        validator.validate(json.loads(json.dumps(yaml.safe_load(path.read_text("utf-8")))))
    assert not validator.is_valid({"bets": {"a": {"wins": 1}}})


@pytest.mark.skipif(sys.platform == "win32", reason="there is no pty")
def test_a_long_run_shows_a_progress_bar():
    ours, theirs = os.openpty()
    command = [*COMMAND, "run", "sicbo", "--rounds", "1e13", "--workers", "1"]
    with subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        seen = b""
        while b"%" not in seen:
            seen += os.read(ours, 1000)
        process.kill()
    os.close(ours)
    assert b"10,000,000,000,000 rounds" in seen


def test_files_are_written_though_both_pipes_are_closed(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "exact", "craps3d5", "--out", "tables", "--html", "page.html"]
    done = subprocess.run(command, stdout=writing, stderr=writing, cwd=tmp_path, timeout=60)
    os.close(writing)
    assert (done.returncode, sorted(os.listdir(tmp_path))) == (141, ["page.html", "tables"])

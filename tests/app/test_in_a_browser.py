"""The page as a player uses it, in Chromium. Its figures are held against the command's."""

import json
import random
import re

import psutil
import pytest

from browsing import DONE, LAPTOP, PHONE, find_chromium
from processes import until

pytestmark = pytest.mark.skipif(not find_chromium(), reason="Chromium is not on the PATH")

QUICK = "bankroll=200&rounds=40&sessions=500&seed=1"
PASS = f"game=craps&bet.pass=10&bet.pass_odds=2x&{QUICK}"
ENDLESS = "game=craps&bet.pass=10&bankroll=500&hours=4&seed=1&sessions=90M"
HIGH = "name: Café\ndice: d6\nchip: 1\nbets:\n  high:\n    win: total > 4\n    pays: 1 to 1\n"

# Notes the status and the opening sentences each time that either changes.
RECORD = """() => {
    const results = document.querySelector(".results");
    window.seen = [];
    new MutationObserver(() => seen.push({
        status: results.dataset.status,
        opening: results.querySelector(".opening").textContent,
    })).observe(results, {subtree: true, childList: true, attributes: true, characterData: true});
}"""

PASTE = """(editor, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const options = {clipboardData, bubbles: true, cancelable: true};
    editor.dispatchEvent(new ClipboardEvent("paste", options));
}"""


def check_tip(tab, title, pattern):
    """Point near the end of a chart, once it is drawn, and check the words that come up."""
    chart = tab.page.get_by_role("img", name=title, exact=True)

    def is_shown():
        size = chart.bounding_box()
        for from_edge in (26, 24):
            chart.hover(position={"x": size["width"] - from_edge, "y": size["height"] / 2})
        return re.fullmatch(pattern, "".join(chart.locator(".tip").all_inner_texts()), re.DOTALL)

    until(is_shown)


def workers_of(tab):
    children = psutil.Process(tab.app.process.pid).children()
    return [worker for child in children for worker in child.children()]


class TestSettingUpTheTable:
    @pytest.mark.slow
    def test_it_opens_on_an_answer_and_each_game_on_its_own_player(self, tab):
        tab.go("")
        tab.answered("study craps --bet pass=10 --bet pass_odds=2x --bankroll 500 --hours 4")
        tab.choose("Game", "Sic Bo")
        tab.answered("sicbo --bet small=10 --bet total_9=5 --bankroll 500")
        assert tab.spot("small").inner_text().split("\n") == ["small", "1 to 1", "edge 2.78%", "10"]
        assert all(each.startswith((tab.app.address, "data:", "blob:")) for each in tab.requests)

    def test_clicks_put_down_only_stakes_that_the_house_takes(self, tab):
        tab.go(f"game=craps&play=chips&{QUICK}")
        assert tab.text(".prompt") == "Click a bet, to put a chip on it."
        tab.spot("pass_odds").click()
        tab.answered("--bet pass=5 --bet pass_odds=1x")
        tab.click("+ inside")
        tab.answered("place_5=5 --bet place_6=6 --bet place_8=6 --bet place_9=5")
        tab.spot("place_6").click()
        tab.spot("pass").click(button="right")
        tab.answered("craps --bet place_5=5")
        tab.click("Take down place_9")
        tab.answered("craps --bet place_5=5 --bet place_6=12 --bet place_8=6 --bankroll")
        assert "7 to 6 edge 1.52%" in tab.text('.spot[data-bet="place_6"]')

        tab.page.locator(".stake", has_text="place_6").locator(".q-select").click()
        tab.page.get_by_role("option", name="18", exact=True).wait_for()
        offered = tab.page.get_by_role("option").all_inner_texts()
        assert {int(each) % 6 for each in offered} == {0}
        tab.click("18", "option")
        tab.answered("place_6=18")

    @pytest.mark.slow
    def test_house_rules_change_the_limits_and_the_page_says_which_stakes_moved(self, tab):
        tab.go(PASS)
        tab.page.get_by_text("House rules: minimum 5, odds 3-4-5").click()
        tab.box("Minimum").fill("15")
        tab.box("Odds").fill("1")
        command = tab.answered("--set minimum=15 --set odds=1 --bet pass=15 --bet pass_odds=max")
        assert "pass is 15 (not 10) and pass_odds is max (not 2x)" in tab.text(".betting .notice")
        tab.check_against(command)
        tab.box("Minimum").fill("lots")
        assert "lots" in tab.text(".refusal")
        tab.page.locator(".game summary").click()

    @pytest.mark.slow
    def test_a_named_strategy_can_be_edited_and_a_mistake_is_marked_at_its_line(self, tab):
        tab.go(PASS)
        tab.click("Named")
        tab.choose("Strategy", "Pass with 3-4-5x odds")
        tab.answered("--strategy pass_345_odds")
        tab.click("As text")
        tab.answered("--strategy my_strategy.yaml")
        assert "pass_odds: max" in tab.text(".text-mode .cm-content")

        tab.write("Strategy", "bets:\n  pass: 10\n  feild: 5\nname: Mine\n")
        assert tab.text(".refusal").startswith("my_strategy.yaml, line 3:")
        assert re.fullmatch(r'feild: 5.*Did you mean "field"\?', tab.text(".cm-line.mistake"))
        assert not tab.page.locator(".opening").is_visible()
        tab.write("Strategy", "bets:\n  pass: 10\n  field: 5\nname: Mine\n")
        command = tab.answered()
        assert tab.page.locator(".mistake").count() == 0
        tab.save("Save my_strategy.yaml")
        tab.check_against(command)

    @pytest.mark.slow
    def test_a_game_is_opened_from_a_file_as_windows_saves_it(self, tab):
        tab.go(PASS)
        tab.answered()
        tab.upload(".game", "high.yaml", HIGH.replace("\n", "\r\n").encode("utf-16"))
        tab.spot("high").click()
        tab.answered("study high.yaml --bet high=5")
        assert tab.text(".spot .edge") == "edge 33.33%"
        assert tab.page.title() == "Café: simcasino"

    @pytest.mark.slow
    def test_the_keyboard_alone_sets_the_bets_and_every_slider(self, tab):
        tab.go("game=sicbo&bet.small=10&bankroll=200&hours=1&sessions=500&seed=1")
        tab.answered()
        keys, reached = tab.page.keyboard, []
        tab.spot("small").focus()
        for key in ("Delete", "ArrowRight", "Enter"):
            keys.press(key)
        tab.answered("sicbo --bet big=5 --bankroll")
        tab.page.get_by_role("button", name="Save strategy").focus()
        for _ in range(10):
            keys.press("Tab")
            slider = tab.page.evaluate("document.activeElement.closest('[role=slider]')?.ariaLabel")
            if slider:
                reached.append(slider)
                keys.press("ArrowRight")
        assert reached == ["Bankroll", "Hours", "Days", "Win goal", "Stop loss"]
        for key in ("Tab", "Enter"):  # which opens the other terms
            keys.press(key)
        tab.box("Rebuys").fill("1")
        tab.check_against(
            tab.answered("--days 2 --hours 2 --win-goal 10 --stop-loss 10 --rebuys 1")
        )


class TestTheAnswer:
    def test_sentences_come_first_and_then_charts_with_values_under_the_pointer(self, tab):
        tab.go(PASS)
        command = tab.answered()
        tab.check_against(command)
        parts = tab.page.locator(".shown").locator(".opening, .chart-box h3")
        assert parts.all_inner_texts()[1:] == ["Bankroll fan", "Final bankrolls", "Survival"]

        [found] = json.loads(tab.run(command, "--json").stdout)["strategies"]
        last = found["timeline"][-1]
        median, survival = last["p50"]["estimate"], last["survival"]["exact"]
        check_tip(tab, "Bankroll fan", f"After round 40\nMedian: {median:g}\n.*")
        check_tip(tab, "Survival", f"Round 40: {survival:.2%} not ruined")
        check_tip(tab, "Final bankrolls", r"\d+( to \d+)?: [\d.]+%")
        assert f"Ruin{found['ruin']['exact']:.2%}exact" in tab.text(".key-figures")

    @pytest.mark.slow
    def test_exact_values_come_before_the_simulation_and_the_old_answer_is_marked_stale(self, tab):
        tab.go("game=craps&bet.pass=10&bet.pass_odds=2x&bankroll=300&hours=4&seed=2")
        tab.answered()
        tab.page.evaluate(RECORD)
        tab.box("Bankroll").fill("500")
        tab.answered("--bankroll 500")
        seen = tab.page.evaluate("seen")
        assert list(dict.fromkeys(each["status"] for each in seen)) == [
            "stale",
            "first-look",
            "done",
        ]
        for each in seen:
            is_new = "Starting with 500, you run short of money for a bet in 12%" in each["opening"]
            assert is_new == (each["status"] != "stale")

    @pytest.mark.slow
    def test_long_work_shows_its_progress_and_a_change_cancels_it(self, tab):
        tab.go(ENDLESS)
        tab.page.get_by_text(re.compile("^[1-9][0-9,]* of 90,000,000 sessions")).wait_for()
        tab.click("Stop")
        tab.click("Carry on")
        tab.page.get_by_text("of 90,000,000 sessions").wait_for()
        tab.click("Design", "tab")
        assert tab.answered() == "simcasino exact craps"


def test_four_pinned_strategies_share_a_table_and_charts(tab):
    tab.go("game=sicbo&bet.small=10&" + QUICK)
    for number, bet in enumerate(("big", "odd", "even", "any_triple"), 1):
        tab.click("Pin")
        tab.page.locator(".pin").nth(number - 1).wait_for()
        tab.spot(bet).click()
        tab.spot(bet).locator(".chip").wait_for()
    tab.click("Pin")
    tab.close_message("Up to 4 can be compared")

    command = tab.answered("pin_4")
    for number in range(1, 5):
        tab.save(f"Save pin_{number}.yaml")
    tab.check_against(command)
    found = json.loads(tab.run(command, "--json").stdout)["strategies"]
    [table] = tab.page.locator(".figures table").all()
    nets = table.get_by_role("row", name=re.compile("^Net")).get_by_role("cell").all_inner_texts()
    assert nets == ["Net", *(f"{each['net']['exact']:.2f}" for each in found)]
    check_tip(tab, "Survival", "A, round 40.*\nB, .*\nC, .*\nD, .*")
    tab.click("Unpin small 10")
    tab.page.locator(DONE, has_not_text="pin_4.yaml").wait_for()


@pytest.mark.parametrize(
    ("button", "which"),
    [("The worst", "worst"), pytest.param("The best", "best", marks=pytest.mark.slow)],
)
def test_a_session_is_watched_round_by_round(tab, button, which):
    tab.go(PASS, view="watch")
    tab.answered("--trace median")
    tab.click(button)
    ledger = json.loads(tab.run(tab.answered(which), "--json").stdout)["trace"]["ledger"]
    for each in ledger[:4]:
        tab.page.get_by_text(f"Round {each['round']} of {len(ledger)}").wait_for()
        pips = [die.locator(".pip").count() for die in tab.page.locator(".die").all()]
        assert pips == each["roll"]
        assert tab.text(".scene-money").startswith(f"Bankroll{each['bankroll']} Rack{each['rack']}")
        assert tab.text(".scene-chips").startswith("10pass")
        tab.click("Next round")


class TestAsking:
    def test_how_much_to_bring(self, tab):
        tab.go("game=sicbo&bet.small=100&bet.triple_6=1&hours=1&bankroll=550&sessions=500&seed=1")
        tab.click("How much?", "tab")
        tab.check_against(tab.answered("--risk 5%"))
        assert tab.text(".opening").startswith("Bring 1,679, for a risk of at most 5%")
        tab.click("Bring that")
        assert "--risk" not in tab.answered("--bankroll 1679")

    @pytest.mark.slow
    def test_the_best_way_to_the_goal(self, tab):
        tab.go("game=roulette&bet.red=10&bankroll=20&hours=1&sessions=500&seed=1&view=best")
        tab.click("Aim to double it")
        tab.check_against(tab.answered("best roulette --bet red --bankroll 20 --win-goal 20"))
        assert "turning 20 into 40 is 48.65%" in tab.text(".opening")  # one bet of all: 18/37
        assert "red" in tab.save("Save the plan").read_text()


class TestDesigningAndChecking:
    def test_an_edit_shows_the_edges_that_it_changes(self, tab):
        tab.go("view=design&file=high.yaml", game_text=HIGH)
        tab.answered("exact high.yaml")
        tab.write("Game", HIGH.replace("total", "totl"))
        assert tab.text(".cm-line.mistake").startswith("win: totl > 4")
        assert tab.page.locator(".layout").get_attribute("data-current") == "false"
        tab.write("Game", HIGH.replace("1 to 1", "3 to 2"))
        cells = tab.page.locator(".changes td")
        cells.first.wait_for()
        assert cells.all_inner_texts() == ["high", "3 to 2", "33.33%", "16.67%"]
        tab.save("Save the game")
        tab.check_against(tab.answered())

    @pytest.mark.slow
    def test_a_log_is_audited_and_a_refusal_offers_buttons(self, tab):
        roll = random.Random(1).randint
        rows = (f"{roll(1, 20)},{roll(1, 4)}\n" for _ in range(100))
        log = "attack,damage\n" + "".join(rows)
        (tab.folder / "rolls (2).csv").write_text(log)
        tab.go("view=check&game=sicbo&dice=d20")
        tab.page.get_by_text("Drop a log here").wait_for()
        tab.upload(".drop", "rolls (2).csv", log.encode())
        tab.click("Columns: attack")
        tab.check_against(tab.answered("audit d20 'rolls (2).csv' --columns attack"))
        tab.upload(
            ".drop", "shares.csv", b"face,share\n" + b"".join(b"%d,5%%\n" % n for n in range(1, 21))
        )
        tab.click("Read it with no options")
        tab.page.locator(".refusal", has_text="“Rolls in all: 600”").wait_for()
        assert tab.page.locator(".remedies button").count() == 0  # since 600 is only an example

    @pytest.mark.slow
    def test_a_vendors_log_is_verified(self, tab):
        log = "round,d1,d2,d3,bet,stake,payout\n1,2,3,4,small,10,20\n2,2,2,2,small,10,20\n"
        (tab.folder / "vendor.csv").write_text(log)
        tab.go("view=check&game=sicbo")
        tab.click("Does it pay by the rules?")
        tab.upload(".drop", "vendor.csv", log.encode())
        tab.check_against(tab.answered("verify sicbo vendor.csv"))
        assert tab.text(".opening").startswith("FAIL")  # a triple loses on small


class TestKeepingIt:
    @pytest.mark.slow
    def test_the_address_holds_the_scenario_through_back_and_reload(self, tab):
        tab.go(PASS)
        first = tab.answered()
        tab.spot("field").click()
        second, opening = tab.answered("field=5"), tab.text(".opening")
        tab.box("Win goal").press_sequentially("150")
        tab.answered("--win-goal 150")
        tab.page.go_back()  # the three keys are one step
        assert tab.answered("--rounds 40 --seed") == second
        assert tab.box("Win goal").input_value() == ""
        tab.page.reload()
        assert (tab.answered(), tab.text(".opening")) == (second, opening)
        tab.page.go_back()
        assert tab.answered("2x --bankroll") == first

    def test_the_saved_strategy_and_report_are_the_commands(self, tab):
        tab.go("game=chuck_a_luck&bet.field=5&system=paroli&" + QUICK)
        command = tab.answered("--system paroli")
        saved = tab.save("Save the report").read_text()
        assert tab.run(command, "--html", "by_command.html").returncode == 0
        assert saved == (tab.folder / "by_command.html").read_text()
        name = tab.save("Save strategy").name
        again = tab.run(f"simcasino study chuck_a_luck --strategy {name} --sessions 500 --seed 1")
        assert tab.text(".opening") in " ".join(again.stdout.split())


@pytest.mark.slow
def test_no_view_is_wider_than_a_phone(tab):
    tab.page.set_viewport_size(PHONE)
    try:
        tab.go(PASS + "&pin=bet.pass%3D10&pin=bet.field%3D10&win_goal=20&unit=5")
        for name, word in [
            ("Compare", "pin_2"),
            ("Watch", "--trace"),
            ("How much?", "--risk"),
            ("Best way", "simcasino best"),
            ("Design", "simcasino exact"),
            ("Answer", "--bet pass=10"),
        ]:
            tab.page.get_by_role("tab", name=name).press("Enter")
            tab.answered(word)
            assert tab.page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], name
    finally:
        tab.page.set_viewport_size(LAPTOP)


class TestWhatMayGoWrong:
    @pytest.mark.slow
    def test_users_text_stays_text(self, tab):
        mark = "<img src=x onerror=alert(1)>${alert(2)}`</script>"
        game = {
            "name": mark,
            "description": mark,
            "dice": [{"faces": [mark, "b"]}],
            "bets": {"it": {"win": "d1 == b", "pays": 1, "description": mark}},
        }
        pins = [{"name": f"<i>{n}</i>", "bets": {"it": n}} for n in (1, 2)]
        tab.go("view=design&bet.it=1&" + QUICK, game_text=json.dumps(game))
        tab.answered()
        assert mark in tab.text(".details")
        tab.click("As text")
        for number, pin in enumerate(pins, 1):
            tab.write("Strategy", json.dumps(pin))
            tab.click("Watch", "tab")
            tab.answered("--trace")
            tab.click("Pin")
            tab.page.locator(".pin").nth(number - 1).wait_for()
        tab.answered("pin_2")
        check_tip(tab, "Survival", "<i>1</i>, round 40.*")
        tab.box("Bankroll").fill(mark)
        assert "<img src=x" in tab.text(".refusal")
        assert tab.page.locator("img, .tip i, .opening i, .figures i").count() == 0
        assert tab.page.title() == f"{mark}: simcasino"

    @pytest.mark.parametrize(
        ("parts", "refusal"),
        [
            ({"game_text": "extends: secret.yaml"}, "can extend only a bundled game"),
            ({"game": "secret.yaml"}, 'no bundled game "secret.yaml"'),
            ({"strategy": "secret.yaml"}, 'no strategy "secret.yaml"'),
            ({"bet.pass": 10, "bankroll": "1e30"}, "“Bankroll”: "),
        ],
    )
    @pytest.mark.slow
    def test_an_address_cannot_name_a_file_or_pass_a_limit(self, tab, parts, refusal):
        tab.go("seed=1", **parts)
        tab.page.locator(".refusal", has_text=refusal).wait_for()
        assert "hush" not in tab.text("body")

    @pytest.mark.slow
    def test_a_killed_worker_gives_a_message_and_nothing_is_lost(self, tab):
        tab.go(ENDLESS)
        tab.box("Stop loss").fill("123")
        tab.page.wait_for_url(re.compile("stop_loss=123"))
        tab.page.get_by_text("of 90,000,000 sessions").wait_for()
        for worker in until(lambda: workers_of(tab)):
            worker.kill()
        assert "The worker was killed" in tab.text(".refusal")
        assert tab.box("Stop loss").input_value() == "123"
        tab.click("Try again")
        tab.page.get_by_text("of 90,000,000 sessions").wait_for()
        tab.click("Stop")

    @pytest.mark.slow
    def test_a_file_or_a_paste_that_is_too_large_is_refused_and_the_table_stays(self, tab):
        tab.go(PASS)
        command = tab.answered()
        tab.upload(".game", "vast.yaml", b"#" * 2_000_001)
        tab.close_message("up to 2,000,000 bytes")
        assert tab.answered() == command
        tab.click("As text")
        tab.answered("my_strategy.yaml")
        tab.page.locator(".text-mode .cm-content").evaluate(PASTE, "#" * 1_200_000)
        tab.close_message("Up to 200,000 characters can be pasted")
        assert "#" not in tab.text(".text-mode .cm-content")

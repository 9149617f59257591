"""The live page: from a key on the bankroll's slider to the new answer on the screen."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from statistics import median
from typing import TYPE_CHECKING

from benchmarks.measure import Row, command, least
from browsing import DONE, LAPTOP, chromium, running_app

if TYPE_CHECKING:
    from playwright.sync_api import Browser

SECONDS = 0.5
_CHANGES = 8  # for each repeat

# The clock stops once the frame that has the new answer has been drawn.
_TIME_THE_NEXT_KEY = """() => {
    const results = document.querySelector(".results");
    const opening = results.querySelector(".opening");
    const before = opening.textContent;
    window.seconds = new Promise(resolve => addEventListener("keydown", () => {
        const start = performance.now();
        const observer = new MutationObserver(() => {
            if (opening.textContent == before || results.dataset.status == "stale") return;
            observer.disconnect();
            const stop = () => resolve((performance.now() - start) / 1000);
            requestAnimationFrame(() => setTimeout(stop));
        });
        observer.observe(results, {subtree: true, childList: true, attributes: true});
    }, {once: true, capture: true}));
}"""

_PASS = "bet.pass=10&bet.pass_odds=2x", "--bet pass=10 --bet pass_odds=2x"
_CASES = (  # each with its address, its options, whether it is left to finish, and any target
    ("pass with odds", *_PASS, True, SECONDS),
    ("the same, while the last is simulated", *_PASS, False, SECONDS),
    ("Iron Cross", "strategy=iron_cross", "--strategy iron_cross", True, None),
    ("Triple Lux", "strategy=triple_lux", "--strategy triple_lux", True, None),
)


def page(repeats: int) -> Iterator[Row]:
    """Yield the waits for each strategy, beside its whole command.

    The target is for the slowest of the changes, each by its best turn. The longest wait of all
    is given too.
    """
    with running_app() as app, chromium() as browser:
        for work, bets, options, is_left_to_finish, target in _CASES:
            address = f"{app.address}#game=craps&{bets}&bankroll=300&hours=4"
            turns = [_waits(browser, address, is_left_to_finish) for _ in range(repeats)]
            slowest = max(map(min, zip(*turns, strict=True)))
            usual, longest = median(chain(*turns)), max(chain(*turns))
            line = f"study craps {options} --bankroll 500 --hours 4 --seed 1"
            [whole] = least(repeats, partial(command, line))
            yield Row(
                f"the page, {work}",
                f"median {usual:.2f} s, slowest change {slowest:.2f}, longest wait {longest:.2f}",
                f"the command {whole.seconds:.2f} s",
                f"{usual / whole.seconds:.2f}",
                f"under {target} s" if target else "",
                target is None or slowest < target,
            )


def _waits(browser: "Browser", address: str, is_left_to_finish: bool) -> list[float]:
    """Return the seconds that each step of the slider takes, in a new tab."""
    waits = []
    with browser.new_page(viewport=LAPTOP) as tab:
        tab.goto(address)
        tab.wait_for_selector(DONE)
        tab.get_by_role("slider", name="Bankroll").focus()
        for _ in range(_CHANGES):
            tab.evaluate(_TIME_THE_NEXT_KEY)
            tab.keyboard.press("ArrowRight")
            waits.append(tab.evaluate("window.seconds"))
            if is_left_to_finish:
                tab.wait_for_selector(DONE)
    return waits

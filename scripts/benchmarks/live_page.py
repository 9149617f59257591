"""The live page: from a key on the bankroll's slider to the new answer on the screen."""

from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.measure import Row, command, least
from browsing import DONE, LAPTOP, chromium, running_app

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
    """Yield the median and the longest wait for each strategy, beside its whole command."""
    with running_app() as app, chromium() as browser:
        for work, bets, options, is_left_to_finish, target in _CASES:
            waits: list[float] = []
            for seed in range(repeats):
                tab = browser.new_page(viewport=LAPTOP)
                tab.goto(f"{app.address}#game=craps&{bets}&bankroll=300&hours=4&seed={seed}")
                tab.wait_for_selector(DONE)
                tab.get_by_role("slider", name="Bankroll").focus()
                for _ in range(_CHANGES):
                    tab.evaluate(_TIME_THE_NEXT_KEY)
                    tab.keyboard.press("ArrowRight")
                    waits.append(tab.evaluate("window.seconds"))
                    if is_left_to_finish:
                        tab.wait_for_selector(DONE)
                tab.close()
            line = f"study craps {options} --bankroll 500 --hours 4 --seed 1"
            [whole] = least(repeats, partial(command, line))
            yield Row(
                f"the page, {work}",
                f"{median(waits):.2f} s, at worst {max(waits):.2f}",
                f"the command {whole.seconds:.2f} s",
                f"{median(waits) / whole.seconds:.2f}",
                f"under {target} s" if target else "",
                target is None or max(waits) < target,
            )

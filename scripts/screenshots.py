"""Takes the README's picture of the page, or with a folder, every view at two widths.

Run, with the `test` extra and Chromium: python scripts/screenshots.py [FOLDER]
"""

import sys
from pathlib import Path

from browsing import DONE, LAPTOP, PHONE, chromium, running_app
from simcasino._app.scenario import VIEWS

README_PICTURE = Path(__file__).parents[1] / "docs" / "images" / "page.png"

_SCENARIO = (
    "game=craps&bet.pass=10&bet.pass_odds=2x&bet.place_6=12&bankroll=500&hours=4&seed=1"
    "&pin=bet.pass%3D10&pin=strategy%3Diron_cross"
)
_MORE = {"best": "&win_goal=100&unit=5"}
_LOG = b"d1,d2\n" + b"3,4\n6,1\n2,2\n5,3\n1,6\n4,5\n" * 10
_DRAWING_MILLISECONDS = 500


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else None
    sizes = {"laptop": LAPTOP, "phone": PHONE} if folder else {"laptop": LAPTOP}
    with running_app() as app, chromium() as browser:
        for device, size in sizes.items():
            for view in VIEWS if folder else ["answer"]:
                page = browser.new_page(viewport=size)
                page.goto(f"{app.address}#{_SCENARIO}&view={view}{_MORE.get(view, '')}")
                if view == "check":
                    page.wait_for_selector(".prompt")
                    page.locator(".drop input").set_input_files(
                        {"name": "rolls.csv", "mimeType": "text/csv", "buffer": _LOG}
                    )
                page.wait_for_selector(DONE)
                page.wait_for_timeout(_DRAWING_MILLISECONDS)
                target = folder / f"{view}-{device}.png" if folder else README_PICTURE
                page.screenshot(path=target, full_page=folder is not None)
                page.close()
                print(f"Wrote {target}")


if __name__ == "__main__":
    main()

"""One server, one browser and one tab, which the tests of the page share."""

import shlex
from urllib.parse import urlencode

import pytest

from browsing import DONE, LAPTOP, chromium, running_app
from support import cli

_PATIENCE = 60_000  # milliseconds


class Tab:
    """A page of the browser. `faults` has what went wrong in it, and `requests` what it fetched."""

    def __init__(self, page, app, folder):
        self.page, self.app, self.folder = page, app, folder
        self.faults, self.requests = [], []
        page.on("pageerror", self.faults.append)
        page.on("console", self._note)
        page.on("request", lambda request: self.requests.append(request.url))
        page.set_default_timeout(_PATIENCE)

    def _note(self, message):
        if message.type in ("error", "warning"):
            self.faults.append(message.text)

    def go(self, address, **more):
        """Go to a scenario by its address, which keeps the page and its warm worker."""
        if self.page.url.startswith(self.app.address):  # so that no earlier answer can be mistaken
            self.page.evaluate("location.hash = 'game=between_tests'")
            self.page.wait_for_function("document.title == 'simcasino'")
        self.page.goto(f"{self.app.address}#{address}&{urlencode(more)}")

    def answered(self, *words):
        """Wait for the whole answer whose command has all these words, and return the command."""
        command = self.page.locator(f"{DONE} .keep code")
        for word in words:
            command = command.filter(has_text=word)
        return command.inner_text()

    def text(self, selector):
        return " ".join(self.page.locator(selector).text_content().split())

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def close_message(self, text):
        message = self.page.locator(".q-notification", has_text=text)
        message.get_by_role("button", name="Close").click()
        message.wait_for(state="detached")

    def box(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def choose(self, label, option):
        self.page.locator(".q-select", has=self.page.get_by_label(label, exact=True)).click()
        self.click(option, "option")
        self.page.get_by_role("listbox").wait_for(state="detached")

    def spot(self, bet):
        return self.page.locator(f'.spot[data-bet="{bet}"]')

    def write(self, editor, text):
        self.page.get_by_role("group", name=editor, exact=True).get_by_role("textbox").fill(text)

    def upload(self, where, name, data):
        file = {"name": name, "mimeType": "text/plain", "buffer": data}
        self.page.locator(f"{where} input[type=file]").set_input_files(file)

    def save(self, button):
        """Click a button that saves a file, and return where that is."""
        with self.page.expect_download() as download:
            self.click(button)
        path = self.folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def run(self, command, *more):
        """Run a command that the page shows, beside the files that it has saved."""
        return cli(*shlex.split(command)[1:], *more, cwd=self.folder, env={"COLUMNS": "400"})

    def check_against(self, command):
        """Check that each sentence of the opening, and each row of figures, is the command's."""
        printed = " ".join(self.run(command).stdout.split())
        sentences = self.page.locator(".opening p:not(.note)").all_text_contents()
        rows = self.page.locator(".details tbody tr").evaluate_all(
            "rows => rows.map(row => [...row.cells].map(cell => cell.textContent).join(' '))"
        )
        assert sentences
        assert rows
        shown = [" ".join(each.split()) for each in (*sentences, *rows)]
        assert [each for each in shown if each not in printed] == []


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The server, beside a game that no page may read. It must print no error."""
    folder = tmp_path_factory.mktemp("app")
    for name in ("secret.yaml", "craps"):
        (folder / name).write_text(
            "name: Top secret\ndice: d6\nbets: {hush: {win: total > 3, pays: 1}}"
        )
    errors = folder / "errors.txt"
    with errors.open("w") as stream, running_app(folder, stream) as running:
        yield running
    assert errors.read_text() == "Ctrl-C ends it.\n"


@pytest.fixture(scope="module")
def _page():
    """Playwright has an event loop while it runs, so it must not outlast the module."""
    with chromium() as browser:
        yield browser.new_page(viewport=LAPTOP)


@pytest.fixture(scope="module")
def _tab(_page, app):
    return Tab(_page, app, None)


@pytest.fixture
def tab(_tab, tmp_path):
    _tab.folder, _tab.faults[:] = tmp_path, []
    yield _tab
    assert _tab.faults == []

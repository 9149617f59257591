"""The command itself: its address, whom it answers, and how it ends."""

import http.client
import os
import re
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import psutil
import pytest

from browsing import running_app
from processes import gone, until
from simcasino._cli import app as command
from support import cli

WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2ltY2FzaW5vIHRlc3RzIQ==",
}
SOCKET_PATH = "/_nicegui_ws/socket.io/?EIO=4&transport=websocket"


def ask(app, path="/", method="GET", **headers):
    address = urlsplit(app.address)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    filled = {name: value.format(port=address.port) for name, value in headers.items()}
    connection.request(method, path, headers=filled)
    return connection.getresponse()


def test_it_prints_its_address_alone_and_listens_only_there(app):
    [port] = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", app.address).groups()
    sockets = psutil.Process(app.process.pid).net_connections()
    assert [each.laddr for each in sockets if each.status == "LISTEN"] == [("127.0.0.1", int(port))]


@pytest.mark.parametrize(
    ("headers", "is_answered"),
    [
        ({}, True),
        ({"Host": "localhost:{port}", "Origin": "http://localhost:{port}"}, True),
        ({"Sec-Fetch-Site": "none"}, True),
        ({"Host": "casino.example:{port}"}, False),
        ({"Host": "casino.example:{port}", "Origin": "http://casino.example:{port}"}, False),
        ({"Host": "127.0.0.1:{port}.casino.example"}, False),
        ({"Origin": "http://casino.example"}, False),
        ({"Origin": "http://127.0.0.1:1"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
    ],
)
def test_it_answers_only_its_own_page(app, headers, is_answered):
    statuses = (
        ask(app, "/favicon.ico", **headers).status,
        ask(app, SOCKET_PATH, **WEBSOCKET, **headers).status,
    )
    assert statuses == ((200, 101) if is_answered else (403, 403))


def test_its_page_cannot_be_framed_or_fetch_from_elsewhere(app):
    policy = ask(app).getheader("Content-Security-Policy")
    assert "frame-ancestors 'none'" in policy
    assert policy.startswith("default-src 'self'")
    assert "http" not in policy


def test_a_vast_upload_is_refused_before_it_is_read(app):
    assert ask(app, method="POST", **{"Content-Length": "300000000"}).status == 413


@pytest.mark.slow
def test_ctrl_c_ends_every_process_quietly_and_leaves_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with running_app(errors=subprocess.PIPE) as app:
        assert ask(app).status == 200
        helpers = psutil.Process(app.process.pid).children(recursive=True)
        os.killpg(app.process.pid, signal.SIGINT)
        assert app.process.communicate(timeout=60) == ("", "Ctrl-C ends it.\n")
    assert app.process.returncode == 130
    assert helpers
    until(lambda: all(map(gone, helpers)))
    assert list(tmp_path.iterdir()) == []


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("app", "--no-browser", "--port", taken.getsockname()[1])
    assert done.returncode == 2
    assert re.match(r"error: --port: cannot listen on \d+: address already in use", done.stderr)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    done = cli("app")
    assert (done.returncode, done.stdout) == (2, "")
    assert 'pip install ".[app]"' in done.stderr

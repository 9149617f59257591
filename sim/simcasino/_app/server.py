"""Serving the page on loopback, until Ctrl-C."""

import socket
import tempfile
from collections.abc import Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from simcasino._app import jobs, worker
from simcasino._app.guard import HOST, OwnPageOnly
from simcasino._app.library import Library
from simcasino._app.page.page import open_page
from simcasino._errors import Argument, InputError

USUAL_PORT = 8216  # so that a bookmark works on another day

_RECONNECT_SECONDS = 10.0  # after which a closed page's worker is ended


def serve(port: int | None, library: Library, on_listening: Callable[[str], None]) -> None:
    """Serve the page, at the usual port if that is free and no other is given."""
    with _listening(port) as listener, tempfile.TemporaryDirectory(prefix="simcasino-") as folder:
        port = listener.getsockname()[1]
        worker.warm_up(jobs.PRELOADED)

        @ui.page("/")
        async def page() -> None:
            await open_page(library, Path(folder))

        site = FastAPI(openapi_url=None)
        ui.run_with(
            site,
            title="simcasino",
            favicon="🎲",
            language="en-GB",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=_RECONNECT_SECONDS,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        config = uvicorn.Config(
            OwnPageOnly(site, port), log_config=None, access_log=False, timeout_graceful_shutdown=1
        )
        app.on_startup(lambda: on_listening(f"http://{HOST}:{port}/"))
        uvicorn.Server(config).run([listener])


def _listening(port: int | None) -> socket.socket:
    """Return a socket that listens on loopback."""
    try:
        return socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        reason = (error.strerror or "").partition(" (")[0].lower()
        cause = f"cannot listen on {port}: {reason}. Choose another, or 0 for any that is free."
        raise InputError(cause, Argument("port")) from None

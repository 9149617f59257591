"""Who may use the server: its own page, and a person who types its address.

Loopback alone is not enough, since any site that the user has open can make their browser send
requests here, even under that site's own name once it has been pointed at 127.0.0.1.
"""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from simcasino import _limits

HOST = "127.0.0.1"

_FORM_BYTES = 10_000  # that a browser puts around a file
_DEFAULT_PORT = 80  # which a browser leaves out of a name
_HEADERS = {
    # Vue compiles its templates in the browser, and so needs `eval`. Nothing comes from elsewhere.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
}


class OwnPageOnly:
    """An ASGI application that passes on to another only what comes from its own page."""

    def __init__(self, inner: ASGIApp, port: int) -> None:
        self._inner = inner
        ending = "" if port == _DEFAULT_PORT else f":{port}"
        self._names = (HOST + ending, "localhost" + ending)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        if refusal is None:
            await self._inner(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await refusal(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        name = headers.get("host", "")
        is_own_origin = headers.get("origin") in (None, f"http://{name}")
        is_own_site = headers.get("sec-fetch-site") in (None, "same-origin", "none")
        if not (name in self._names and is_own_origin and is_own_site):
            said = "simcasino answers only its own page. Paste its address into the address bar."
            return PlainTextResponse(said, status_code=403)
        size = int(headers.get("content-length", 0))
        if size > _limits.PAGE_LOG_BYTES + _FORM_BYTES or "transfer-encoding" in headers:
            return PlainTextResponse("This file is too large, or its size is not given.", 413)
        return None

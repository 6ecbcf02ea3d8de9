"""The web server of the live page. Only that page, on this machine, can read it."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from threading import Thread
from typing import Any

from fer_ros.results import Face, Image
from fer_ros.view.state import Latest, describe

FILES = {
    "/": ("page.html", "text/html; charset=utf-8"),
    "/page.css": ("page.css", "text/css; charset=utf-8"),
    "/page.js": ("page.js", "text/javascript; charset=utf-8"),
}
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
"""A website that points its own name at this machine still sends that name as the `Host`. The
port is free, since an SSH tunnel may change it."""


class LiveView:
    """Serves the page on loopback inside a `with` block. Port 0 picks a free one."""

    def __init__(self, port: int) -> None:
        self._watched = Latest(False)
        self._picture: Latest[Image | None] = Latest(None)
        self._people: Latest[tuple[tuple[Face, ...], Mapping[str, Image]]] = Latest(((), {}))
        self._server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, self._state))
        self.url = f"http://127.0.0.1:{self._server.server_port}/"

    def __enter__(self) -> "LiveView":
        Thread(target=self._server.serve_forever, args=(0.2,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def watched(self) -> bool:
        """Whether the page is on someone's screen, so that pictures are worth drawing."""
        return self._watched.get()

    def show_picture(self, image: Image) -> None:
        """Show an annotated BGR image. It is encoded only if a browser asks for it."""
        self._picture.set(image)

    def show_people(self, faces: Iterable[Face], avatars: Mapping[str, Image]) -> None:
        """Show everyone in view, with their avatars by `face_id`."""
        self._people.set((tuple(faces), dict(avatars)))

    def _state(self) -> bytes:
        self._watched.set(True)
        return json.dumps(describe(self._picture.get(), *self._people.get())).encode()


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def __init__(self, state: Callable[[], bytes], *connection: Any) -> None:
        self._state = state
        with suppress(ConnectionError):  # A tab may close in the middle of a reply.
            super().__init__(*connection)

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not LOOPBACK.fullmatch(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, "Open this page as localhost or 127.0.0.1")
        elif path in FILES:
            name, kind = FILES[path]
            self._reply(files("fer_ros.view").joinpath(name).read_bytes(), kind)
        elif path != "/state":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif self.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            self.send_error(HTTPStatus.FORBIDDEN, "Other websites may not read this")
        else:
            self._reply(self._state(), "application/json")

    def log_message(self, *_: Any) -> None:
        """Keep the page's requests, many a second, out of the terminal."""

    def _reply(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        for name, value in {**HEADERS, "Content-Type": kind, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

"""Keeps other users of this computer, and the web sites open in its browser, away from the page."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info


@dataclass(frozen=True)
class Guard:
    """Every path starts with the token, which the application then sees as its root."""

    application: WSGIApplication
    token: str

    def __call__(self, request: WSGIEnvironment, respond: StartResponse) -> Iterable[bytes]:
        host = request.get("HTTP_HOST")
        is_own_host = host in [f"{name}:{request['SERVER_PORT']}" for name in ("127.0.0.1", "localhost")]
        is_own_origin = request.get("HTTP_ORIGIN", f"http://{host}") == f"http://{host}"
        has_token = secrets.compare_digest((shift_path_info(request) or "").encode(), self.token.encode())
        if is_own_host and is_own_origin and has_token:
            return self.application(request, respond)
        respond("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8")])
        return ["Open the address that plsreport serve printed.\n请打开 plsreport serve 显示的网址。\n".encode()]

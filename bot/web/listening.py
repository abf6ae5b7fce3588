"""The socket and the HTTP server on it."""

import errno
import os
import socket

import uvicorn
from starlette.types import ASGIApp

from bot.errors import UserError

# Longer than the usual proxy's, which would otherwise send a webhook into a connection as we close it.
KEEP_ALIVE_SECONDS = 75
FINISH_REQUESTS_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    host = host.strip("[]")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise UserError(f"Port {port} is in use. Stop what listens there, or set PORT.") from None
        cause = os.strerror(number) if number > 0 else "no such address"
        raise UserError(f"Cannot listen on {host}, port {port}: {cause}. Check HOST and PORT.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}"


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=FINISH_REQUESTS_SECONDS,
        )
        super().__init__(config)

    def handle_exit(self, sig: int, frame: object) -> None:
        # uvicorn would raise the signal again on its way out, before the jobs have drained.
        self.should_exit = True

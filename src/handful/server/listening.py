"""The socket, and the server on it."""

import logging
import socket
from contextlib import suppress
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI

from handful.errors import HandfulError
from handful.server.guards import Access

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Opened before any model is, so that a taken port is reported at once."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, UnicodeError) as error:
        raise HandfulError(
            f"cannot listen on {host}:{port} ({error}); try another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Or each small answer waits 40 ms.
    return listener


def run(app: FastAPI, listener: socket.socket, access: Access) -> None:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    query = f"?token={quote(access.token, safe='')}" if access.token else ""
    log.info("Open http://%s:%d/%s (Ctrl+C stops the server)", name, port, query)
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", server_header=False)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])

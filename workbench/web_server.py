"""The web server: waitress, which finishes the requests that it has before it stops."""

import os
import socket
import threading
import time
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.management import CommandError

from workbench.core.limits import LIMITS

GRACE_SECONDS = 10


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        cause = (
            os.strerror(error.errno)
            if isinstance(error, OSError) and error.errno and error.errno > 0
            else error
        )
        raise CommandError(
            f"Cannot listen on {host}:{port}: {cause}. Choose another with --host or --port."
        ) from None


def run(application: Any, listener: socket.socket, stopping: threading.Event) -> None:
    from waitress import create_server, wasyncore

    from workbench.spooling import Channel

    sockets: dict[int, Any] = {}
    server: Any = create_server(
        application,
        map=sockets,
        sockets=[listener],
        threads=8,
        connection_limit=900,
        # Above the 16 MB that may wait for a client, so that a download needs no room on the disk.
        outbuf_overflow=2**25,
        max_request_body_size=LIMITS.upload_bytes + 2**20,
        **_behind_proxy(),
    )
    server.channel_class = Channel
    while not stopping.is_set():
        wasyncore.loop(timeout=0.2, map=sockets, count=1)
    # Not `server.close`, which also closes the pipe by which the threads wake this loop.
    wasyncore.dispatcher.close(server)
    deadline = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < deadline and any(map(_is_busy, server.active_channels.values())):
        wasyncore.loop(timeout=0.05, map=sockets, count=1)


def _is_busy(channel: Any) -> bool:
    return bool(channel.request or channel.requests or channel.total_outbufs_len)


def _behind_proxy() -> dict[str, Any]:
    if not settings.PUBLIC_URL:
        return {}
    return {
        "url_scheme": urlsplit(settings.PUBLIC_URL).scheme,
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }

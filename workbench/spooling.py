"""Uploads that waitress cannot take, for their size or for a full disk, get a plain answer."""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error, RequestEntityTooLarge

from workbench.core import outages
from workbench.core.limits import UPLOAD_TOO_LARGE


class _Spool(OverflowableBuffer):
    """Once the disk is full it drops the rest. A client listens only when it has sent everything."""

    is_full = False

    def append(self, data: bytes) -> None:
        if self.is_full:
            return
        try:
            super().append(data)
        except OSError as error:
            if outages.outage_in(error) != outages.DISK_FULL:
                raise
            with suppress(OSError):
                self.close()
            self.buf, self.is_full = None, True


class _Refusal(Error):
    def __init__(self, status: int, message: str, *, as_json: bool) -> None:
        super().__init__(message)
        self.code, self.reason, self._as_json = status, HTTPStatus(status).phrase, as_json

    def to_response(self, ident: str | None = None) -> Any:
        kind = "application/json" if self._as_json else "text/plain; charset=utf-8"
        body = json.dumps({"detail": self.body}) if self._as_json else self.body
        return f"{self.code} {self.reason}", [("Content-Type", kind)], body.encode()


class _Parser(HTTPRequestParser):
    _spool: _Spool | None = None

    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = self._spool = _Spool(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> int:
        taken = super().received(data)
        if self.completed and self._spool is not None and self._spool.is_full:
            self._refuse(outages.DISK_FULL.status, outages.DISK_FULL.message)
        elif isinstance(self.error, RequestEntityTooLarge):
            self._refuse(self.error.code, UPLOAD_TOO_LARGE)
        return taken

    def _refuse(self, status: int, message: str) -> None:
        as_json = "text/html" not in self.headers.get("ACCEPT", "")
        self.error = _Refusal(status, message, as_json=as_json)


class Channel(HTTPChannel):
    parser_class = _Parser

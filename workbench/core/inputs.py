"""Reading users' files: decompression, decoding and progress, for every importer. No Django."""

import codecs
import hashlib
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, Any, BinaryIO

from isal.igzip_lib import IsalError
from xopen import xopen

from workbench.core.errors import InputError, UserError
from workbench.core.limits import LIMITS, variable

# Called with the work done and the work in all. It may raise, to cancel the work.
Progress = Callable[[int, int], None]

COMPRESSED = (".gz", ".bz2", ".xz")
ZIP = b"PK\x03\x04"
CHUNK_BYTES = 1 << 18
UNREADABLE: tuple[Any, ...] = (OSError, lzma.LZMAError, zlib.error, IsalError)


def ignore_progress(done: int, total: int) -> None:
    """The progress callback of a caller that shows none."""


@dataclass(frozen=True)
class InputFile:
    """A file to read. `encoding` applies to formats that do not declare their own."""

    path: Path
    encoding: str = "utf-8"

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def plain_name(self) -> str:
        """The name without its compression ending."""
        return self.path.stem if self.path.suffix.lower() in COMPRESSED else self.name

    @property
    def ending(self) -> str:
        return Path(self.plain_name).suffix.lower()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(self.name, cause, line)

    def checksum(self) -> str:
        try:
            with self.path.open("rb") as raw:
                return hashlib.file_digest(raw, "sha256").hexdigest()
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None

    @contextmanager
    def open(self) -> Iterator[tuple[IO[bytes], BinaryIO]]:
        """The decompressed stream, and the file under it, whose position tells the progress."""
        try:
            with self.path.open("rb") as raw, xopen(raw, "rb", threads=0) as stream:
                yield stream, raw
        except EOFError:
            raise self.error("the file is incomplete: it ends too early. Copy it again.") from None
        except UNREADABLE as error:
            raise self.error(
                f"cannot be read: {getattr(error, 'strerror', None) or error}"
            ) from None

    def chunks(self, progress: Progress = ignore_progress) -> Iterator[str]:
        """The text in pieces, with "\\n" for every line break and no byte-order mark."""
        lines = 0
        with self.open() as (stream, raw):
            size = self.path.stat().st_size
            decoder = io.IncrementalNewlineDecoder(self._decoder(), translate=True)
            while True:
                data = stream.read(CHUNK_BYTES)
                if not lines and data.startswith(ZIP):
                    raise self.error("this is a zip or Office file. Unpack it, or save it as text.")
                try:
                    text = decoder.decode(data, final=not data)
                except UnicodeError as error:
                    before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                    raise self._undecodable(lines + before.count(b"\n") + 1) from None
                if "\0" in text:
                    raise self._undecodable(lines + text.count("\n", 0, text.index("\0")) + 1)
                lines += text.count("\n")
                progress(raw.tell(), size)
                yield text
                if not data:
                    return

    def lines(self, progress: Progress = ignore_progress) -> Iterator[str]:
        """Each line, without its line break."""
        return chain.from_iterable(self._lists_of_lines(progress))

    def _lists_of_lines(self, progress: Progress) -> Iterator[list[str]]:
        rest, count = "", 0
        for chunk in self.chunks(progress):
            lines = (rest + chunk).split("\n")
            self._refuse_long(lines, count)
            rest = lines.pop()
            count += len(lines)
            yield lines
        if rest:
            yield [rest]

    def _refuse_long(self, lines: list[str], before: int) -> None:
        # A character takes at most four bytes, so most lines need no encoding to be measured.
        if 4 * max(map(len, lines)) <= LIMITS.line_bytes:
            return
        for number, line in enumerate(lines, before + 1):
            if len(line.encode()) > LIMITS.line_bytes:
                limit = f"{LIMITS.line_bytes:,} bytes ({variable('line_bytes')})"
                raise self.error(f"the line is longer than the limit of {limit}.", number)

    def _decoder(self) -> codecs.IncrementalDecoder:
        try:
            "".encode(self.encoding)
            name = codecs.lookup(self.encoding).name
        except (LookupError, ValueError):
            raise UserError(f"“{self.encoding}” is not an encoding. Try utf-8 or cp1252.") from None
        return codecs.getincrementaldecoder("utf-8-sig" if name == "utf-8" else name)()

    def _undecodable(self, line: int) -> InputError:
        advice = "Name its encoding with --encoding, or in the Encoding field (cp1252, utf-16…)."
        return self.error(f"this is not {self.encoding} text. {advice}", line)

"""The largest inputs accepted. Each is set by a variable such as WORKBENCH_MAX_TREE_DEPTH."""

import os
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Limits:
    sentence_words: int = 5_000
    tree_depth: int = 500
    line_bytes: int = 1_000_000
    page_bytes: int = 10_000_000
    upload_bytes: int = 4_000_000_000
    pasted_characters: int = 100_000


def variable(limit: str) -> str:
    return f"WORKBENCH_MAX_{limit.upper()}"


LIMITS = Limits(
    **{
        f.name: int(os.environ[variable(f.name)])
        for f in fields(Limits)
        if variable(f.name) in os.environ
    }
)
UPLOAD_TOO_LARGE = (
    f"The upload is larger than the limit of {LIMITS.upload_bytes:,} bytes "
    f"({variable('upload_bytes')}). Compress it, or import it with a command."
)

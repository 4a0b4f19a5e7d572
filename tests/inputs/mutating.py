"""Damaging a sample: by bytes, by pieces of syntax, or by the values in its JSON."""

import gzip
import json
import re

from workbench.core.errors import UserError
from workbench.core.inputs import InputFile

PIECES = [
    *("\t", "\n", "\n\n", " ", "\r", "\x0b", "\x1f", "\x85", "\u00a0", "\u2028", "\ufeff", "\0"),
    *"()[]{}<>\"'#*_|;:,=-\\&.01²٣é🙂",
    *("{{", "}}", "[[", "]]", "''", "&#0;", "&x;", "<ref>", "</page>", "<title>", "-NONE-"),
    *("-1", "1-2", "1.1", "99999999999999999999", "9" * 4_400, "a" * 300, "B-", "-MWE=", "MWE="),
    *("\\u0000", "\\ud800", "\\x00", "# global.columns = FORM\n", "# global.columns = "),
]
VALUES = [None, True, 0, -1, 2.5, 1e999, 10**30, "", " ", "\0", "\ud800", "a\tb", "a\n\nb", "a\rb"]
VALUES += ["(", "#", "a b " * 300, "../x", [], {}, [[]], [None], [""], [5], [{}], {"a": 1}]
PIECE = re.compile(rb"\w+|.", re.DOTALL)


def mutated(sample, random):
    content = sample.text.encode()
    if content.startswith(b"{") and random.random() < 0.7:
        records = [json.loads(line) for line in sample.text.splitlines()]
        _replace_value(random.choice(records), random)
        return sample.pack("\n".join(map(json.dumps, records)).encode())
    for _ in range(random.randint(1, 3)):
        content = _edited(content, random)
    content = sample.pack(content)
    if random.random() < (0.05 if sample.pack is bytes else 0.3):
        packed = bytearray(gzip.compress(content) if sample.pack is bytes else content)
        packed[random.randrange(len(packed))] = random.randrange(256)
        return bytes(packed)
    return content


def _edited(content, random):
    pieces = content.splitlines(keepends=True) if random.random() < 0.2 else PIECE.findall(content)
    start = random.randint(0, len(pieces))
    end = start + random.choice([0, 1, 1, 1, 2, 5, len(pieces)])
    other = random.randint(0, len(pieces))
    pieces[start:end] = random.choice(
        [[], pieces[other : other + 3], *[[random.choice(PIECES).encode()]] * 3]
    )
    return b"".join(pieces)


def _replace_value(value, random):
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and random.random() < 0.7:
        _replace_value(value[key], random)
    elif random.random() < 0.15:
        del value[key]
    else:
        value[key] = random.choice(VALUES)


def outcome(sample, path, content):
    """The result or the refusal, checked to be text that both databases can store."""
    path.write_bytes(content)
    try:
        found = sample.read(InputFile(path))
    except UserError as error:
        found = error
        assert path.name in str(error)
    text = json.dumps(found, ensure_ascii=False, default=str).replace("\\\\", "")
    assert not re.search(r"[\ud800-\udfff]|\\u0000", text)
    return found

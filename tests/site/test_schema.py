"""Schemathesis sends every operation valid and invalid requests, and holds the answers to the schema.

WORKBENCH_TEST_EXAMPLES=50 makes a longer run, which also tries the bounds of every field.
"""

import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import call_command

from tests.installation import PASSWORD
from tests.site.access_table import table
from tests.site.serving import serving
from workbench.core.jobs import queueing

EXAMPLES = os.environ.get("WORKBENCH_TEST_EXAMPLES")
SETTINGS = """
seed = 1
[generation]
database = "none"
no-shrink = true
[checks]
# A request that fits the schema may still name what does not exist, or break a rule.
positive_data_acceptance.expected-statuses = ["2xx", "400", "403", "404", "409"]
# A 5 is taken for "5", "true" for true, and an empty parameter for none. Scripts rely on that.
negative_data_rejection.enabled = false
"""


def real_parameters(paths, ids):
    """Settings that give each path the things that the access table gives it."""
    urls = [urlsplit(address.format_map(ids)) for *_, address in table()]
    for path in paths:
        # `tag/file/` is a path of its own, and no example of `tag/{id}/`.
        taken = {other.replace("{project}", ids["project"]) for other in paths if other != path}
        pattern = re.compile(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", path))
        url, found = next(
            (url, m) for url in urls if url.path not in taken and (m := pattern.fullmatch(url.path))
        )
        values = {f"path.{name}": value for name, value in found.groupdict().items()}
        values |= {f"query.{name}": value for name, value in parse_qsl(url.query)}
        pairs = ", ".join(f'"{name}" = "{value}"' for name, value in values.items())
        yield f'[[operations]]\ninclude-path = "{path}"\nparameters = {{ {pairs} }}\n'


@pytest.mark.timeout(0 if EXAMPLES else 1800)
def test_the_api_keeps_to_its_schema(furnished, monkeypatch, tmp_path):
    monkeypatch.setattr(queueing, "wait", lambda job, seconds: None)
    schema = tmp_path / "schema.json"
    call_command(
        "spectacular", validate=True, fail_on_warn=True, format="openapi-json", file=schema
    )
    ids = defaultdict(lambda: "none.zip", furnished)
    operations = real_parameters(json.loads(schema.read_text())["paths"], ids)
    (tmp_path / "schemathesis.toml").write_text(SETTINGS + "".join(operations))
    command = [Path(sys.executable).with_name("schemathesis"), "run", schema, "--no-color"]
    command += ["--auth", f"root:{PASSWORD}", "--max-examples", EXAMPLES or "2"]
    command += ["--phases", "coverage,fuzzing" if EXAMPLES else "fuzzing"]
    with serving(forgetful=True) as url:
        assert subprocess.call([*command, "--url", url], cwd=tmp_path) == 0

"""Keep a backup of this version, which every later one must open: `python -m tests.backups.keep`."""

import json
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.backups.laboratory import EXPORTS, ROOT, TAGGED, inside
from tests.installation import installed

RELEASED = Path(__file__).parent / "released"
BACKUPS = sorted(RELEASED.glob("*.zip"))


def results_of(backup):
    """What the version that made it exported and tagged."""
    return json.loads(backup.with_suffix(".json").read_text())


def keep(installation, version, folder=RELEASED):
    *_, results, _ = inside(
        installation,
        *(["fill"], ["add_newer_work"], ["train_newer_taggers"]),
        ["results", *EXPORTS, *TAGGED],
        ["backup", folder / f"{version}.zip"],
    )
    (folder / f"{version}.json").write_text(
        json.dumps(results, ensure_ascii=False, indent=0) + "\n"
    )


if __name__ == "__main__":
    # Not the installed package's version, which may be from before the release.
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if (RELEASED / f"{version}.zip").exists():
        sys.exit(f"A backup of {version} is kept already. Raise the version in pyproject.toml.")
    with tempfile.TemporaryDirectory() as scratch, installed(Path(scratch, "home")) as made:
        keep(made, version)

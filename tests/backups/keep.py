"""Keep a backup of this version, which every later one must open: `python -m tests.backups.keep`."""

import json
import tempfile
from importlib import metadata
from pathlib import Path

from tests.backups.laboratory import inside
from tests.installation import installed

RELEASED = Path(__file__).parent / "released"


def keep(installation, version):
    results = json.dumps(inside(installation, "fill", "results"), ensure_ascii=False, indent=0)
    (RELEASED / f"{version}.json").write_text(results + "\n")
    installation.run("backup", RELEASED / f"{version}.zip")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, installed(Path(folder, "home")) as made:
        keep(made, metadata.version("mwe-workbench"))

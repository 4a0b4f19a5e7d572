"""The command line of a benchmark that has named runs."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.data import FOLDER


@contextmanager
def chosen_runs(parser, runs, *, keep):
    """The options, whose `runs` are all by default, and a folder to work in. `keep` is its help."""
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"default: {', '.join(runs)}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help=keep)
    options = parser.parse_args()
    if unknown := set(options.runs) - set(runs):
        parser.error(f"there is no run {min(unknown)}")
    if not FOLDER:
        sys.exit("Set WORKBENCH_TEST_DATA to the folder of the public data.")
    options.runs = options.runs or list(runs)
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        yield options, folder

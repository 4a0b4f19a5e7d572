"""Projects of a given size for the load and scale benchmarks, which are made once and then copied."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from annotation.treebank.read import read
from tests.benchmarks.review import CORPORA
from tests.data import DATA
from tests.installation import KEPT, WORKBENCH, installed, url_of
from tests.visitors import until
from workbench.core.inputs import InputFile
from workbench.core.outputs import write_file

PROJECT = "timed"
ANNOTATORS = [f"annotator{number}" for number in range(100)]
DATABASE = "postgresql" if os.environ.get("DATABASE_URL") else "sqlite"
WARMING_SCREENS = 3
FREQUENT = "SELECT entry_id FROM annotation_tally ORDER BY total DESC LIMIT 1"
BUSY = "SELECT count(*) FROM core_job WHERE finished IS NULL"


@contextmanager
def options_of(parser):
    """The command's options, among them the folder in which to keep the projects."""
    parser.add_argument("--keep", type=Path, help="a folder for the projects, to use them again")
    parser.add_argument("--prepare", action="store_true", help="only fill that folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.keep = (options.keep or Path(scratch)).resolve()
        yield options


def corpus(folder, words):
    """A file of the treebanks, repeated until there are enough words."""
    if not (path := folder / f"{words}.conllu.gz").exists():
        folder.mkdir(parents=True, exist_ok=True)
        files = [InputFile(file) for name in CORPORA["conllu"] for file in sorted(DATA.glob(name))]
        write_file(path, _first(words, cycle(s for file in files for s in read(file))))
    return path


def _first(words, sentences):
    for sentence in sentences:
        yield f"{sentence.rows}\n\n"
        if (words := words - len(sentence.forms)) <= 0:
            return


def project(folder, words):
    """The data folder of a project of this size, which Carol curates."""
    home = folder / f"{DATABASE}-{words}"
    if not (home / KEPT).exists():
        file = corpus(folder, words)
        with installed(home) as installation:
            lexicon = DATA / "wiktionary/function-mwes.tsv"
            installation.run("import_lexicon", lexicon, "--lexicon", PROJECT)
            installation.run("import_corpus", file, "--project", PROJECT)
            roles = dict.fromkeys(ANNOTATORS, "annotator")
            installation.add_members(PROJECT, carol="curator", **roles)
            installation.keep()
    # Migrating it here spares each copy a migration and the backup before it.
    variables = {"WORKBENCH_HOME": str(home)}
    if database := (home / KEPT).read_text():
        variables["DATABASE_URL"] = url_of(database)
    subprocess.run([*WORKBENCH, "migrate", "-v", "0"], env=os.environ | variables, check=True)
    return home


@contextmanager
def copied(kept, **variables):
    with (
        tempfile.TemporaryDirectory() as scratch,
        installed(Path(scratch, "home"), copy_of=kept, **variables) as installation,
    ):
        # Otherwise the first saves would wait for the copy to reach the disk.
        os.sync()
        yield installation


def alone(annotators, screens, whole_page=False):
    """Each one's times, by kind of request, with nothing else going on."""

    def rest():
        time.sleep(0.1)
        until(lambda: all(each.installation.query(BUSY) == [(0,)] for each in annotators))

    for annotator in annotators:
        annotator.open()
    for number in range(WARMING_SCREENS + screens):
        for annotator in annotators:
            if number == WARMING_SCREENS:
                annotator.seconds.clear()
            rest()
            if whole_page:
                annotator.load_page()
                annotator.open_entry(annotator.installation.query(FREQUENT)[0][0])
            annotator.confirm()
    return [dict(annotator.seconds) for annotator in annotators]

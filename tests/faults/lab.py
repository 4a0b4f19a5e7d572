"""An installation at work, for things to go wrong in."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from tests import samples
from tests.faults.disks import filled
from tests.installation import free_port
from tests.visitors import Annotator, Visitor, labelling, lost_and_doubled, until

ON_POSTGRESQL = bool(os.environ.get("DATABASE_URL"))
ON_REDIS = bool(os.environ.get("BROKER_URL"))

LINES = 3_000
# A little over the two pages that an import has stored when it is held.
IMPORTED = 2_200
HIDDEN = (
    "SELECT count(*) FROM annotation_sentence s "
    "JOIN annotation_edition e ON e.id = s.edition_id WHERE e.published IS NULL"
)
STORED = (
    "SELECT c.id, count(*) FROM annotation_corpus c "
    "JOIN annotation_sentence s ON s.edition_id = c.edition_id GROUP BY c.id"
)
# A database goes on for a while in the room that its files already have. These take that away.
SQLITE_SLACK = ["PRAGMA wal_checkpoint(TRUNCATE)"]
POSTGRESQL_SLACK = [
    "ALTER TABLE annotation_judgment SET (fillfactor = 10)",
    "VACUUM FULL annotation_judgment, annotation_sentence",
]


def sentences(number, every=1):
    """CoNLL-U with an occurrence in `every` so many sentences."""
    return samples.conllu(
        *(f"w{n}/X a/DET {'lot' if n % every else 'bit'}/NOUN v{n % 9}/X" for n in range(number))
    )


class Redis:
    """A server that keeps nothing."""

    def __init__(self, folder):
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self._options = ["--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]

    def start(self):
        self._process = subprocess.Popen(
            ["redis-server", *self._options], stdout=subprocess.DEVNULL
        )

    def kill(self):
        self._process.kill()
        self._process.wait()


class Lab:
    def __init__(self, installation, disk, redis):
        self.installation, self.disk, self.redis = installation, disk, redis
        self._gate = Path(installation.environment["WORKBENCH_TEST_GATE"])
        code = "from tests.faults.population import populate; populate()"
        carols, self.bobs_session = installation.python(code).split()
        installation.start("--no-demo")
        self.carol = Visitor(installation, "large", carols)
        self.trainer = Visitor(installation, "pilot", carols)
        self.bob = Annotator(installation, "large", self.bobs_session)
        self._numbers = count()

    def upload(self, number=IMPORTED):
        """The fields that import a new corpus."""
        return {"files": (f"upload{next(self._numbers)}.conllu", sentences(number, every=10))}

    def start_import(self, number=IMPORTED):
        return self.carol.api("corpora/", fields=self.upload(number))

    def start_training(self):
        return self.trainer.api("models/", json={"settings": {"epochs": "3"}})

    @contextmanager
    def half_done(self, *starts):
        """Starts jobs, and gives them. They stand still in the middle until the block ends."""
        self._gate.mkdir()
        (catching := self._gate / "catching").touch()
        try:
            jobs = [start() for start in starts]
            until(lambda: all((self._gate / str(job["id"])).exists() for job in jobs))
            catching.unlink()
            yield jobs
        finally:
            shutil.rmtree(self._gate)

    def let_go(self, job):
        (self._gate / str(job["id"])).unlink()

    def fall_silent(self, job, attempt):
        """As if a minute had passed with no word of that attempt. Before the first, it is 0."""
        self.installation.execute(
            "UPDATE core_job SET heartbeat = '2000-01-01 00:00:00' "
            f"WHERE id = {job['id']} AND attempt = {attempt}"
        )

    @contextmanager
    def disk_full(self, leaving=0):
        for statement in POSTGRESQL_SLACK if ON_POSTGRESQL else SQLITE_SLACK:
            self.installation.execute(statement)
        with filled(self.disk, leaving):
            yield

    def hidden_sentences(self):
        return self.installation.query(HIDDEN)[0][0]

    def corpora(self):
        """Each one's number of sentences: as listed, and as stored."""
        stored = dict(self.installation.query(STORED))
        listed = self.carol.api("corpora/")["results"]
        return sorted((corpus["sentences"], stored.get(corpus["id"])) for corpus in listed)

    def on_show(self):
        """What an import adds to: the corpora, and the numbers of occurrences and of lines to do."""
        counts = self.carol.request("/projects/large/review/counts/").json()
        return self.corpora(), self.carol.api("occurrences/")["count"], counts["progress"]["total"]

    def versions(self):
        return self.trainer.api("models/")["count"]

    def files(self, folder):
        paths = (self.installation.home / "files" / folder).rglob("*")
        return {path for path in paths if path.is_file()}

    def said(self, words):
        """A function that waits until the server has logged these words, from now on."""
        start = len(self.installation.output)
        return lambda: until(
            lambda: any(words in line for line in self.installation.output[start:])
        )

    def another_screen(self):
        before = len(self.bob.acknowledged)
        until(lambda: len(self.bob.acknowledged) > before, pause=0.01)

    @contextmanager
    def bob_labelling(self):
        """He labels before, during and after the block, and none of it may be lost."""
        self.bob.failures.clear()
        with labelling([self.bob], every=0.3):
            self.another_screen()
            yield
            self.another_screen()
        assert lost_and_doubled(self.installation, [self.bob]) == (0, 0)

    @contextmanager
    def adding(self, *numbers, versions=0):
        """The block adds corpora with these numbers of sentences, and leaves nothing half made."""
        corpora, models = self.corpora(), self.versions()
        yield
        assert self.corpora() == sorted([*corpora, *zip(numbers, numbers, strict=True)])
        assert (self.versions(), self.hidden_sentences()) == (models + versions, 0)
        assert lost_and_doubled(self.installation, [self.bob]) == (0, 0)

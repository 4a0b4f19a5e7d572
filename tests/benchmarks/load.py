"""Annotators at work during an import and a training run: `python -m tests.benchmarks.load`.

Each confirms a screen every two seconds, and makes the review page's other requests too. The time is
that of the request which saves a screen and brings the next. Set DATABASE_URL for PostgreSQL.
"""

import argparse
import statistics
import time

from tests.benchmarks import prepared
from tests.benchmarks.prepared import ANNOTATORS, DATABASE, PROJECT
from tests.visitors import Annotator, Visitor, labelling, lost_and_doubled, sessions, until

WORDS = 2_000_000
IMPORTED_WORDS = 1_000_000
EVERY_SECONDS = 2
IDLE_SCREENS = 11
# More than can end in the time.
TRAINING = {"settings": {"epochs": "1000"}}


class Curator(Visitor):
    def __init__(self, *args):
        super().__init__(*args)
        self.imports = []

    def start_training(self):
        self.training = self.api("models/", json=TRAINING)
        until(lambda: self.job(self.training)["state"] != "queued", pause=0.5)

    def keep_importing(self, file, seconds):
        """Has an import running and another waiting, throughout."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if len(self.imports) < 2 or self.job(self.imports[-2])["finished"]:
                upload = f"{len(self.imports)}.conllu.gz", file
                self.imports.append(self.api("corpora/", fields={"files": upload}))
            time.sleep(1)

    def report(self):
        for job in map(self.job, [self.training, *self.imports]):
            progress = f"{job['step']} {job['done']:,} of {job['total']:,}"
            print(f"  {job['title']}: {job['state']}, {job['error'] or progress}")


def percentile(times, rank):
    return statistics.quantiles(times, n=100, method="inclusive")[rank - 1]


def measure(installation, file, sizes, seconds):
    keys = sessions(installation)
    installation.start("--no-demo")
    carol = Curator(installation, PROJECT, keys["carol"])
    first = Annotator(installation, PROJECT, keys[ANNOTATORS[0]])
    idle = statistics.median(prepared.alone([first], IDLE_SCREENS)[0]["save"])
    print(f"Idle median on {DATABASE}: {1000 * idle:.0f} ms")
    carol.start_training()
    for size in sizes:
        team = [Annotator(installation, PROJECT, keys[name]) for name in ANNOTATORS[:size]]
        for annotator in team:
            annotator.open()
        used, started = installation.cpu_seconds(), time.monotonic()
        with labelling(team, EVERY_SECONDS):
            carol.keep_importing(file, seconds)
        used, elapsed = installation.cpu_seconds() - used, time.monotonic() - started
        print(f"{size} annotators, for {elapsed:.0f} s")
        report(installation, team, idle, due=size * seconds // EVERY_SECONDS)
        print("  share of a core:", ", ".join(f"{n} {t / elapsed:.0%}" for n, t in used.items()))
        carol.report()


def report(installation, team, idle, due):
    saves = [seconds for annotator in team for seconds in annotator.seconds["save"]]
    errors = sum(len(annotator.failures) for annotator in team)
    lost, doubled = lost_and_doubled(installation, team)
    print(f"  screens: {len(saves)} of the {due} that were due")
    print(f"  errors: {errors}; judgments lost: {lost}, doubled: {doubled}", end="")
    print(f", of {sum(len(annotator.acknowledged) for annotator in team):,}")
    for rank in (50, 95, 99):
        taken = percentile(saves, rank)
        print(f"  p{rank}: {1000 * taken:.0f} ms, {taken / idle:.1f} times the idle median")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--annotators", type=int, nargs="+", default=[20, 100])
    parser.add_argument("--seconds", type=int, default=30)
    with prepared.options_of(parser) as options:
        kept = prepared.project(options.keep, WORDS)
        file = prepared.corpus(options.keep, IMPORTED_WORDS)
        if not options.prepare:
            with prepared.copied(kept) as installation:
                measure(installation, file.read_bytes(), options.annotators, options.seconds)


if __name__ == "__main__":
    main()

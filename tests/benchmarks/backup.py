"""Backing up a large project while people label it, and restoring it: `python -m tests.benchmarks.backup`.

Set DATABASE_URL for PostgreSQL.
"""

import argparse
import os
import statistics
import subprocess
import time

from tests.benchmarks import prepared
from tests.benchmarks.prepared import ANNOTATORS, DATABASE, PROJECT
from tests.installation import installed
from tests.visitors import Annotator, labelling, lost_and_doubled, sessions, until

PEOPLE = 4


def measure(installation, *command):
    started = time.perf_counter()
    with subprocess.Popen([*installation.program, *command], env=installation.environment) as child:
        _, status, used = os.wait4(child.pid, 0)
    assert status == 0
    print(
        f"{command[0]} on {DATABASE}: {time.perf_counter() - started:.1f} s, "
        f"{used.ru_utime + used.ru_stime:.1f} s of processor, peak {used.ru_maxrss / 1024:.0f} MB"
    )


def back_up(installation, file):
    """Gives the people, each with the judgments that were acknowledged before it began."""
    keys = sessions(installation)
    team = [Annotator(installation, PROJECT, keys[name]) for name in ANNOTATORS[:PEOPLE]]
    installation.start("--no-workers")
    with labelling(team, every=2):
        until(lambda: all(annotator.acknowledged for annotator in team))
        before = [(len(each.acknowledged), len(each.seconds["save"])) for each in team]
        measure(installation, "backup", file)
    saves = []
    for annotator, (judgments, screens) in zip(team, before, strict=True):
        saves += annotator.seconds["save"][screens:]
        del annotator.acknowledged[judgments:]
    print(
        f"  {file.stat().st_size / 1e6:.0f} MB; meanwhile {len(saves)} screens were saved, with a median "
        f"of {1000 * statistics.median(saves):.0f} ms and {sum(len(a.failures) for a in team)} errors"
    )
    return team


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=10_000_000)
    with prepared.options_of(parser) as options:
        kept = prepared.project(options.keep, options.words)
        if options.prepare:
            return
        with prepared.copied(kept) as source, installed(source.home.with_name("new")) as target:
            team = back_up(source, file := source.home.with_name("backup.zip"))
            measure(target, "restore", file)
            print(f"  {lost_and_doubled(target, team)[0]} earlier judgments are missing from it")


if __name__ == "__main__":
    main()

"""The review screen on a large corpus, and judgments under kills: `python -m tests.benchmarks.scale`.

The sizes are timed turn by turn, each on a server of its own. Set DATABASE_URL for PostgreSQL.
"""

import argparse
import os
import random
import signal
import statistics
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks import prepared
from tests.benchmarks.prepared import ANNOTATORS, DATABASE, PROJECT
from tests.installation import free_port
from tests.visitors import Annotator, labelling, lost_and_doubled, sessions, until

REQUESTS = {
    "save": "save a screen and fetch the next",
    "counts": "fetch the counts",
    "detail": "fetch a line's detail",
    "page": "open the whole page",
    "entry": "open the most frequent entry",
}
KILLED_WORDS = 2_000_000
KILLED_ANNOTATORS = 4


def time_screens(projects, screens):
    with ExitStack() as stack:
        people = []
        for kept in projects.values():
            # Two servers cannot share a broker.
            installation = stack.enter_context(prepared.copied(kept, BROKER_URL=""))
            people.append(Annotator(installation, PROJECT, sessions(installation)[ANNOTATORS[0]]))
            installation.start("--no-demo")
        times = prepared.alone(people, screens, whole_page=True)
    print(f"Medians of {screens} screens on {DATABASE}")
    for kind, title in REQUESTS.items():
        medians = [statistics.median(taken[kind]) for taken in times]
        print(f"  {title}")
        for words, median in zip(projects, medians, strict=True):
            print(f"    {words:,} words: {1000 * median:.1f} ms, {median / medians[0]:.2f} times")


def kill(installation, times):
    """People label without a pause, so that a kill mostly falls in the middle of a save."""
    keys, chance = sessions(installation), random.Random(0)
    team = [Annotator(installation, PROJECT, keys[n]) for n in ANNOTATORS[:KILLED_ANNOTATORS]]

    def acknowledged():
        return sum(len(annotator.acknowledged) for annotator in team)

    installation.program = sys.executable, "-P", Path(__file__).with_name("reviving.py")
    installation.port = free_port()
    installation.start("--no-workers")
    killed = set()
    with labelling(team, every=0):
        while len(killed) < times:
            [server] = until(lambda: set(installation.children().values()) - killed)
            before = acknowledged()
            until(lambda: acknowledged() > before, pause=0.005)  # noqa: B023
            time.sleep(chance.uniform(0, 0.1))
            os.kill(server, signal.SIGKILL)
            killed.add(server)
    lost, doubled = lost_and_doubled(installation, team)
    print(f"{times} kills on {DATABASE}: of {acknowledged():,} acknowledged judgments,", end=" ")
    print(f"{lost} lost and {doubled} doubled")
    cut = sum(annotator.cut_short["save"] for annotator in team)
    print(f"  saves that were cut short, and sent again: {cut}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 10_000_000])
    parser.add_argument("--screens", type=int, default=20)
    parser.add_argument("--kills", type=int, default=100)
    with prepared.options_of(parser) as options:
        if options.screens:
            projects = {words: prepared.project(options.keep, words) for words in options.words}
            if not options.prepare:
                time_screens(projects, options.screens)
        if options.kills:
            kept = prepared.project(options.keep, KILLED_WORDS)
            if not options.prepare:
                with prepared.copied(kept) as installation:
                    kill(installation, options.kills)


if __name__ == "__main__":
    main()

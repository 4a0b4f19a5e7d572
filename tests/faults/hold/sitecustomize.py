"""On a worker's PYTHONPATH, this holds a job half done for as long as the test needs it so.

Otherwise a fault would hit a job in the middle only if the test happened to be quick enough.
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path

HELD_STEPS = ("Reading upload", "Training")
# By then an import has stored two pages of sentences, and the occurrences of the first.
HELD_REPORT = 2


def hold_jobs(**kwargs):
    from workbench.core.jobs.running import Run

    gate, progress, reports = Path(os.environ["WORKBENCH_TEST_GATE"]), Run.progress, Counter()

    def held(run, done, total):
        if done and run.job.attempt == 1 and run.step.startswith(HELD_STEPS):
            reports[run.job.pk] += 1
            marker = gate / str(run.job.pk)
            if reports[run.job.pk] == HELD_REPORT and (gate / "catching").exists():
                marker.touch()
                while marker.exists():
                    time.sleep(0.02)
        progress(run, done, total)

    Run.progress = held


if "workbench.supervisor" in sys.orig_argv:
    from celery.signals import worker_init

    worker_init.connect(hold_jobs)
    # At low priority a job would hardly get a turn beside the other tests.
    os.nice = lambda increment: 0

from types import SimpleNamespace

import pytest
from django.db import connection

from workbench.core import bulk


@pytest.fixture
def clock(monkeypatch, settings, tmp_path):
    """It moves only when someone sleeps."""

    def sleep(seconds):
        fake.now += seconds

    def since_the_mark():
        return next((file.stat().st_mtime for file in tmp_path.iterdir()), 0) + fake.marked

    fake = SimpleNamespace(now=0, marked=0, sleep=sleep, time=since_the_mark)
    fake.monotonic, settings.HOME = lambda: fake.now, tmp_path
    monkeypatch.setattr(bulk, "time", fake)
    monkeypatch.setattr(bulk, "_next_turn", 0)
    return fake


def test_on_sqlite_a_job_leaves_more_room_while_people_are_at_work(db, clock):
    def pause_after_a_second():
        with bulk.short_transaction():
            clock.sleep(1)
        ended = clock.now
        with bulk.short_transaction():
            return clock.now - ended

    alone = pause_after_a_second()
    bulk.ask_for_room()
    crowded = pause_after_a_second()
    clock.marked = 2 * bulk.CROWDED_SECONDS
    expected = (1, bulk.CROWDED_PAUSE, 1) if connection.vendor == "sqlite" else (0, 0, 0)
    assert (alone, crowded, pause_after_a_second()) == expected

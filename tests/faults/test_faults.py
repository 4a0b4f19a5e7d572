"""Real processes are killed, starved and cut off while people work. One file, to share one server."""

import os
import random
import signal
import time
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile

import pytest
from celery import Celery
from playwright.sync_api import expect

from annotation.learning.planning import SCREEN_LINES
from tests.browser.chromium import snapshot
from tests.browser.conftest import browser, errors, new_page, page  # noqa: F401
from tests.faults.lab import IMPORTED, LINES, ON_POSTGRESQL, ON_REDIS
from tests.visitors import until


def outcome(job):
    return job["state"], job["attempt"]


def says_disk_is_full(text):
    return "disk is full" in text or "disk full?" in text


def test_the_server_is_killed(lab):
    before = lab.on_show()
    with lab.adding(IMPORTED, versions=1):
        with lab.half_done(lab.start_import, lab.start_training) as (importing, training):
            assert lab.hidden_sentences() and lab.on_show() == before
            with lab.bob_labelling():
                lab.installation.stop(signal.SIGKILL)
                until(lambda: lab.bob.failures)
                lab.fall_silent(importing, attempt=1)
                lab.fall_silent(training, attempt=1)
                lab.installation.start("--no-demo")
        assert outcome(lab.carol.ended(importing)) == ("done", 2)
        assert outcome(lab.trainer.ended(training)) == ("done", 2)


def test_the_workers_and_beat_are_killed(lab):
    with lab.adding(IMPORTED, versions=1):
        with (
            lab.half_done(lab.start_import, lab.start_training) as (importing, training),
            lab.bob_labelling(),
        ):
            for victim in lab.installation.children().values():
                os.kill(victim, signal.SIGKILL)
        # On the built-in broker the server knows at once that they are lost.
        for job in (importing, training) if ON_REDIS else ():
            lab.fall_silent(job, attempt=1)
        ended = lab.carol.ended(importing), lab.trainer.ended(training)
    assert [outcome(job) for job in ended] == [("done", 2)] * 2
    assert all("started again" in job["log"] for job in ended)
    assert not lab.bob.failures


def lose_broker(lab, fate):
    if fate == "killed":
        return lab.redis.kill()
    for file in lab.installation.home.glob("broker.sqlite3*"):
        if fate == "deleted":
            file.unlink()
        elif not file.name.endswith("-shm"):
            with file.open("r+b") as stream:
                stream.write(random.Random(0).randbytes(file.stat().st_size))


@pytest.mark.parametrize("fate", ["killed"] if ON_REDIS else ["deleted", "overwritten"])
def test_the_broker_is_lost_with_its_messages(lab, fate):
    def sent_again(job):
        lab.fall_silent(job, attempt=0)
        return lab.carol.job(job)["finished"]

    with lab.adding(IMPORTED, 1, 2, versions=1):
        with lab.half_done(lab.start_import, lab.start_training) as (importing, training):
            waiting = lab.start_import(1)
            with lab.bob_labelling():
                lose_broker(lab, fate)
                unsent = lab.start_import(2)
        # Running jobs have no need of it.
        ended = [lab.carol.ended(importing), lab.trainer.ended(training)]
        if fate == "killed":
            lab.redis.start()
        until(lambda: all([sent_again(waiting), sent_again(unsent)]), pause=0.5)
    ended += map(lab.carol.job, (waiting, unsent))
    assert [outcome(job) for job in ended] == [("done", 1)] * 4
    assert not lab.bob.failures


def test_a_job_is_delivered_again_while_it_runs_and_afterwards(lab):
    url = lab.redis.url if ON_REDIS else f"sqla+sqlite:///{lab.installation.home}/broker.sqlite3"

    def deliver_to_another_worker(job):
        with closing(Celery(set_as_current=False)) as app, app.connection_for_write(url) as broker:
            message = {"args": [job["id"]], "queue": "training", "connection": broker}
            app.send_task("workbench.run_job", ignore_result=True, **message)
        # A queue is served in order, so by the end of this job that message has been taken.
        lab.trainer.ended(lab.start_training())

    with lab.adding(IMPORTED, versions=2):
        with lab.half_done(lab.start_import) as [importing]:
            deliver_to_another_worker(importing)
        lab.carol.ended(importing)
        deliver_to_another_worker(importing)
    assert outcome(lab.carol.job(importing)) == ("done", 1)


def cut_off(lab):
    """PostgreSQL drops every connection. SQLite is locked for a while."""
    with lab.installation.connect() as connection:
        if ON_POSTGRESQL:
            connection.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        else:
            connection.execute("BEGIN IMMEDIATE")
            time.sleep(1)


def test_the_database_is_cut_off(lab):
    with lab.adding(IMPORTED, versions=1):
        with (
            lab.half_done(lab.start_import, lab.start_training) as (importing, training),
            lab.bob_labelling(),
        ):
            cut_off(lab)
        ended = lab.carol.ended(importing), lab.trainer.ended(training)
    assert [job["state"] for job in ended] == ["done", "done"]
    # What has been learnt is not thrown away for the sake of a connection.
    assert ended[1]["attempt"] == 1
    assert {status for status, _ in lab.bob.failures} <= {503}


def test_the_disk_fills_during_labelling_an_import_and_training(lab):
    before, files, server = lab.on_show(), lab.files("models"), lab.installation.process
    with lab.adding(IMPORTED, versions=1):
        with (
            lab.half_done(lab.start_import, lab.start_training) as (importing, training),
            lab.bob_labelling(),
            lab.disk_full(),
        ):
            for job in (importing, training):
                failure = lab.said(f"Job {job['id']} failed")
                lab.let_go(job)
                failure()
            status, answer = until(lambda: lab.bob.failures)[0]
            assert status == 507 and says_disk_is_full(answer)
            assert lab.on_show() == before
            assert lab.carol.call("corpora/export/?format=jsonl").data.count(b"\n") >= LINES
        jobs = (lab.carol, importing), (lab.trainer, training)
        assert all(says_disk_is_full(visitor.ended(job)["error"]) for visitor, job in jobs)
        until(lambda: not lab.hidden_sentences())
        assert (lab.on_show(), lab.files("models")) == (before, files)
        for visitor, job in jobs:
            visitor.api(f"jobs/{job['id']}/retry/", json={})
        assert [outcome(visitor.ended(job)) for visitor, job in jobs] == [("done", 2)] * 2
    assert server.poll() is None


# The server keeps a small upload in memory, and a larger one in a temporary file.
@pytest.mark.parametrize("sentences", [1_000, 30_000], ids=["small", "spooled"])
def test_an_upload_finds_no_room(lab, sentences):
    before = lab.files("uploads")
    with lab.adding(), lab.disk_full(leaving=8_192):
        answer = lab.carol.call("corpora/", fields=lab.upload(sentences))
    assert answer.status == 507 and says_disk_is_full(answer.data.decode())
    assert lab.files("uploads") == before


def test_an_export_finds_no_room(lab):
    def export():
        return lab.carol.call("lexicon-export/", json={"format": "xlsx"})

    def download(job):
        return lab.carol.call(f"lexicon-export/{job['id']}/")

    files, failure = lab.files("uploads"), lab.said("disk")
    with lab.disk_full():
        answer = export()
        failure()
    # On SQLite there is no room even for the job.
    if answer.status != 507:
        job = lab.carol.ended(answer.json())
        assert says_disk_is_full(job["error"]) and download(job).status == 400
    assert lab.files("uploads") == files
    assert ZipFile(BytesIO(download(lab.carol.ended(export().json())).data)).testzip() is None


def test_a_command_with_no_room_leaves_the_earlier_export(lab):
    (folder := lab.disk / "exports").mkdir()
    (file := folder / "large.cupt").write_text("Yesterday's")
    with lab.disk_full(leaving=100_000):
        finished = lab.installation.call(
            "export_corpus", "--project", "Large", "--format", "cupt", "-o", file
        )
    [message] = finished.stderr.splitlines()
    assert "large.cupt: cannot be written" in message
    assert [path.read_text() for path in folder.iterdir()] == ["Yesterday's"]


def test_the_browser_keeps_labels_until_there_is_room(lab, page):  # noqa: F811
    def stored():
        return lab.installation.query("SELECT count(*) FROM annotation_judgment")[0][0]

    before, url = stored(), lab.installation.url
    page.context.add_cookies([{"name": "workbench_session", "value": lab.bobs_session, "url": url}])
    page.goto(f"{url}/projects/large/review/")
    expect(page.locator(".line[aria-selected]")).to_be_visible()
    with lab.disk_full():
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("full")
        snapshot(page, "review-disk-full")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert stored() == before + SCREEN_LINES

import io
import logging
import threading
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from workbench.core import health, logs
from workbench.core.models import Worker

HEARD = ("quick", "imports", "training", "beat")


@pytest.fixture
def workers(db, monkeypatch):
    monkeypatch.setattr(health, "FRESH_SECONDS", 0)
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 60)
    Worker.objects.bulk_create(Worker(queue=name, seen=timezone.now()) for name in HEARD)


@pytest.fixture
def log(caplog):
    caplog.set_level(logging.INFO, "workbench")
    caplog.handler.setFormatter(logs.Formatter())
    return caplog


def test_health_names_the_queue_that_has_lost_its_worker(workers, client):
    everything = dict.fromkeys(["database", "broker", "storage", *HEARD], True)
    assert client.get("/health/").json() == {"ok": True, "checks": everything}
    Worker.objects.filter(queue="training").update(seen=timezone.now() - timedelta(hours=1))
    answer = client.get("/health/", headers={"Host": "10.1.2.3"})
    assert (answer.status_code, answer.json()["checks"]) == (503, everything | {"training": False})
    assert client.get("/health/ready/").status_code == 200


def test_only_the_command_and_the_log_give_a_cause(workers, client, settings, tmp_path, log):
    settings.MEDIA_ROOT = tmp_path / "private" / "files"
    answer = client.get("/health/")
    assert answer.status_code == 503 and "private" not in answer.text and "private" in log.text
    with pytest.raises(CommandError, match=r"Not working: storage\.$"):
        call_command("health", stdout=(output := io.StringIO()))
    assert "private" in output.getvalue()


def test_a_hung_database_makes_it_unready_but_not_dead_and_takes_one_thread(client, monkeypatch):
    calls, release = [], threading.Event()
    hung = health.Check("database", lambda: calls.append(1) or release.wait())
    monkeypatch.setitem(health.CHECKS, "database", hung)
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr(health, "FRESH_SECONDS", 0)
    statuses = [
        client.get(f"/health/{route}").status_code for route in ("ready", "ready/", "live/")
    ]
    release.set()
    assert (statuses, calls) == ([503, 503, 200], [1])


@pytest.mark.parametrize(("given", "kept"), [("from-the-proxy", True), ("two words: x", False)])
def test_a_request_keeps_a_plain_id_and_else_gets_one(db, client, log, given, kept):
    name = client.get("/a%0Ab", headers={"X-Request-ID": given})["X-Request-ID"]
    assert (name == given) == kept
    assert f"request={name}: GET /a%0Ab 404" in log.text


def test_logs_hold_no_link_and_no_password(db, client, log):
    for path in ("join/SECRET/", "join/SECRET", "setup/SECRET/", "login/?next=/join/SECRET/"):
        client.post(f"/accounts/{path}")
    logs.logger.error("Cannot reach redis://:SECRET@redis:6379/0")
    assert "/accounts/join/…" in log.text and "@redis" in log.text and "SECRET" not in log.text


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["worker", "--queues", "fast"], "Queues: quick"), (["health", "disk"], "Parts: database")],
)
def test_an_unknown_name_gets_the_list(arguments, advice, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *handling: None)
    with pytest.raises(CommandError, match=advice):
        call_command(*arguments)

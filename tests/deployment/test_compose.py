"""A lab's installation, which shares only PostgreSQL, Redis and S3, seen through its proxy."""

import hashlib
import io
import re
import signal
import socket
from http.client import HTTPConnection
from zipfile import ZipFile

import httpx
import pytest

from tests.deployment.containers import DOCKER, SECRETS, Containers, configure, until
from tests.installation import PASSWORD, installed
from tests.samples import TREES

pytestmark = pytest.mark.services

SITE = "mwe.example.org"
API = "/api/projects/pilot"
OURS = ("web", "quick", "imports", "training", "beat")


@pytest.fixture(scope="module")
def lab(tmp_path_factory, s3):
    folder = tmp_path_factory.mktemp("lab")
    with installed(folder / "unused") as empty, socket.create_server(("127.0.0.1", 0)) as silent:
        lab = Containers(
            folder,
            empty.environment["DATABASE_URL"],
            WORKBENCH_PUBLIC_URL=f"https://{SITE}",
            WORKBENCH_S3_BUCKET=f"{s3.bucket.name}/lab",
            # A download from here lasts until it is stopped.
            WORKBENCH_GITHUB_FILES_URL=f"http://127.0.0.1:{silent.getsockname()[1]}",
            WORKBENCH_WIKIMEDIA_URL="",
            **s3.variables,
        )
        try:
            lab.start("redis")
            lab.wait_for(lambda: lab.is_healthy("redis") and lab.is_healthy("postgres"))
            for name in OURS:
                lab.start(name)
            lab.wait_for(lambda: lab.is_healthy("web") and health(lab).is_success)
            yield lab
        finally:
            lab.close()


def health(lab, route=""):
    return httpx.get(f"http://127.0.0.1:{lab.port}/health/{route}", trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def alice(lab):
    """The first administrator, signed in."""
    create = "workbench createsuperuser --noinput --username alice --email alice@example.org"
    made = lab.execute("web", *create.split(), DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    assert made.returncode == 0, made.stderr
    proxy = {"Host": SITE, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
    headers, cookies = proxy | {"Origin": f"https://{SITE}"}, {}

    def keep_cookies(answer):
        """They are for HTTPS, which ends at the proxy."""
        cookies.update(answer.cookies)
        client.headers["Cookie"] = "; ".join(map("=".join, cookies.items()))
        client.headers["X-CSRFToken"] = next(v for name, v in cookies.items() if "csrf" in name)

    address, hooks = f"http://127.0.0.1:{lab.port}", {"response": [keep_cookies]}
    with httpx.Client(
        base_url=address, headers=headers, event_hooks=hooks, trust_env=False, timeout=60
    ) as client:
        client.get("/accounts/login/")
        signed_in = client.post(
            "/accounts/login/", data={"username": "alice", "password": PASSWORD}
        )
        assert signed_in.status_code == 302
        client.post("/api/projects/", json={"name": "Pilot"}).raise_for_status()
        yield client


def reaches(client, answer, state="done"):
    assert answer.status_code == 202, answer.text

    def job():
        found = client.get(f"{API}/jobs/{answer.json()['id']}/").json()
        assert found["state"] != "failed", found
        return found["state"] == state and found

    return until(job)


def test_it_has_no_default_secret_and_no_root(tmp_path):
    refused = configure(tmp_path, {})
    assert refused.returncode and any(secret in refused.stderr for secret in SECRETS)
    for secret in SECRETS:
        assert set(re.findall(rf"\${{{secret}(..)", (DOCKER / "compose.yaml").read_text())) == {
            ":?"
        }
        assert f"\n{secret}=\n" in (DOCKER / "env.example").read_text()
    assert re.findall(r"^USER (\w+)", (DOCKER / "Dockerfile").read_text(), re.M) == ["10001"]


def test_every_service_starts_at_once_on_an_empty_database_and_is_healthy(lab):
    assert lab.services.keys() == {*OURS, "postgres", "redis"}
    assert [name for name in lab.services if not lab.is_healthy(name)] == []
    assert "createsuperuser" in lab.logs("web") and "/setup/" not in lab.logs()


def test_a_project_goes_from_upload_to_export(lab, alice, s3):
    words = {"files": ("words.tsv", "headword\tpos\na bit\tAdverb\n")}
    preview = reaches(
        alice, alice.post(f"{API}/lexicon-imports/", files=words, data={"preview": True})
    )
    reaches(alice, alice.post(f"{API}/lexicon-imports/{preview['id']}/confirm/"))
    upload = alice.post(f"{API}/corpora/", files={"files": ("arbres à lire.ptb", TREES)})
    imported = reaches(alice, upload)
    lines = until(lambda: alice.get(f"{API}/occurrences/").json()["results"])
    labels = [{"occurrence": line["key"], "value": "RB"} for line in lines]
    alice.post(f"{API}/actions/", json={"labels": labels}).raise_for_status()
    reaches(alice, alice.post(f"{API}/models/", json={"tagger": "mwe-baseline"}))

    text = {"file": ("new.txt", "It is a bit odd.")}
    tagged = reaches(
        alice, alice.post(f"{API}/tag/file/", files=text, data={"tagger": "mwe-baseline"})
    )
    assert "1:RB" in alice.get(f"{API}/tag/{tagged['id']}/").text
    exported = alice.get(f"{API}/corpora/export/", params={"format": "ptb"}).text
    assert exported.count("(DT-MWE=1:RB a)") == 3

    model = alice.get(f"{API}/models/1/file/").content
    assert any(lab.folder.glob(f"*/cache/{hashlib.sha256(model).hexdigest()}"))
    assert {o.key.split("/")[1] for o in s3.bucket.objects.all()} == {"uploads", "models"}
    assert not any(lab.folder.glob("*/files/*"))
    alice.post("/api/backups/").raise_for_status()
    backup = until(lambda: (job := alice.get("/api/backups/job/").json())["finished"] and job)
    with ZipFile(
        io.BytesIO(alice.get(f"/api/backups/{backup['result']['name']}/").content)
    ) as kept:
        assert model in map(kept.read, kept.namelist())
    named = f"request={upload.headers['X-Request-ID']}"
    assert re.search(f"{named}: POST {API}/corpora/ 202", lab.logs("web"))
    assert re.search(f"{named} job={imported['id']}: Ended .* done", lab.logs("imports"))
    assert "Traceback" not in lab.logs(), lab.logs()


def test_a_stopped_worker_hands_its_job_back(lab, alice):
    download = alice.post(f"{API}/catalogue/", json={"item": "unimorph-sme"})
    job = reaches(alice, download, "running")
    assert lab.stop("imports") == 0
    assert alice.get(f"{API}/jobs/{job['id']}/").json()["state"] == "queued"


def test_a_hung_broker_shows_and_leaves_the_web_server_in_service(lab):
    lab.processes["redis"].send_signal(signal.SIGSTOP)
    try:
        checks = until(lambda: (answer := health(lab)).is_error and answer).json()["checks"]
        assert (checks["broker"], checks["database"], checks["storage"]) == (False, True, True)
        assert lab.is_healthy("web")
    finally:
        lab.processes["redis"].send_signal(signal.SIGCONT)
    until(lambda: health(lab).json()["checks"]["broker"])


def test_a_stopped_web_server_finishes_the_request_that_it_has(lab, alice):
    body, slow = b'{"name": "Last"}', HTTPConnection("127.0.0.1", lab.port)
    headers = {**alice.headers, "content-type": "application/json", "content-length": len(body)}
    slow.request("POST", "/api/projects/", body[:5], headers)
    assert health(lab, "live/").is_success
    web = lab.processes["web"]
    web.terminate()
    until(lambda: not lab.is_healthy("web"))
    slow.send(body[5:])
    assert slow.getresponse().status == 201
    assert web.wait(timeout=60) == 0

import re

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from tests.accounts.clients import basic, script
from workbench.accounts.models import ApiToken
from workbench.core.models import User


@pytest.fixture
def token(empty_project):
    return basic("bob").post("/api/tokens/", {"name": "Nightly", "days": 30}).json()


def status(secret, path="/api/projects/pilot/jobs/"):
    return script(f"Bearer {secret}").get(path).status_code


def test_a_token_has_its_owners_rights_in_the_api_alone(token):
    assert status(token["token"]) == 200
    assert status(token["token"], "/api/projects/pilot/members/") == 403
    assert status(token["token"], "/accounts/tokens/") == 302
    assert script(f"Bearer {token['token']}").post("/api/tokens/", {"name": "x"}).status_code == 403


def test_it_is_given_once_and_stored_hashed(token):
    stored = ApiToken.objects.values().get()
    assert token["token"][4:] not in f"{stored} {basic('bob').get('/api/tokens/').text}"
    assert status(stored["digest"]) == 401


def test_its_last_use_is_listed(token):
    assert token["last_used"] is None
    status(token["token"])
    assert basic("bob").get("/api/tokens/").json()["results"][0]["last_used"]
    assert basic("alice").get("/api/tokens/").json()["count"] == 0


def test_it_reads_on_when_the_disk_is_full(token):
    def refuse_writes(execute, sql, *rest):
        if sql.startswith("UPDATE"):
            raise OperationalError("database or disk is full")
        return execute(sql, *rest)

    with connection.execute_wrapper(refuse_writes):
        assert status(token["token"]) == 200


@pytest.mark.parametrize(
    "end",
    [
        lambda token: basic("bob").delete(f"/api/tokens/{token['id']}/"),
        lambda token: ApiToken.objects.update(expires=timezone.now()),
        lambda token: User.objects.update(is_active=False),
    ],
    ids=["revoked", "expired", "account closed"],
)
def test_it_stops_working(token, end):
    end(token)
    assert status(token["token"]) == 401


def test_the_page_makes_and_revokes_one(empty_project, signed_in):
    bob = signed_in("bob")
    secret = re.search(r"mwe_[\w-]{43}", bob.post("/accounts/tokens/", {"name": "<b>"}).text)[0]
    listed = bob.get("/accounts/tokens/").text
    assert (status(secret), secret in listed, "<b>" in listed) == (200, False, False)
    bob.post(f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/")
    assert status(secret) == 401

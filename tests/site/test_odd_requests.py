import pytest
from django.test import Client

from tests.site.routes import routes
from workbench.core.first_run import setup_token
from workbench.core.models import User


@pytest.mark.parametrize("state", ["empty_project", "project"])
@pytest.mark.parametrize("name", ["alice", "bob"])
def test_no_route_fails_on_an_empty_or_odd_request(request, signed_in, state, name):
    request.getfixturevalue(state)
    client = signed_in(name)
    client.raise_request_exception = False
    odd = dict.fromkeys(["q", "page", "entry", "corpus", "user", "format", "sort"], "²" + "9" * 30)
    failed = {
        url
        for route, url in routes()
        if route not in ("logout", "api-schema")
        for answer in (
            client.get(url),
            client.get(url, odd),
            client.get(url, {"q": "\0"}),
            client.post(url),
        )
        if answer.status_code >= 500
    }
    assert failed == set()


def test_the_first_run_link_works_once(db, client):
    link = f"/accounts/setup/{setup_token()}/"
    password = dict.fromkeys(["password1", "password2"], "correct horse battery")
    assert (
        client.post("/accounts/setup/guess/", {"username": "erin", **password}).status_code == 404
    )
    client.post(link, {"username": "alice", **password})
    Client().post(link, {"username": "erin", **password})
    assert list(User.objects.values_list("username", "is_superuser")) == [("alice", True)]


def test_a_foreign_host_name_is_refused(db, client):
    assert client.get("/accounts/login/", headers={"Host": "example.org"}).status_code == 400

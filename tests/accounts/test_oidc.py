import socket

import pytest
import requests
from django.test import Client

from tests.accounts.clients import who
from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, NOOR, new_key, running_provider
from workbench.accounts.models import Identity
from workbench.core.models import Role, User
from workbench.team.invitations import invite


@pytest.fixture(scope="module")
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture(autouse=True)
def _configured(provider, settings, empty_project):
    provider.claims, provider.signing_key = NOOR, provider.key
    settings.OIDC_ISSUER, settings.OIDC_NAME = provider.issuer, "Campus"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, CLIENT_SECRET


@pytest.fixture
def invitation(empty_project, people):
    return invite(empty_project, people.alice, role=Role.CURATOR, days=1, places=1)[1]


def way_back(client, subject, **wish):
    """Where the provider sends the browser, once this person has signed in there."""
    address = client.post("/accounts/oidc/", wish)["Refresh"].removeprefix("0; url=")
    answer = requests.post(address, {"sub": subject}, allow_redirects=False)
    return answer.headers["Location"]


def arrive(subject, client=None, **wish):
    client = client or Client()
    return client, client.get(way_back(client, subject, **wish))


def test_an_invited_newcomer_joins_and_can_come_back(invitation, empty_project):
    assert "Join with Campus" in Client().get(f"/accounts/join/{invitation}/").text
    client, answer = arrive("1001", invitation=invitation)
    assert (who(client), answer.url) == ("Noor-Haddad", "/projects/pilot/")
    noor = User.objects.get(email="noor@example.org")
    assert (noor.role_in(empty_project), noor.has_usable_password()) == (Role.CURATOR, False)
    client, answer = arrive("1001", next="/projects/pilot/jobs/")
    assert (who(client), answer.url) == ("Noor-Haddad", "/projects/pilot/jobs/")
    assert arrive("1001", next="https://example.org/")[1].url == "/"
    assert "only way to sign in" in client.post("/accounts/oidc/disconnect/").text


def test_names_that_the_id_token_lacks_are_asked_for(provider, invitation):
    provider.claims, provider.userinfo = {}, NOOR | {"sub": "1001"}
    assert who(arrive("666", invitation=invitation)[0]) is None
    assert who(arrive("1001", invitation=invitation)[0]) == "Noor-Haddad"
    assert User.objects.get(username="Noor-Haddad").email == NOOR["email"]


def test_an_invitations_last_place_goes_to_one_person(invitation):
    late = Client()
    back = way_back(late, "666", invitation=invitation)
    arrive("1001", invitation=invitation)
    assert "This invitation has expired" in late.get(back).text
    assert (who(late), Identity.objects.count()) == (None, 1)


def test_the_uninvited_get_no_account_or_with_open_sign_up_no_project(settings):
    client, answer = arrive("1001")
    assert (who(client), answer.status_code, User.objects.count()) == (None, 400, 5)
    settings.OIDC_SIGN_UP = True
    assert arrive("1001")[0].get("/api/projects/").json()["count"] == 0


@pytest.mark.parametrize("verified", [False, True])
def test_a_matching_name_or_email_never_opens_an_account(provider, settings, verified):
    email = "alice@example.org"
    User.objects.filter(username="alice").update(email=email)
    provider.claims = {"preferred_username": "alice", "email": email, "email_verified": verified}
    assert who(arrive("666")[0]) is None
    settings.OIDC_SIGN_UP = True
    assert who(arrive("666")[0]) == "alice-2"
    assert User.objects.get(username="alice-2").email == (email if verified else "")


def test_an_account_is_connected_and_disconnected_by_its_owner(signed_in):
    assert who(arrive("1001", signed_in("bob"))[0]) == "bob"
    assert not Identity.objects.exists()
    bob, _ = arrive("1001", signed_in("bob"), connect="")
    assert "another account" in arrive("1001", signed_in("dave"), connect="")[1].text
    assert who(arrive("1001")[0]) == "bob"
    bob.post("/accounts/oidc/disconnect/")
    assert who(arrive("1001")[0]) is None


def test_a_closed_account_stays_closed(signed_in):
    arrive("1001", signed_in("bob"), connect="")
    User.objects.update(is_active=False)
    assert "not active" in arrive("1001")[1].text


def test_an_answer_meant_for_another_browser_is_refused(settings):
    settings.OIDC_SIGN_UP = True
    assert Client().get(way_back(Client(), "1001")).status_code == 400


@pytest.mark.parametrize(
    "claims",
    [{"nonce": "other"}, {"aud": "other"}, {"iss": "https://example.org"}, {"exp": 1}, None],
)
def test_a_token_with_a_wrong_claim_or_signature_is_refused(provider, settings, claims):
    settings.OIDC_SIGN_UP = True
    if claims:
        provider.claims = NOOR | claims
    else:
        provider.signing_key = new_key()
    assert (arrive("1001")[1].status_code, Identity.objects.count()) == (400, 0)


def test_a_provider_that_is_down_gets_a_message(settings, client):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.OIDC_ISSUER = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "Campus did not work" in client.post("/accounts/oidc/").text

import re
import threading
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.db.models import F
from django.test import Client

from tests.accounts.clients import basic, who
from tests.installation import PASSWORD
from workbench.accounts import attempts
from workbench.accounts.models import Attempt
from workbench.core.models import User

NEW = "a new long phrase"


def sign_in(name, password, address="192.0.2.1", path="/accounts/login/"):
    client = Client(REMOTE_ADDR=address)
    return client, client.post(path, {"username": name, "password": password}, follow=True)


def set_password(link):
    client = Client()
    if (opened := client.get(link)).status_code == 302:
        client.post(opened.url, {"new_password1": NEW, "new_password2": NEW})
    return who(client)


@pytest.fixture
def ask_for_mail(people, settings, mailoutbox):
    settings.HAS_MAIL = True
    User.objects.filter(username="bob").update(email="bob@example.org")

    def ask(email, **headers):
        answer = Client().post("/accounts/reset/", {"email": email}, headers=headers)
        for thread in threading.enumerate():
            if thread.name == "reset-mail":
                thread.join()
        return answer

    return ask


def test_wrong_passwords_on_the_page_and_the_api_count_together(people):
    for _ in range(attempts.FROM_ONE_ADDRESS // 2):
        assert sign_in("bob", "guess")[1].status_code == 200
        assert (
            basic("Bob", "guess", REMOTE_ADDR="192.0.2.1").get("/api/projects/").status_code == 401
        )
    client, page = sign_in("bob", PASSWORD)
    assert (page.status_code, who(client)) == (429, None)
    assert "Try again in 15 minutes" in page.text
    refused = basic("bob", REMOTE_ADDR="192.0.2.1").get("/api/projects/")
    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 900
    assert "Too many" in refused.json()["detail"]

    assert who(sign_in("bob", PASSWORD, "192.0.2.2")[0]) == "bob"
    assert who(sign_in("dave", PASSWORD)[0]) == "dave"
    Attempt.objects.update(expires=F("expires") - attempts.WINDOW)
    assert who(sign_in("bob", PASSWORD)[0]) == "bob"


def test_right_passwords_are_never_limited(people):
    script = basic("bob")
    assert {script.get("/api/projects/").status_code for _ in range(15)} == {200}


@pytest.mark.parametrize(
    ("limit", "guesses", "address"),
    [
        ("ON_ONE_ACCOUNT", [("bob", f"192.0.2.{n}") for n in range(3)], "198.51.100.1"),
        ("BY_ONE_ADDRESS", [(f"user{n}", "192.0.2.1") for n in range(3)], "192.0.2.1"),
        ("FROM_ONE_ADDRESS", [("bob", f"2001:db8::{n}") for n in range(3)], "2001:db8::ffff"),
    ],
)
def test_spreading_the_guesses_does_not_escape_the_limits(
    people, monkeypatch, limit, guesses, address
):
    monkeypatch.setattr(attempts, limit, 3)
    for name, source in guesses:
        sign_in(name, "guess", source)
    assert sign_in("bob", PASSWORD, address)[1].status_code == 429


def test_the_admin_has_no_sign_in_of_its_own(people):
    User.objects.create_superuser("root", password=PASSWORD)
    client, page = sign_in("root", PASSWORD, path="/admin/login/")
    assert (who(client), page.request["PATH_INFO"]) == (None, "/accounts/login/")


def test_a_mailed_link_sets_the_password_once_and_ends_other_sessions(
    ask_for_mail, mailoutbox, signed_in, settings
):
    settings.PUBLIC_URL = "https://mwe.example.org"
    elsewhere = signed_in("bob")
    ask_for_mail("Bob@example.org", Host="localhost")
    [mail] = mailoutbox
    path = re.search(r"https://mwe.example.org(\S+)", mail.body)[1]
    assert (mail.to, set_password(path)) == (["bob@example.org"], "bob")
    assert who(sign_in("bob", NEW)[0]) == "bob"
    assert (set_password(path), who(elsewhere)) == (None, None)


def test_asking_for_a_link_tells_nothing_about_the_address(ask_for_mail, mailoutbox):
    def answers(email):
        pages = [ask_for_mail(email) for _ in range(attempts.FROM_ONE_ADDRESS + 1)]
        return [(page.status_code, re.sub(r'value="[^"]*"', "", page.text)) for page in pages]

    known = answers("bob@example.org")
    assert known == answers("nobody@example.org")
    assert "Too many attempts" in known[-1][1]
    assert len(mailoutbox) == attempts.FROM_ONE_ADDRESS


def test_without_mail_the_page_says_whom_to_ask(people, client, mailoutbox):
    User.objects.update(email="bob@example.org")
    assert "sends no mail" in client.post("/accounts/reset/", {"email": "bob@example.org"}).text
    assert not mailoutbox


def test_the_commands_link_lets_in_someone_who_was_locked_out(people, command):
    for _ in range(attempts.FROM_ONE_ADDRESS):
        sign_in("bob", "guess")
    assert set_password(command("reset_password", "bob")["link"]) == "bob"
    assert who(sign_in("bob", NEW)[0]) == "bob"
    with pytest.raises(CommandError, match="no account “nobody”"):
        command("reset_password", "nobody")


def test_a_link_lasts_a_day(people, command, monkeypatch):
    from django.contrib.auth.tokens import default_token_generator as generator

    link, later = command("reset_password", "bob")["link"], generator._now() + timedelta(hours=25)
    monkeypatch.setattr(generator, "_now", lambda: later)
    assert set_password(link) is None


def test_an_administrator_makes_links_and_a_manager_cannot(empty_project, people, signed_in):
    people.root = User.objects.create_superuser("root")
    asked = {"action": "make_reset_links", "_selected_action": people.bob.pk}
    route = f"/api/users/{people.dave.pk}/reset-link/"
    assert signed_in("alice").post("/admin/core/user/", asked).status_code == 403
    assert signed_in("alice").post(route).status_code == 403
    page = signed_in("root").post("/admin/core/user/", asked).text
    assert set_password(re.search(r'value="(http[^"]+)"', page)[1]) == "bob"
    assert set_password(signed_in("root").post(route).json()["link"]) == "dave"


def test_changing_the_email_or_the_password_takes_the_password(people, signed_in):
    bob, new = signed_in("bob"), {"new_password1": NEW, "new_password2": NEW}
    for given, changed in (("guess", False), (PASSWORD, True)):
        bob.post("/accounts/", {"email": "b@example.org", "old_password": given})
        bob.post("/accounts/password/", {"old_password": given, **new})
        people.bob.refresh_from_db()
        assert (bool(people.bob.email), people.bob.check_password(NEW)) == (changed, changed)
    assert (who(bob), Attempt.objects.count()) == ("bob", 2)


def test_signing_out_twice_does_not_lead_the_next_sign_in_back_there(db, client):
    assert client.post("/accounts/logout/").url == "/accounts/login/"

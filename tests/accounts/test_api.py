from tests.accounts.clients import basic, script
from tests.installation import PASSWORD
from workbench.accounts import tokens
from workbench.accounts.models import Attempt
from workbench.core.models import User

NEW = "a new long phrase"


def test_a_script_changes_its_email_and_password_with_the_password(empty_project, signed_in):
    bob, elsewhere = signed_in("bob"), signed_in("bob")

    def change(what, old, **new):
        return bob.post(f"/api/account/{what}/", {"old_password": old, **new})

    assert "old_password" in change("email", "guess", email="b@example.org").json()
    assert (
        "too common"
        in change("password", PASSWORD, new_password="password").json()["new_password"][0]
    )
    change("email", PASSWORD, email="bob@example.org")
    change("password", PASSWORD, new_password=NEW)
    account = basic("bob", NEW).get("/api/account/").json()
    assert (account["email"], Attempt.objects.count()) == ("bob@example.org", 1)
    assert account["memberships"] == [{"project": "pilot", "role": "annotator"}]
    assert [client.get("/api/account/").status_code for client in (bob, elsewhere)] == [200, 401]


def test_an_administrator_manages_accounts_but_not_with_a_token(project, people):
    admin = User.objects.create_superuser("root", password=PASSWORD)
    root, by_token = basic("root"), script(f"Bearer {tokens.create(admin, name='A')[1]}")
    fay = f"/api/users/{root.post('/api/users/', {'username': 'fay'}).json()['id']}/"
    root.post(f"{fay}memberships/", {"project": "pilot", "role": "curator"})
    assert by_token.get(fay).json()["memberships"] == [{"project": "pilot", "role": "curator"}]
    assert {root.post("/api/users/", {"username": n}).status_code for n in ("Fay", "\uff46ay")} == {
        400
    }
    assert by_token.post(f"{fay}reset-link/").status_code == 403

    token, secret = tokens.create(people.bob, name="B")
    bob, url = script(f"Bearer {secret}"), f"/api/users/{people.bob.pk}/"
    key = bob.get("/api/projects/pilot/occurrences/").json()["results"][0]["key"]
    labels = {"labels": [{"occurrence": key, "value": "literal"}]}
    bob.post("/api/projects/pilot/actions/", labels, "application/json")
    root.delete(f"{url}tokens/{token.pk}/")
    assert bob.get("/api/account/").status_code == 401
    removals = [root.delete(path).status_code for path in (url, f"/api/users/{admin.pk}/", fay)]
    assert removals == [400, 400, 204]

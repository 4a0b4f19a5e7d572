"""Walks every route with every method, as every kind of caller, over two furnished projects."""

import json
import re
from collections import defaultdict
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.test import Client
from django.urls import resolve
from lxml import html

from lexicon.services.projects import create_project
from tests.accounts.provider import running_provider
from tests.site.access_table import table
from tests.site.routes import all_patterns
from tests.site.world import furnish
from workbench.core.backups.archive import stored_files
from workbench.core.models import Job

# Erin manages another project. Every name and text of a project holds its word.
OWN, FOREIGN = "Pilot", "Zanzibar"
BACKUP = "20200101T000000Z-on-request.zip"
ALLOWED = {
    "-": set(),
    "owner": {"bob"},
    "admin": {"root"},
    "manager": {"root", "alice"},
    "curator": {"root", "alice", "carol"},
    "curates": {"root", "alice", "carol", "erin"},
    "annotator": {"root", "alice", "carol", "bob"},
    "user": {"root", "alice", "carol", "bob", "erin"},
    "anyone": {"root", "alice", "carol", "bob", "erin", None},
}
HIDDEN = {"alice": FOREIGN, "carol": FOREIGN, "bob": FOREIGN, "erin": OWN, None: OWN}
FILTERS = ("corpus", "entry", "selection", "job", "sentence", "action", "lexicon")
# Fields without which a route would answer 400 before it looked for the thing.
BODY = {"decision": "dismiss", "kind": "missed", "form": "bit", "features": "POS=N"}
BODY |= {"old": "ADV", "new": "literal", "category": "ADV"}
INLINE = html.etree.XPath(
    "//style | //@style | //script[not(@src or @type='application/json')]"
    " | //@*[starts-with(name(), 'on') or starts-with(name(), 'hx-on')]"
)


class Site:
    def __init__(self, people, own, foreign):
        self.own, self.foreign, self.sessions = own, foreign, {None: ""}
        self.client = Client(raise_request_exception=False)
        for name in ALLOWED["user"]:
            self.client.cookies.clear()
            self.client.force_login(getattr(people, name))
            self.sessions[name] = self.client.cookies[settings.SESSION_COOKIE_NAME].value

    def call(self, name, method, url, **data):
        """Nothing that it does lasts, so each caller meets the same things."""
        if "backups" in url and not default_storage.exists(f"backups/{BACKUP}"):
            default_storage.save(f"backups/{BACKUP}", ContentFile(b"PK"))
        self.client.cookies.clear()
        self.client.cookies[settings.SESSION_COOKIE_NAME] = self.sessions[name]
        body = {**BODY, "other": self.own["rival"], **data}
        if "/join/" in url:
            body["token"] = self.own["invitation_link"]
        with transaction.atomic():
            answer = self.client.generic(
                method, url, "" if method == "GET" else json.dumps(body), "application/json"
            )
            answer.body = answer.getvalue().decode(errors="replace")
            transaction.set_rollback(True)
        return answer


@pytest.fixture
def site(furnished, people, run_jobs, settings):
    other = create_project(name=FOREIGN, owner=people.erin)
    foreign = furnish(other, people.erin, people.erin, run_jobs, word=FOREIGN, versions=3)
    Job.objects.create(kind="backup", state="done", result={"name": BACKUP, "rows": 0, "files": 0})
    with running_provider() as provider:
        settings.OIDC_ISSUER = provider.issuer
        yield Site(people, furnished | {"backup": BACKUP}, foreign)
    default_storage.delete(f"backups/{BACKUP}")


def requests_of(ids):
    """Each method that an API route has, and on a page GET and POST, with the role that it takes."""
    for read, write, address in table():
        url = address.format_map(ids)
        view = resolve(urlsplit(url).path).func
        methods = {"get", "post"}
        if hasattr(view, "actions"):
            methods = view.actions.keys() & set(view.cls.http_method_names) - {"head"}
        for method in sorted(methods):
            yield method.upper(), address, url, read if method == "get" else write


def outcome(answer):
    """The status, with the redirects that turn someone away as 401 and 403."""
    target = answer.get("Location", "")
    if "/login/" in target and "next=" in target:
        return 401
    return 403 if target == "/admin/" else answer.status_code


def expected(name, role, url):
    if name in ALLOWED[role]:
        return {200, 201, 202, 204, 302, 400}
    if role == "-" or (name and url.startswith("/admin/")):
        return {401, 403, 404, 405}
    if name is None:
        return {401}
    return {404} if role == "owner" or (name == "erin" and "/projects/" in url) else {403}


def wrong_answers(site):
    for method, address, url, role in requests_of(site.own):
        # In a project an administrator is a manager. The next walk is made as one.
        for name in ALLOWED["anyone"] - {
            "root" if "{project}" in address and role != "admin" else ""
        }:
            answer = site.call(name, method, url)
            if outcome(answer) not in expected(name, role, url):
                yield f"{method} {url} takes {role}, and gives {name} {outcome(answer)}"
            if name in HIDDEN and HIDDEN[name] in answer.body and "/join/" not in url:
                yield f"{method} {url} shows {name} something of {HIDDEN[name]}"
            if "default-src 'self'" not in answer["Content-Security-Policy"]:
                yield f"{method} {url} has no content security policy"
            is_page = answer.body.strip() and "html" in answer.get("Content-Type", "")
            if is_page and name in ("root", "alice") and INLINE(html.fromstring(answer.body)):
                yield f"{method} {url} has an inline script or style, which the policy refuses"


def foreign_things_reached(site):
    """Even an administrator, who may open both projects, cannot reach into one through the other."""
    for method, address, url, role in requests_of(site.own):
        kinds = set(re.findall(r"{(\w+)}", address)) & set(site.foreign)
        if role in ("-", "curates") or "models/compare/" in url:
            continue
        name = "root" if "project" in kinds else "alice"
        for kind in kinds - {"project"}:
            ids = site.own | {kind: site.foreign[kind]}
            swapped = address.format_map(ids)
            answer = site.call(name, method, swapped, other=ids["rival"])
            # A script's routes answer 400 with a message. It counts if one's own thing does not get it.
            if answer.status_code != 404 and (
                answer.status_code != 400 or answer.body == site.call(name, method, url).body
            ):
                yield f"{method} {swapped} gives {answer.status_code} for a foreign {kind}"


def foreign_things_filtered(site):
    """Filters that are refused together are tried apart, since one may hide what the others do."""
    for method, address, url, role in requests_of(site.own):
        if method == "GET" and role != "-" and "{project}" in address:
            queries = [f"{kind}={site.foreign[kind]}" for kind in FILTERS]
            start = f"{url}{'&' if '?' in url else '?'}show=all&"
            together = site.call("alice", method, start + "&".join(queries))
            apart = (site.call("alice", method, start + query) for query in queries)
            for answer in [together] if together.status_code == 200 else apart:
                if FOREIGN in answer.body or answer.status_code >= 500:
                    yield f"GET {url} fails on a foreign filter, or shows the other project"


def files_served(site):
    """Stored files have no address but the routes above."""
    names = list(stored_files(""))
    assert any("safetensors" in name for name in names)
    for name in names:
        for root in ("/", "/media/", "/files/", "/static/", "/static/../files/"):
            if site.call("alice", "GET", root + name).status_code != 404:
                yield f"{root}{name} is served"


def test_the_table_knows_every_route():
    samples = defaultdict(lambda: 1, backup=BACKUP, sentence="a" * 15, occurrence="a-1-1,2")
    known = {resolve(urlsplit(address.format_map(samples)).path).route for *_, address in table()}
    unknown = set(all_patterns()) - known
    assert not unknown, "Add a line to access_table.py for each of:\n" + "\n".join(sorted(unknown))


@pytest.mark.timeout(1800)
def test_each_route_lets_in_whom_the_table_names_and_keeps_to_its_project(site):
    walks = (wrong_answers, foreign_things_reached, foreign_things_filtered, files_served)
    faults = [fault for walk in walks for fault in walk(site)]
    assert not faults, "\n".join(faults)

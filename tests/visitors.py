"""People who use a running installation over HTTP, without the cost of a browser."""

import json
import re
import threading
import time
import uuid
import zlib
from collections import Counter, defaultdict
from contextlib import contextmanager
from urllib.parse import urlsplit

import urllib3

# Any secret will do, if the cookie and the header agree.
CSRF = "x" * 32
LINE = re.compile(r'<div class="line\b[^>]*>')
ATTRIBUTE = re.compile(r'data-(\w+)="([^"]*)"')
RETRY_SECONDS = 0.2
PATIENCE_SECONDS = 240
STORED = (
    "SELECT a.token, j.sentence_key, j.entry_id, j.positions, j.value "
    "FROM annotation_judgment j JOIN annotation_action a ON a.id = j.action_id"
)


def until(condition, pause=0.05):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(pause)
    return value


def sessions(installation):
    """A session for each user, by name. A hundred passwords would take a minute to check."""
    code = (
        "from django.test import Client\n"
        "for user in User.objects.all():\n"
        "    (client := Client()).force_login(user)\n"
        "    print(user.username, client.session.session_key)"
    )
    return dict(map(str.split, installation.python(code).splitlines()))


class Visitor:
    def __init__(self, installation, project, session):
        self.installation, self.project = installation, project
        headers = {
            "Cookie": f"workbench_session={session}; workbench_csrf={CSRF}",
            "X-CSRFToken": CSRF,
            "Accept": "application/json",
        }
        self._http = urllib3.PoolManager(headers=headers, retries=False, timeout=PATIENCE_SECONDS)

    def request(self, path, **body):
        """A GET, or with `json` or `fields` a POST."""
        method = "POST" if {"json", "fields"} & body.keys() else "GET"
        return self._http.request(method, self.installation.url + path, **body)

    def call(self, path, **body):
        return self.request(f"/api/projects/{self.project}/{path}", **body)

    def api(self, path, **body):
        answer = self.call(path, **body)
        assert answer.status < 300, (answer.status, answer.data)
        return answer.json()

    def job(self, job):
        return self.api(f"jobs/{job['id']}/")

    def ended(self, job):
        """The job, once it has."""
        return until(lambda: (now := self.job(job))["finished"] and now, pause=0.2)


class Annotator(Visitor):
    """Makes the review page's requests, and like its outbox sends each until it is acknowledged."""

    def __init__(self, *args):
        super().__init__(*args)
        self.acknowledged = []  # (token, occurrence, value)
        self.failures = []
        self.cut_short = Counter()  # by kind of request
        self.seconds = defaultdict(list)  # by kind of request
        self.lines, self._query = [], ""

    def open(self):
        self._draw(self._insist("open", ""))

    def load_page(self):
        html = {**self._http.headers, "Accept": "text/html"}
        self._try("page", f"?{self._query}", headers=html)

    def open_entry(self, entry):
        """Looks at an entry's first screen, and comes back."""
        self._try("entry", f"?entry={entry}")

    def confirm(self):
        """Presses Enter, having corrected about a line in five."""
        labels = [
            {
                "occurrence": line["occurrence"],
                "value": line["value"]
                if zlib.crc32(line["occurrence"].encode()) % 5
                else "literal",
                "suggestion": line["suggestion"],
            }
            for line in self.lines
            if line["status"] == "suggested"
        ]
        assert labels, "No line is left to label."
        token, query = uuid.uuid4().hex, self._query
        body = {"labels": labels, "how": "confirmed", "next": True, "token": token}
        screen = self._insist("save", f"act/?{query}", json=body)
        self.acknowledged += [(token, label["occurrence"], label["value"]) for label in labels]
        self._draw(screen)
        self._try("counts", f"counts/?{query}")

    def _draw(self, answer):
        screen = json.loads(answer)
        self.lines = [dict(ATTRIBUTE.findall(tag)) for tag in LINE.findall(screen["html"])]
        self._query = urlsplit(screen["url"]).query
        if self.lines:
            self._try("detail", f"lines/{self.lines[0]['id']}/?{self._query}")

    def _insist(self, kind, path, **body):
        return until(lambda: self._try(kind, path, **body), RETRY_SECONDS)

    def _try(self, kind, path, **body):
        started = time.perf_counter()
        try:
            answer = self.request(f"/projects/{self.project}/review/{path}", **body)
        except urllib3.exceptions.HTTPError as error:
            self.failures.append((0, str(error)))
            self.cut_short[kind] += isinstance(error, urllib3.exceptions.ProtocolError)
            return None
        assert answer.status == 200 or answer.status >= 500, (answer.status, answer.data)
        if answer.status != 200:
            self.failures.append((answer.status, answer.data.decode()))
            return None
        self.seconds[kind].append(time.perf_counter() - started)
        return answer.data


@contextmanager
def labelling(annotators, every):
    """Each confirms a screen `every` so many seconds, starting in turn, until the block ends."""
    ended, errors = threading.Event(), []

    def work(annotator, due):
        try:
            while not ended.wait(max(0, due - time.monotonic())):
                annotator.confirm() if annotator.lines else annotator.open()
                due = max(due + every, time.monotonic())
        except Exception as error:
            errors.append(error)

    now, gap = time.monotonic(), every / len(annotators)
    threads = [
        threading.Thread(target=work, args=[annotator, now + number * gap], daemon=True)
        for number, annotator in enumerate(annotators)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        ended.set()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]


def lost_and_doubled(installation, annotators):
    """How many acknowledged judgments the database lacks, and how many it holds more than once."""
    acknowledged = Counter(label for annotator in annotators for label in annotator.acknowledged)
    stored = Counter(
        (str(token).replace("-", ""), f"{sentence:x}-{entry}-{positions}", value)
        for token, sentence, entry, positions, value in installation.query(STORED)
    )
    return (acknowledged - stored).total(), sum(stored[label] > 1 for label in acknowledged)

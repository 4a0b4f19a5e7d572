"""The three ways into and out of a project, behind one interface."""

import html
import io
from contextlib import ExitStack
from typing import NamedTuple

from django.core.management import CommandError, call_command

from workbench.core.models import Job


class Told(NamedTuple):
    """What the user is shown after an import."""

    refused: bool
    text: str


class Command:
    def __init__(self, folder):
        self.output = folder / "exported"

    def send(self, kind, paths, **options):
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in options.items()
        ]
        try:
            return Told(False, self._run("import", kind, *paths, *flags))
        except CommandError as error:
            return Told(True, str(error))

    def export(self, kind, format):
        self._run("export", kind, "--format", format, "-o", self.output)
        return self.output.read_bytes()

    def _run(self, verb, kind, *arguments):
        target, shown = "--project" if kind == "corpus" else "--lexicon", io.StringIO()
        call_command(f"{verb}_{kind}", *arguments, target, "Pilot", stdout=shown, stderr=shown)
        return shown.getvalue()


class Page:
    IMPORTS = {"corpus": "/projects/pilot/corpora/", "lexicon": "/projects/pilot/lexicon/import/"}

    def __init__(self, client, run_jobs):
        self.client, self.run_jobs = client, run_jobs

    def send(self, kind, paths, **options):
        response = self._post(kind, paths, {"encoding": "utf-8", "language": "en"} | options)
        if response.status_code != 302:
            return Told(True, html.unescape(response.text))
        job = Job.objects.filter(kind=f"import_{kind}").latest("pk")
        shown = self.client.get(response.url).text
        return Told(job.state != Job.State.DONE, html.unescape(shown))

    def export(self, kind, format):
        if kind == "corpus":
            return self.client.get("/projects/pilot/export/", {"format": format}).getvalue()
        return self.client.post("/projects/pilot/lexicon/export/", {"format": format}).getvalue()

    def _post(self, kind, paths, options):
        with ExitStack() as stack:
            files = [stack.enter_context(path.open("rb")) for path in paths]
            response = self.client.post(self.IMPORTS[kind], {"files": files, **options})
        self.run_jobs()
        return response


class Api(Page):
    ROOT = "/api/projects/pilot"
    IMPORTS = {"corpus": f"{ROOT}/corpora/", "lexicon": f"{ROOT}/lexicon-imports/"}
    EXPORTS = {"corpus": f"{ROOT}/corpora/export/", "lexicon": f"{ROOT}/lexicon-export/"}

    def send(self, kind, paths, **options):
        response = self._post(kind, paths, options)
        if response.status_code != 202:
            return Told(True, response.json()["detail"])
        job = self.client.get(f"{self.ROOT}/jobs/{response.json()['id']}/").json()
        return Told(job["state"] != "done", job["error"] or job["log"])

    def export(self, kind, format):
        return self.client.get(self.EXPORTS[kind], {"format": format}).getvalue()

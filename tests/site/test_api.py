import ast
import base64
import os
import re
import subprocess
import sys
from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.installation import PASSWORD
from tests.models_ml import corpus
from tests.samples import TREES
from tests.site.serving import serving
from tests.visitors import until
from workbench.accounts import tokens

API = "/api/projects/pilot"


def test_a_script_can_import_label_undo_and_export(add_entries, run_jobs):
    add_entries({"a bit": ["Adverb"]})
    credentials = base64.b64encode(f"carol:{PASSWORD}".encode()).decode()
    client = Client(headers={"Authorization": f"Basic {credentials}"}, enforce_csrf_checks=True)

    def exported():
        return client.get(f"{API}/corpora/export/", {"format": "ptb"}).getvalue().decode()

    job = client.post(f"{API}/corpora/", {"files": SimpleUploadedFile("t.ptb", TREES.encode())})
    run_jobs()
    assert client.get(f"{API}/jobs/{job.json()['id']}/").json()["result"]["occurrences"] == 3
    first = client.get(f"{API}/occurrences/").json()["results"][0]
    assert (first["words"][0], first["choices"]) == ("It", ["RB", "literal"])
    body = {"labels": [{"occurrence": first["key"], "value": "RB"}]}
    assert client.post(f"{API}/actions/", body, content_type="application/json").status_code == 201
    assert "(DT-MWE=1:RB a) (NN-MWE=1 bit)" in exported()
    client.post(f"{API}/actions/undo/")
    assert exported().split() == TREES.split()


def test_whoever_creates_a_project_manages_it(signed_in, empty_project):
    erin = signed_in("erin")
    made = erin.post("/api/projects/", {"name": "Her own", "language": "de"}).json()
    assert (made["slug"], made["role"]) == ("her-own", "manager")
    assert erin.get("/api/lexicons/").json()["results"] == [{"name": "Her own", "language": "de"}]
    assert [p["name"] for p in erin.get("/api/projects/").json()["results"]] == ["Her own"]
    assert erin.get("/projects/her-own/settings/").status_code == 200


def test_a_project_cannot_take_another_teams_lexicon(signed_in, empty_project):
    answer = signed_in("erin").post("/api/projects/", {"name": "Mine", "lexicon": "Pilot"})
    assert answer.status_code == 400


def test_the_script_in_the_docs_drives_a_whole_project(people, run_jobs, tmp_path):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    files = {
        "project.py": re.search(r"```python\n(.*?)```", page, re.DOTALL)[1],
        "words.tsv": "headword\tpos\na bit\tAdverb\nof course\tAdverb\n",
        "train.conllu": corpus.TRAIN_CONLLU,
        "dev.cupt": corpus.DEV_CUPT,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    environment = os.environ | {"WORKBENCH_TOKEN": tokens.create(people.erin, name="Docs")[1]}
    with serving() as url:
        script = subprocess.Popen(
            [sys.executable, "project.py", url],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
        )
        until(lambda: run_jobs() or script.poll() is not None, pause=0.1)
    printed = script.communicate()[0].decode().splitlines()
    assert script.returncode == 0
    [tagged] = ast.literal_eval(printed[1])
    assert [(mwe["positions"], mwe["category"]) for mwe in tagged["mwes"]] == [([2, 3], "ADV")]
    marks = (tmp_path / "labelled.cupt").read_text().count("1:ADV")
    assert marks == (corpus.TRAIN_CUPT + corpus.DEV_CUPT).count("1:ADV")


def test_every_error_has_a_detail(signed_in, empty_project):
    alice, as_json = signed_in("alice"), {"content_type": "application/json"}
    nested = alice.post(f"{API}/actions/", {"labels": [{"value": "RB"}]}, **as_json).json()
    assert nested["detail"] == "labels.0.occurrence: This field is required."
    assert nested["labels"] == {"0": {"occurrence": ["This field is required."]}}
    answers = [
        alice.post(f"{API}/actions/", "{", **as_json),
        alice.get(f"{API}/entries/?q=%00"),
        alice.post(f"{API}/actions/", " " * 3_000_000, **as_json),
        alice.get(f"{API}/actions/", {"created__gte": "0001-01-01T00:00+17:59"}),
        Client().get("/api/schema/"),
        signed_in("bob").get(f"{API}/members/"),
        alice.get("/api/nothing/"),
        alice.put(f"{API}/jobs/"),
    ]
    assert [answer.status_code for answer in answers] == [400, 400, 400, 400, 401, 403, 404, 405]
    assert all(answer.json()["detail"] for answer in answers)
    assert alice.options(f"{API}/selections/").status_code == 200


def test_a_script_has_what_the_review_screen_has(project, signed_in):
    project.annotators_per_item = 2
    project.save()

    def ask(name, path, **body):
        client, url = signed_in(name), f"{API}/{path}"
        return (client.post(url, body, "application/json") if body else client.get(url)).json()

    def picked(**body):
        selection = ask("carol", "selections/", **body)["selection"]
        return [o["key"] for o in ask("carol", f"occurrences/?selection={selection}")["results"]]

    def seen(name):
        history = ask(name, f"review/lines/{key}/")["history"]
        return [(said["user"], said["value"], said["comment"]) for said in history]

    line = ask("bob", "occurrences/")["results"][0]
    key, label = (
        line["key"],
        ask("bob", "review/readings/", entry=line["entry"], pos="Noun")["label"],
    )
    action = ask("bob", "actions/", labels=[{"occurrence": key, "value": label, "comment": "Odd"}])
    assert (seen("bob"), seen("dave"), seen("carol")) == ([("bob", label, "Odd")], [], [])
    [entry] = ask("bob", "review/entries/?q=BIT")["results"]
    assert (entry["headword"], entry["done"], entry["total"]) == ("a bit", 1, 3)
    ask("dave", "actions/", labels=[{"occurrence": key, "value": "literal"}])
    assert (len(seen("carol")), len(seen("dave"))) == (2, 1)
    assert picked(annotators=["bob", "dave"]) == [key]
    assert picked(action=action["id"]) == picked(occurrences=[key]) == [key]

"""An installation in which every kind of work has been done, and what its users can get out of it.

Each function runs in the installation's own process: see `inside`.
"""

import io
import json
from pathlib import Path

from django.core.management import call_command
from django.test import Client

from tests.installation import PASSWORD
from tests.models_ml import corpus
from tests.morphology import language

WORDS = "headword\tpos\tgloss\na bit\tAdverb\t=slightly\nof course\tAdverb\t🙂 <b>\n"
FILES = {
    "words.tsv": WORDS,
    "train.conllu": corpus.TRAIN_CONLLU,
    "dev.cupt": corpus.DEV_CUPT,
    "ar.conllu": language.conllu(language.sentences()),
    "ar.unimorph": "كتاب\tكتابات\tN;PL\n",
}
MODELS = (("mwe-crf", "Pilot", "dev.cupt"), ("morph", "Arabic", "ar.conllu"))
SMALLER = [f"--set={name}_size=4" for name in ("word", "affix", "character")]
ROOT = Path(__file__).parents[2]


def inside(installation, *functions):
    """Runs some of these functions in the installation, and gives the last one's result."""
    return json.loads(
        installation.python(
            f"import json, runpy, sys; sys.path.append({str(ROOT)!r})\n"
            f"module = runpy.run_path({__file__!r})\n"
            f"print(json.dumps([module[name]() for name in {functions!r}][-1]))"
        )
    )


def _run(*arguments):
    call_command(*arguments, stdout=io.StringIO(), stderr=io.StringIO())


def _write_inputs():
    for name, text in FILES.items():
        Path(name).write_text(text)


def _api(name):
    client = Client(headers={"host": "localhost"})
    client.force_login(_user(name))

    def call(path, method="post", **data):
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(client, method)(f"/api/projects/pilot/{path}", data, **options)
        assert response.status_code < 300, (path, response.content)
        return response.json()

    return call


def _user(name):
    from workbench.core.models import User

    return User.objects.get(username=name)


def _work_off():
    from workbench.core.jobs import running
    from workbench.core.models import Job

    while job := Job.objects.filter(state="queued").last():
        running.execute(job.pk)


def fill():
    from workbench.core.jobs import broker
    from workbench.core.models import Member, Project, Role, User

    _write_inputs()
    broker.prepare()
    _run("import_lexicon", "words.tsv", "--lexicon=Words")
    _run("import_corpus", "train.conllu", "dev.cupt", "--project=Pilot", "--lexicon=Words")
    _run("import_corpus", "ar.conllu", "--project=Arabic", "--language=ar")
    _run("import_dictionary", "ar.unimorph", "--dictionary=Nouns", "--language=ar")
    pilot = Project.objects.get(name="Pilot")
    for name, role in (("alice", Role.MANAGER), ("bob", Role.ANNOTATOR)):
        user = User.objects.create_user(name, password=PASSWORD, is_superuser=name == "alice")
        Member.objects.create(project=pilot, user=user, role=role)
    _annotate(_api("alice"), _api("bob"))
    _work_off()
    _run("train", "mwe-crf", "--project=Pilot")
    _run("train", "morph", "--project=Arabic", *language.TINY_OPTIONS, *SMALLER)
    _work_off()


def _annotate(alice, bob):
    from annotation.models import Occurrence
    from annotation.models.positions import from_text

    rows = Occurrence.objects.filter(sentence__edition__corpus__split="train").order_by("pk")
    values = (corpus.right_label(o.sentence.forms, from_text(o.positions)) for o in rows)
    labels = [{"occurrence": o.key, "value": next(values)} for o in rows]
    bob("actions/", labels=labels[:24])
    bob("actions/", labels=[labels[24] | {"value": "unsure", "comment": "Ask — שאל"}])
    bob("actions/", labels=labels[25:27])
    bob("actions/undo/")
    key = alice("sentences/", "get")["results"][0]["key"]
    alice(f"sentences/{key}/tags/", layer="tags", position=1, tags={"LEMMA": "feel"})
    alice(f"sentences/{key}/mwes/", positions=[1, 4], headword="feel odd", category="VERB")
    alice(f"sentences/{key}/complete/")
    entry = alice("entries/", "get")["results"][0]["id"]
    alice(f"curation/entries/{entry}/", "patch", guideline="Not of drills.")
    alice("schedules/", tagger="mwe-crf", after_judgments=1000)
    alice("invitations/", role="annotator")


def results():
    """The exports, and what each model makes of a file."""
    _write_inputs()
    made = []
    for ending in ("cupt", "conllu"):
        made.append(name := f"pilot.{ending}")
        _run("export_corpus", "--project=Pilot", f"--format={ending}", "-o", name)
    for tagger, project, file in MODELS:
        made.append(name := f"{tagger}.cupt")
        _run("tag", tagger, file, f"--project={project}", "-o", name)
    assert _user("bob").check_password(PASSWORD)
    return {name: Path(name).read_text() for name in made}


def label_more():
    """Gives the ids of the new action and of the one before it."""
    from annotation.models import Action

    before, bob = Action.objects.latest("pk").pk, _api("bob")
    line = bob("occurrences/", "get", show="todo")["results"][0]
    return before, bob("actions/", labels=[{"occurrence": line["key"], "value": "literal"}])["id"]

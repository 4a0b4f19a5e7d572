"""An installation in which every kind of work has been done, and what its users can get out of it.

Each public function is a step, which runs in the installation's own process: see `inside`.
"""

import io
import json
import shutil
from pathlib import Path

from django.core.management import call_command
from django.test import Client

from tests import samples
from tests.installation import PASSWORD
from tests.models_ml import corpus
from tests.morphology import language

WORDS = "headword\tpos\tgloss\na bit\tAdverb\t=slightly\nof course\tAdverb\t🙂 <b>\n"
# The first York is left for Alice to mark.
NAMES = "Bell\tB-PER\nleft\tO\nYork\tO\n\n" + "".join(
    f"{who}\tB-PER\n{verb}\tO\nOslo\tB-LOC\n\n"
    for who in ("Ada", "Alan", "King")
    for verb in ("saw", "left", "met")
)
FILES = {
    "words.tsv": WORDS,
    "train.conllu": corpus.TRAIN_CONLLU,
    "dev.cupt": corpus.DEV_CUPT,
    "ar.conllu": language.conllu(language.sentences()),
    "ar.unimorph": "كتاب\tكتابات\tN;PL\n",
    "names.iob2": NAMES,
    "idioms.tsv": "headword\tpos\tflexibility\ntake off\tVerb\t\nÉmile Zola\tNoun\tfixed\nof old\tAdverb\topen\n",
    "idioms.conllu": samples.conllu("We/PRON take/VERB the/DET hats/NOUN off/ADP ./PUNCT"),
}
EXPORTS = {
    "pilot.cupt": "export_corpus --project=Pilot --format=cupt",
    "pilot.conllu": "export_corpus --project=Pilot --format=conllu",
    "names.out.iob2": "export_corpus --project=Names --format=iob2",
    "idioms.cupt": "export_corpus --project=Idioms --format=cupt",
}
# Our own formats, to which a later version may add fields.
GROWING = {
    "pilot.jsonl": "export_corpus --project=Pilot --format=jsonl",
    "words.jsonl": "export_lexicon --lexicon=Words --format=jsonl",
    "idioms.out.tsv": "export_lexicon --lexicon=Idioms --format=tsv",
}
TAGGED = {
    "mwe-crf.cupt": "tag mwe-crf dev.cupt --project=Pilot",
    "morph.cupt": "tag morph ar.conllu --project=Arabic",
    "ner.iob2": "tag ner names.iob2 --project=Names",
}
SMALLER = [f"--set={name}_size=4" for name in ("word", "affix", "character")]
ROOT = Path(__file__).parents[2]
# Model files name their encoder, so the kept ones need this one for good. Its weights are random.
ENCODER = Path(__file__).parent / "released" / "encoder"


def inside(installation, *steps):
    """Gives each step's result. A step is a function's name and its arguments, or a command.

    One process does them all, since each is slow to start.
    """
    return json.loads(
        installation.python(
            f"import json, runpy, sys; sys.path.append({str(ROOT)!r})\n"
            f"module = runpy.run_path({__file__!r})\n"
            f"steps = {[list(map(str, step)) for step in steps]!r}\n"
            "print(json.dumps([module['_take'](*step) for step in steps]))"
        )
    )


def _take(name, *arguments):
    _write_inputs()
    return globals()[name](*arguments) if name in globals() else _run(name, *arguments)


def _run(*arguments):
    call_command(*arguments, "--json", stdout=(output := io.StringIO()), stderr=io.StringIO())
    return json.loads(output.getvalue())


def _write_inputs():
    for name, text in FILES.items():
        Path(name).write_text(text)
    shutil.copytree(ENCODER, "encoder", dirs_exist_ok=True)


def _api(name, project="pilot"):
    client = Client(headers={"host": "localhost"})
    client.force_login(_user(name))

    def call(path, method="post", **data):
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(client, method)(f"/api/projects/{project}/{path}", data, **options)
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
    """The work that the first release could do."""
    from workbench.core.jobs import broker
    from workbench.core.models import Member, Project, Role, User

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


def add_newer_work():
    """Entities, flexible entries, languages, translations and tokens."""
    from annotation.languages.models import Translation
    from workbench.accounts import tokens
    from workbench.core.jobs import broker
    from workbench.core.models import Project

    broker.prepare()
    _run("import_corpus", "names.iob2", "--project=Names", "--language=en", "--split=train")
    _run("import_lexicon", "idioms.tsv", "--lexicon=Idioms", "--pos=all")
    _run("import_corpus", "idioms.conllu", "--project=Idioms", "--lexicon=Idioms")
    idioms, names = _api("alice", "idioms"), _api("alice", "names")
    [gapped] = idioms("occurrences/", "get")["results"]
    idioms("actions/", labels=[{"occurrence": gapped["key"], "value": "VERB"}])
    key = names("sentences/", "get")["results"][0]["key"]
    names(f"sentences/{key}/entities/", start=2, end=3, type="LOC")
    names("languages/en/", "patch", order="SOV")
    _run("find_verbs", "tags", "--project=Pilot")
    Translation.objects.create(project=Project.objects.get(name="Arabic"), digest="0", english="In")
    tokens.create(_user("bob"), name="Script", days=3_000)
    _user("bob").identities.create(issuer="https://id.example.org", subject="b")


def train_newer_taggers():
    from tests.models_ml import names

    settings = names.QUICK | {"encoder": "encoder"}
    _run("train", "ner", "--project=Names", *(f"--set={k}={v}" for k, v in settings.items()))
    _work_off()


def results(*names):
    """The bytes of these exports and tagged files."""
    for name in names:
        _run(*(EXPORTS | GROWING | TAGGED)[name].split(), "-o", name)
    assert _user("bob").check_password(PASSWORD)
    return {name: Path(name).read_bytes().decode() for name in names}


def label_more():
    """Gives the ids of the new action and of the one before it."""
    from annotation.models import Action

    before, bob = Action.objects.latest("pk").pk, _api("bob")
    line = bob("occurrences/", "get", show="todo")["results"][0]
    return before, bob("actions/", labels=[{"occurrence": line["key"], "value": "literal"}])["id"]

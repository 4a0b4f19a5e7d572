"""Fills the installation. It runs there, in one process, since each is slow to start."""

from io import StringIO
from pathlib import Path

from django.core.management import call_command
from django.test import Client

from tests.faults.lab import LINES, sentences
from tests.models_ml import corpus
from workbench.core.models import Member, Project, Role, User

FILES = {
    "words.tsv": "headword\tpos\n" + "".join(f"{entry}\tAdverb\n" for entry in corpus.ENTRIES),
    "train.conllu": corpus.TRAIN_CONLLU,
    "lines.conllu": sentences(LINES),
}


def populate():
    """Pilot is tiny, and is trained on. Bob labels in Large, where corpora are also imported."""
    for name, text in FILES.items():
        Path(name).write_text(text)
    call_command("import_lexicon", "words.tsv", lexicon="Words", stdout=StringIO())
    for project, file in (("Pilot", "train.conllu"), ("Large", "lines.conllu")):
        call_command("import_corpus", file, project=project, lexicon="Words", stdout=StringIO())
    for name, role in (("carol", Role.CURATOR), ("bob", Role.ANNOTATOR)):
        user = User.objects.create(username=name)
        for project in Project.objects.all():
            Member.objects.create(project=project, user=user, role=role)
        (client := Client()).force_login(user)
        print(client.session.session_key)

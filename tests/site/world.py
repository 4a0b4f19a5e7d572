"""A project with one of everything that a route can name."""

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.timezone import now

from annotation.curation.models import Candidate
from annotation.languages.models import VerbSearch
from annotation.languages.typology import ORDERS
from annotation.models import Selection
from lexicon.models import Conflict
from tests import samples
from tests.models_ml import corpus
from workbench.core.models import Job

FINDINGS = {"summary": "Nothing.", "notes": [], "tables": []}


class Furnisher:
    """Works through the API, as the project's manager. `word` goes into all its names and texts."""

    def __init__(self, project, user, run_jobs, word):
        self.project, self.run_jobs, self.word = project, run_jobs, word
        self.client, self.root = Client(), f"/api/projects/{project.slug}"
        self.client.force_login(user)

    def get(self, path):
        return self.client.get(f"{self.root}/{path}").json()

    def first(self, path):
        return self.get(path)["results"][0]

    def post(self, path, client=None, /, **data):
        options = {} if {"file", "files"} & set(data) else {"content_type": "application/json"}
        answer = (client or self.client).post(f"{self.root}/{path}/", data, **options)
        assert answer.status_code < 300, (path, answer.text)
        self.run_jobs()
        if answer.status_code != 202:
            return answer.json()
        job = self.get(f"jobs/{answer.json()['id']}/")
        assert job["state"] == "done", job
        return job

    def upload(self, path, name, text, field="files", /, **data):
        file = SimpleUploadedFile(f"{self.word}-{name}", text.encode())
        return self.post(path, **{field: file}, **data)

    def lexicon(self):
        words = (
            f"headword\tpos\tglosses\na bit\tAdverb\t{self.word}\nof course\tAdverb\t{self.word}\n"
        )
        job = self.upload("lexicon-imports", "words.tsv", words)
        entry = self.first("entries/")["id"]
        Conflict.objects.create(entry_id=entry, pos="Adverb", part="glosses", theirs=self.word)
        self.post("curation/entries", headword=f"in {self.word}")
        self.upload(
            "dictionaries", "a.unimorph", f"{self.word}\tbit\tN;SG\n", name=self.word, language="en"
        )
        dictionary = self.first("dictionaries/")
        return {
            "lexicon": self.project.lexicon_id,
            "lexicon_import": job["id"],
            "entry": entry,
            "change": self.first("curation/changes/")["id"],
            "dictionary": dictionary["id"],
            "part": dictionary["parts"][0]["id"],
            "analysis": self.first(f"dictionaries/{dictionary['id']}/analyses/")["id"],
        }

    def corpora(self, annotator):
        train = samples.cupt(*corpus.sentences(self.word, f"{self.word}s"))
        job = self.upload("corpora", "train.cupt", train)
        self.upload("corpora", "dev.cupt", samples.cupt(*corpus.sentences(f"{self.word}ian")))
        self.upload(
            "corpora",
            "open.conllu",
            samples.conllu(*corpus.sentences(f"{self.word}er")),
            split="dev",
        )
        line = self.first("occurrences/?show=todo")
        action = self.post(
            "actions", annotator, labels=[{"occurrence": line["key"], "value": "ADV"}]
        )
        self.post("curation/candidates")
        return {
            "job": job["id"],
            "corpus": self.first("corpora/?split=train")["id"],
            "sentence": self.first("sentences/")["key"],
            "occurrence": line["key"],
            "line": self.get("occurrences/screen/")["after"].split(".")[0],
            "action": action["id"],
            "candidate": Candidate.objects.of(self.project).first().pk,
        }

    def languages(self):
        search = VerbSearch.objects.create(
            project=self.project,
            language="en",
            method=self.word,
            attempt=1,
            finished=now(),
            changed={"SVO": dict.fromkeys(ORDERS, 0)},
        )
        language = self.project.languages.create(code="en", name=self.word, order="SVO")
        return {"language": language.pk, "verb_search": search.pk}

    def models(self, versions):
        """Versions are numbered within a project, so only the one with more has a foreign number."""
        for seed in range(versions):
            self.post("models", tagger="mwe-baseline", seed=seed)
        self.post(f"models/{versions}/dev-lines")
        tagged = self.upload("tag/file", "a.txt", self.word, "file", tagger="mwe-baseline")
        # A real experiment would train for longer than all the rest takes.
        experiment = Job.objects.create(
            project=self.project, kind="experiment", title=self.word, state="done", result=FINDINGS
        )
        return {
            "version": versions,
            "rival": versions - 1 if versions == 2 else versions,
            "selection": Selection.objects.filter(project=self.project).last().pk,
            "schedule": self.post("schedules", tagger="mwe-baseline", after_judgments=10**6)["id"],
            "tagged": tagged["id"],
            "experiment": experiment.pk,
        }


def furnish(project, manager, annotator, run_jobs, *, word, versions=2):
    """Gives the id of one thing of each kind."""
    maker, client = Furnisher(project, manager, run_jobs, word), Client()
    client.force_login(annotator)
    return {
        "project": project.slug,
        **maker.lexicon(),
        **maker.corpora(client),
        **maker.languages(),
        **maker.models(versions),
        "lexicon_export": maker.post("lexicon-export", format="tsv")["id"],
        "member": project.members.get(user=annotator).pk,
        "invitation": maker.post("invitations", role="annotator", note=word)["id"],
    }

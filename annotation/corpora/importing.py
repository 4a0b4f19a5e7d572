"""Importing treebanks: all or nothing, beside people who are labelling."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone

from annotation.corpora import editions, planning
from annotation.corpora.matching import current_revision, from_scratch, request_matching
from annotation.corpora.occurrences import Matching
from annotation.corpora.storing import store
from annotation.models import Corpus, Edition, Tally
from annotation.signals import occurrences_found
from annotation.treebank.entities import OUTSIDE
from lexicon.services.local import add_categories
from workbench.core import schemes, uploads
from workbench.core.errors import InputError, UserError
from workbench.core.inputs import ignore_progress
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User

LISTED = 1_000
DEFAULT_LANGUAGE = "en"


@dataclass(frozen=True)
class Options:
    name: str = ""
    split: str = ""
    language: str = ""
    default_language: str = DEFAULT_LANGUAGE  # of a treebank, where none is given
    encoding: str = "utf-8"
    covers: list[str] | None = None
    tag_names: list[str] | None = None  # for JSON lines whose tags are numbers
    skip_invalid: bool = False
    # The last of the files holds the trees of the one before it.
    with_trees: bool = False


def parse_list(text: str) -> list[str] | None:
    return [name.strip() for name in text.split(",") if name.strip()] or None


def start_import(
    project: Project, files: Sequence[uploads.Reference], options: Options, user: User | None = None
) -> Job:
    if len(options.name) > 255 or len(options.language) > 20:
        raise UserError("A corpus name may have 255 characters, and a language code 20.")
    title = f"Import {uploads.describe(files)}"
    return enqueue(
        "import_corpus",
        title=title,
        project=project,
        user=user,
        files=files,
        options=asdict(options),
    )


def import_corpus(run: Run, *, files: list[uploads.Reference], options: dict[str, Any]) -> Result:
    settings = Options(**options)
    inputs = uploads.input_files(files, settings.encoding)
    trees = inputs.pop() if settings.with_trees else None
    work = Import(run, settings)
    for plan in planning.plan(
        inputs,
        name=settings.name,
        split=settings.split,
        language=settings.language,
        trees=trees,
        tag_names=settings.tag_names or (),
    ):
        work.add(plan)
    return work.publish()


@dataclass
class Import:
    run: Run
    options: Options
    passes: list[Matching] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add(self, plan: planning.Plan) -> None:
        run, project = self.run, self.run.project
        files = [
            {"name": file.name, "sha256": file.checksum()}
            for part in plan.parts
            for file in part.files
        ]
        corpus = editions.corpus_for(project, name=plan.name, split=plan.split, files=files)
        corpus.split, corpus.language = plan.split, plan.language or self._assumed_language(plan)
        edition = Edition.objects.create(
            corpus=corpus, job=run.job, attempt=run.job.attempt, files=files
        )
        matching = self._read(plan, edition)
        run.begin(f"Finding entries in {plan.name}", "sentences")
        categories = matching.source.categories
        if not project.scheme:
            project.scheme = schemes.guess_scheme(categories, has_upos=edition.has_upos)
            project.mapping = schemes.default_mapping(project.scheme) | project.mapping
        verbal = sorted(schemes.PARSEME_VERBAL) if schemes.is_verbal_only(categories) else None
        edition.covers = self.options.covers or verbal
        matching.run(run.progress)
        self.passes.append(matching)

    def _assumed_language(self, plan: planning.Plan) -> str:
        part = plan.parts[0]
        assumed = (
            self.run.project.lexicon.language if part.of_entities else self.options.default_language
        )
        if part.language != assumed and (part.language or part.of_entities):
            advice = f"If it is in “{part.language}”" if part.language else "If it is not"
            self.run.log(
                f"“{plan.name}” is taken to be in the language “{assumed}”. {advice}, "
                "import it again with --language, or with the Language field filled in."
            )
        return assumed

    def _read(self, plan: planning.Plan, edition: Edition) -> Matching:
        """Store the sentences. Gives the pass that finishes matching them."""
        run, annotated = self.run, False
        total = sum(part.file.path.stat().st_size for part in plan.parts)
        run.begin(f"Reading {plan.name}", "bytes")
        early = from_scratch(run.project, edition)
        pages = store(plan, edition, early.matcher, skip_invalid=self.options.skip_invalid)
        with closing(pages):
            for page in pages:
                self.skipped += map(str, page.skipped)
                for line in [*(f"Skipped {error}" for error in page.skipped), *page.notes]:
                    run.log(line)
                run.progress(page.bytes_read, total)
                # A file's own MWEs become entries, so its matching must wait until all are known.
                if not (annotated := annotated or page.annotated):
                    early.run(ignore_progress, page.matching)
        if not edition.sentence_count:
            cause = f" The first fault: {self.skipped[0]}" if self.skipped else ""
            raise InputError(plan.name, f"there are no sentences to import.{cause}")
        if edition.iob_layouts and not edition.entity_counts:
            self._warn_if_outside(plan, edition)
        return from_scratch(run.project, edition) if annotated else early

    def _warn_if_outside(self, plan: planning.Plan, edition: Edition) -> None:
        if OUTSIDE in edition.sentences.earliest("pk").source.entity_tags:
            self.run.log(
                f"“{plan.name}” has no entity, and its O tags are gold: training will believe them. "
                "If nobody has annotated it yet, import it again with _ in place of O."
            )

    def publish(self) -> Result:
        project, new = self.run.project, [matching.edition for matching in self.passes]
        result: Result = {
            "corpora": [
                {"name": c.name, "split": c.split, "language": c.language}
                for c in (e.corpus for e in new)
            ],
            "sentences": sum(edition.sentence_count for edition in new),
            "words": sum(edition.word_count for edition in new),
            "occurrences": Tally.objects.filter(edition__in=new).totals()["total"],
            "skipped": self.skipped[:LISTED],
            "set_aside": sum(self._report_replacement(edition) for edition in new),
        }
        if entities := sum(sum(edition.entity_counts.values()) for edition in new):
            result["entities"] = entities
        with self.run.publishing(result):
            Project.objects.filter(pk=project.pk, scheme="").update(
                scheme=project.scheme, mapping=project.mapping
            )
            for matching in self.passes:
                self._reveal(matching)
            request_matching(project)
            editions.request_tidying(project)
            transaction.on_commit(lambda: occurrences_found.send(Corpus, project=project))
        return result

    def _reveal(self, matching: Matching) -> None:
        project, edition = self.run.project, matching.edition
        up_to_date = edition.matched_revision == current_revision(project)
        add_categories(project, matching.source.readings)
        if up_to_date and not self.options.covers:
            # The entries just added came from this edition, which has matched them already.
            edition.matched_revision = current_revision(project)
        edition.published = timezone.now()
        edition.save()
        edition.corpus.edition = edition
        edition.corpus.save()

    def _report_replacement(self, edition: Edition) -> int:
        if edition.corpus.edition_id:
            self.run.log(f"This replaces the earlier import of “{edition.corpus}”.")
        lost = editions.judged_elsewhere(edition.corpus, edition)
        for sentence in lost:
            self.run.log(f"No longer in the corpus; its judgments are set aside: {sentence}")
        return len(lost)

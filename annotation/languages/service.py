"""A project's languages: what it has edited or imported, laid over the shipped ones."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from annotation.languages import wals
from annotation.languages.family import Branch, tree
from annotation.languages.models import Language
from annotation.languages.typology import SEPARATOR, SHIPPED, branches
from annotation.models import Corpus
from workbench.core import uploads
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.queueing import enqueue
from workbench.core.jobs.running import Run
from workbench.core.models import Job, Project, User

LONGEST = {"code": 20, "name": 100, "lineage": 500}


def described(project: Project, codes: Iterable[str]) -> dict[str, Language]:
    codes = list(codes)
    rows = {row.code: row for row in project.languages.filter(code__in=codes)}
    return {code: rows.get(code) or _default(project, code) for code in codes}


def order_of(project: Project, code: str) -> str:
    return described(project, [code])[code].order


def family_tree(languages: Iterable[Language]) -> Branch:
    return tree({language.code: branches(language.lineage) for language in languages})


def in_use(project: Project) -> list[str]:
    return sorted(set(Corpus.objects.of(project).values_list("language", flat=True)))


def listed(project: Project, search: str = "") -> list[Language]:
    """Those of its corpora first."""
    used = in_use(project)
    known = {code: _default(project, code) for code in (*used, *SHIPPED)}
    known |= {row.code: row for row in project.languages.all()}
    found = (
        language
        for language in known.values()
        if search.casefold() in f"{language} {language.order} {language.lineage}".casefold()
    )
    return sorted(found, key=lambda each: (each.code not in used, str(each).casefold()))


def _default(project: Project, code: str) -> Language:
    if code not in SHIPPED:
        return Language(project=project, code=code)
    shipped = SHIPPED[code]._asdict()
    return Language(project=project, code=code, source=Language.Source.SHIPPED, **shipped)


@transaction.atomic
def edit(project: Project, code: str, **changes: str) -> Language:
    """Change its `name`, `order` or `lineage`."""
    project.lock()
    language = described(project, [code := code.strip()])[code]
    for name, value in changes.items():
        setattr(language, name, value)
    language.lineage = SEPARATOR.join(branches(language.lineage))
    if not (code and _fits(language)):
        limits = ", ".join(f"a {name} of {most}" for name, most in LONGEST.items())
        raise UserError(f"A language needs a code, and may have at most {limits} characters.")
    language.source = Language.Source.EDITED
    language.save()
    return language


def forget(project: Project, code: str) -> None:
    """Go back to what is shipped, if anything."""
    project.languages.filter(code=code).delete()


def _fits(language: Language) -> bool:
    return all(len(getattr(language, name)) <= most for name, most in LONGEST.items())


def start_import(
    project: Project,
    files: Sequence[uploads.Reference],
    encoding: str = "utf-8",
    user: User | None = None,
) -> Job:
    title = f"Import languages from {uploads.describe(files)}"
    return enqueue(
        "import_languages", title=title, project=project, user=user, files=files, encoding=encoding
    )


def import_wals(run: Run, *, files: list[uploads.Reference], encoding: str) -> Result:
    """Shipped and edited languages stay as they are. Of a language's dialects, the first is taken."""
    run.begin("Reading the table", "bytes")
    rows = [
        Language(project=run.project, code=code, source=Language.Source.WALS, **found._asdict())
        for file in uploads.input_files(files, encoding)
        for code, found in wals.read(file, run.progress)
    ]
    usable = {row.code: row for row in reversed(rows) if row.code and _fits(row)}
    with run.publishing(result := {"rows": len(rows), "skipped": len(rows) - len(usable)}):
        run.project.lock()
        run.project.languages.filter(source=Language.Source.WALS).delete()
        kept = {*SHIPPED, *run.project.languages.values_list("code", flat=True)} & set(usable)
        new = Language.objects.bulk_create(row for row in usable.values() if row.code not in kept)
        result.update(languages=len(new), kept=len(kept))
    return result

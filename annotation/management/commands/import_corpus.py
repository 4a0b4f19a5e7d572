from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.corpora.importing import DEFAULT_LANGUAGE, Options, parse_list, start_import
from annotation.corpora.matching import change_lexicon
from annotation.models import Split
from lexicon.models import Lexicon
from lexicon.services.projects import checked_name, create_project
from workbench.core import uploads
from workbench.core.commands import WorkbenchCommand
from workbench.core.models import Job, Project


class Command(WorkbenchCommand):
    help = "Import corpora (CoNLL-U, cupt, Penn brackets, IOB, JSON lines) and find the lexicon's entries."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH", help="files, or folders of them")
        add("--project", required=True, metavar="NAME", help="created if it does not exist")
        add("--corpus", default="", metavar="NAME", help="default: the file's or folder's name")
        add(
            "--split",
            default="",
            choices=Split.values,
            help="default: as in the file's name, else train",
        )
        add(
            "--language",
            default="",
            metavar="CODE",
            help="default: as an entity file's name says, else en",
        )
        add("--lexicon", metavar="NAME", help="the lexicon that the project uses")
        add(
            "--trees",
            type=Path,
            metavar="FILE",
            help="the same sentences' trees: bracketed, or CoNLL-U for an IOB file",
        )
        add(
            "--covers",
            default="",
            metavar="CATEGORIES",
            help="those that a cupt file annotates, with commas",
        )
        add(
            "--tag-names",
            default="",
            metavar="TAGS",
            help="for JSON lines with numbers as tags: O,B-PER,I-PER…",
        )
        add("--encoding", default="utf-8")
        add(
            "--skip-invalid",
            action="store_true",
            help="import the valid sentences and list the rest",
        )

    def run(self, **options: Any) -> Job:
        files = uploads.local([*options["paths"], *filter(None, [options["trees"]])])
        settings = Options(
            name=options["corpus"],
            split=options["split"],
            language=options["language"],
            encoding=options["encoding"],
            covers=parse_list(options["covers"]),
            tag_names=parse_list(options["tag_names"]),
            skip_invalid=options["skip_invalid"],
            with_trees=bool(options["trees"]),
        )
        return start_import(
            self._project(options["project"], options["lexicon"], settings), files, settings
        )

    def _project(self, name: str, lexicon_name: str | None, settings: Options) -> Project:
        project = Project.objects.named(name)
        if project and not lexicon_name:
            return project
        lexicon, new = Lexicon.objects.get_or_create(
            name=checked_name(lexicon_name or name),
            defaults={"language": settings.language[:20] or DEFAULT_LANGUAGE},
        )
        if new and lexicon_name:
            self.stderr.write(f"Created the lexicon “{lexicon}”, which is empty.", style_func=str)
        if project is None:
            return create_project(name=name, lexicon=lexicon)
        change_lexicon(project, lexicon)
        return project

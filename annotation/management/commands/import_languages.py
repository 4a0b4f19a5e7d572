from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.languages.service import start_import
from lexicon.services.projects import create_project
from workbench.core import uploads
from workbench.core.commands import WorkbenchCommand
from workbench.core.models import Job, Project


class Command(WorkbenchCommand):
    help = "Import languages' basic word orders and families from WALS's table of feature 81A."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, metavar="FILE", help="CSV, TSV or xlsx")
        add("--project", required=True, metavar="NAME", help="created if it does not exist")
        add("--encoding", default="utf-8")

    def run(self, **options: Any) -> Job:
        files, name = uploads.local([options["file"]]), options["project"]
        project = Project.objects.named(name) or create_project(name=name)
        return start_import(project, files, options["encoding"])

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from models_ml.experiments.catalogue import EXPERIMENTS, SIZES, SWITCHES
from models_ml.experiments.service import SPLITS, start_experiment
from models_ml.experiments.tables import Findings
from models_ml.services.training import parse_settings
from workbench.core.commands import WorkbenchCommand, find_project
from workbench.core.errors import InputError
from workbench.core.models import Job
from workbench.core.outputs import write_file


class Command(WorkbenchCommand):
    help = "Run an experiment on a project's gold, and give its tables. No model is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        names = ", ".join(EXPERIMENTS)
        parser.add_argument("experiment", choices=EXPERIMENTS, metavar="EXPERIMENT", help=names)
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument(
            "--seeds", type=int, default=1, metavar="N", help="how often to train each condition"
        )
        parser.add_argument("--split", choices=SPLITS, default=SPLITS[0], help="what to score on")
        parser.add_argument(
            "--language",
            default="",
            metavar="CODE",
            help="needed where there are several; word-order takes all, or a list with commas",
        )
        parser.add_argument(
            "-o", "--output", type=Path, metavar="DIR", help="for the .csv, .md and .tex files"
        )
        parser.add_argument(
            "--set", action="append", default=[], metavar="KEY=VALUE", help="of morph, or of ner"
        )
        for name, text in SIZES.items():
            parser.add_argument(f"--{name}", type=int, default=0, metavar="N", help=text)
        for name, text in SWITCHES.items():
            parser.add_argument(f"--{name.replace('_', '-')}", action="store_true", help=text)

    def run(self, **options: Any) -> Job:
        project = find_project(options["project"])
        if folder := options["output"]:
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(str(folder), f"cannot be made: {error.strerror}.") from None
        names = ("experiment", "seeds", "split", "language", *SIZES, *SWITCHES)
        self.job = start_experiment(
            project, settings=parse_settings(options["set"]), **{n: options[n] for n in names}
        )
        return self.job

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        findings = Findings.of(self.job.result)
        if not options["json"]:
            self.stdout.write(f"\n{findings.markdown()}")
        try:
            for name, text in findings.files().items() if options["output"] else ():
                write_file(options["output"] / name, [text])
        except InputError as error:
            raise CommandError(f"{error} The tables are on the Experiments page.") from None

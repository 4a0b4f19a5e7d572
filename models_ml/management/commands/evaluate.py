from argparse import ArgumentParser
from typing import Any

from annotation.models import Split
from models_ml.management.tagger_command import TaggerCommand
from models_ml.services.evaluation import start_evaluation
from models_ml.taggers import parseme
from workbench.core.models import Job


class Command(TaggerCommand):
    help = "Score the active model against a split's gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--split", default=Split.TEST.value, choices=Split.values)

    def run(self, **options: Any) -> Job:
        self.job = start_evaluation(self.active_version(options), split=options["split"])
        return self.job

    def handle(self, *args: Any, **options: Any) -> None:
        super().handle(*args, **options)
        if not options["json"] and (rows := self.job.result.get("measures")):
            self.stdout.write(parseme.as_text(rows))

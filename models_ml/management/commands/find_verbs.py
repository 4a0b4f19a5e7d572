from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from models_ml.word_order.options import ENCODER, KEY_VARIABLE, ROUTES, TRANSLATIONS, Options
from models_ml.word_order.searches import start_search
from workbench.core.commands import WorkbenchCommand, find_project
from workbench.core.models import Job


class Command(WorkbenchCommand):
    help = "Find the verbs of training sentences, so that they can be put in another word order."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("route", choices=ROUTES, metavar="ROUTE", help=", ".join(ROUTES))
        add("--project", required=True, metavar="NAME")
        add("--language", default="", metavar="CODES", help="with commas; default: all")
        add("--tagger-project", metavar="NAME", help="where the taggers are, if in another project")
        add(
            "--translations",
            choices=TRANSLATIONS,
            default="corpus",
            help=f"google sends the sentences to Google, with the key in {KEY_VARIABLE}",
        )
        add("--file", type=Path, help="the English: a line for each sentence, a corpus or a table")
        add("--encoding", default="utf-8")
        add("--model", default="", metavar="NAME", help="a Hugging Face translation model")
        add("--encoder", default=ENCODER, metavar="NAME", help="the one that aligns the words")

    def run(self, **options: Any) -> Job:
        taggers = options["tagger_project"]
        return start_search(
            find_project(options["project"]),
            Options(*(options[name] for name in ("route", "translations", "model", "encoder"))),
            languages=options["language"],
            tagger_project=find_project(taggers) if taggers else None,
            file=options["file"],
            encoding=options["encoding"],
        )

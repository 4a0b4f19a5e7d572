from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.corpora.exporting import FORMATS, OF_ENTITIES, TAGS, UNDECIDED, Export
from annotation.models import Split
from workbench.core.commands import WorkbenchCommand, find_project
from workbench.core.jobs.kinds import Result
from workbench.core.outputs import write_file


class Command(WorkbenchCommand):
    help = "Write a project's corpora with their gold labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--corpus", default="", metavar="NAME", help="default: all")
        parser.add_argument("--split", default="", choices=Split.values, help="default: all")
        parser.add_argument("--format", required=True, choices=FORMATS)
        parser.add_argument("--tags", default="revised", choices=TAGS, help="default: revised")
        parser.add_argument(
            "--join",
            action="store_true",
            help="write function-word MWEs as UD's fixed, or in ptb as one constituent, "
            "and list those whose tree does not allow it",
        )
        parser.add_argument(
            "--undecided",
            default="mark",
            choices=UNDECIDED,
            help="in files of entities, tag undecided words _ (the default), leave out their sentences, or tag them O",
        )
        parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE")

    def run(self, **options: Any) -> tuple[Result, str]:
        project = find_project(options["project"])
        chosen = ("format", "corpus", "split", "tags", "join", "undecided")
        export = Export(project, **{name: options[name] for name in chosen})
        write_file(options["output"], export.pieces())
        result: Result = {**export.counts}
        if export.join:
            result["unjoined"] = [item._asdict() for item in export.unjoined]
        undecided = export.entities.undecided_words
        if export.format in OF_ENTITIES:
            result["undecided"] = undecided
        if undecided:
            done = {
                "mark": "are tagged _",
                "skip": "are left out, with their sentences",
                "outside": "are tagged O",
            }[export.undecided]
            message = f"{undecided:,} undecided words {done} (see --undecided)."
            self.stderr.write(message, style_func=str)
        for item in export.unjoined:
            self.stderr.write(str(item), style_func=str)
        return (
            result,
            f"Wrote {export.counts['sentences']:,} sentences to {options['output']}.",
        )

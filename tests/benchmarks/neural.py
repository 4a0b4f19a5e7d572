"""`mwe-neural` on STREUSLE with and without Wiktionary's MWEs, on EWT's tags, and on Persian.

    WORKBENCH_TEST_DATA=… python -m tests.benchmarks.neural [RUN…] [--split dev] [--keep DIR]

Each run has a project of its own and default settings, and goes through the real commands. The test
file is imported after training. An outside scorer scores what `tag` writes; `evaluate` adds
PARSEME's measures.
"""

import argparse
import json
import os
import subprocess
import sys
from typing import NamedTuple

from tests.benchmarks.runs import chosen_runs
from tests.data import DATA
from tests.installation import installed


class Run(NamedTuple):
    files: str  # with {} for the split
    language: str = "en"
    lexicon: str = ""


STREUSLE = "mwe/streusle/streusle.{}.cupt.gz"
WIKTIONARY = "wiktionary/all-mwes.tsv"
RUNS = {
    "streusle-wiktionary": Run(STREUSLE, lexicon=WIKTIONARY),
    "ewt": Run("treebanks/ewt/ewt.{}.conllu.gz"),
    "streusle": Run(STREUSLE),
    "persian": Run("mwe/parseme-fa/fa.{}.cupt.gz", "fa"),
}


def score(task, gold, predicted):
    command = [sys.executable, DATA.parent / "tools/score", task, gold, predicted]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def import_split(installation, name, split, *options):
    run = RUNS[name]
    given = ("--project", name, "--split", split, "--language", run.language, *options)
    installation.run("import_corpus", DATA / run.files.format(split), *given)


def train(installation, name):
    """Gives the command's report, with its CPU time."""
    record = installation.home.parent / f"{name}.json"
    if not record.exists():
        options = ("--lexicon", name) if RUNS[name].lexicon else ()
        if options:
            installation.run("import_lexicon", DATA / RUNS[name].lexicon, *options, "--pos=all")
        import_split(installation, name, "train", *options)
        import_split(installation, name, "dev")
        before = os.times().children_user
        trained = installation.run("train", "mwe-neural", "--project", name)
        record.write_text(json.dumps(trained | {"cpu": os.times().children_user - before}))
    return json.loads(record.read_text())


def measure(installation, name, split):
    trained, file = train(installation, name), DATA / RUNS[name].files.format(split)
    print(
        f"{name}: {trained['words']:,} words, {trained['cpu']:.0f} s of CPU; dev {trained['dev']}"
    )
    output = installation.home.parent / f"{name}.cupt"
    tagged = installation.run("tag", "mwe-neural", file, "-o", output, "--project", name)
    print(f"  {split}: {score('tags', file, output)}")
    print(f"  {tagged['words'] / tagged['seconds']:,.0f} words/s", flush=True)
    if not trained["mwes"]:
        return
    print(f"  {split}: {score('mwe', file, output)}")
    if split == "test":
        import_split(installation, name, split)
    for row in installation.run("evaluate", "mwe-neural", "--project", name, "--split", split)[
        "measures"
    ]:
        figures = "  ".join(f"{key} {row[key]}" for key in ("gold", "f1", "token_f1"))
        print(f"  {row['name']:<16}{figures}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--split", choices=["test", "dev"], default="test", help="what to score")
    with (
        chosen_runs(parser, RUNS, keep="keep models here, and reuse them") as (options, folder),
        installed(folder / "home") as installation,
    ):
        for name in options.runs:
            measure(installation, name, options.split)


if __name__ == "__main__":
    main()

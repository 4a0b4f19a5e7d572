"""Finding verbs in Arabic and Chinese PUD by both routes, against the treebanks' gold tags.

    WORKBENCH_TEST_DATA=… python -m tests.benchmarks.verbs [--keep DIR]

It runs the real commands. Neither route reads PUD's tags or trees. The Arabic tagger learns from PADT,
and the English one from EWT. There is no other Chinese treebank in the data, so each half of Chinese
PUD is tagged by a model of the other half.
"""

import argparse
import gzip
import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from tests.data import DATA, FOLDER

PUD = {"ar": "morphology/ar_pud/ar_pud.test.conllu.gz", "zh": "ner/pud/zh_pud.conllu.gz"}
TREEBANKS = {
    "ar": "morphology/ar_padt/ar_padt.train.conllu.gz",
    "en": "treebanks/ewt/ewt.train.conllu.gz",
}
COLUMNS = ("A verb found", "It is a VERB", "VERB or AUX", "The first VERB", "The root", "Recall")


def run(*arguments):
    from django.core.management import call_command

    call_command(*map(str, arguments), stdout=sys.stderr)


def load(project, file, language, split="train"):
    options = (f"--language={language}", f"--split={split}", f"--corpus={language} {split}")
    run("import_corpus", file, f"--project={project}", *options)


def train(project, file, language, epochs):
    from models_ml.models import ModelVersion

    if not ModelVersion.objects.filter(project__name=project, language=language).exists():
        load(project, file, language)
        settings = ("--set=preset=small", f"--set=epochs={epochs}")
        run("train", "morph", f"--project={project}", f"--language={language}", *settings)


def find(project, route, taggers):
    """Each gold sentence with the first verb found in it, which is the one that is cut around."""
    from annotation.languages.models import FoundVerb
    from annotation.models import Sentence
    from models_ml.word_order.searches import clues_of
    from workbench.core.models import Project

    started, own = time.process_time(), Project.objects.named(project)
    run("find_verbs", route, f"--project={project}", f"--tagger-project={taggers}")
    print(f"{project} by {route}: {time.process_time() - started:.0f} s of CPU", file=sys.stderr)
    rows = FoundVerb.objects.filter(search__project=own)
    verbs = {row.sentence_key: clues_of(row).verbs[0] for row in rows}
    sentences = Sentence.objects.of(own).filter(edition__corpus__split="train")
    return [(each.source, verbs.get(each.key)) for each in sentences]


def show(language, method, pairs):
    """Recall is over the sentences that have a VERB, and the shares before it over those found."""
    found = [(sentence, verb) for sentence, verb in pairs if verb is not None]
    right = [(sentence, verb) for sentence, verb in found if sentence.tags[verb] == "VERB"]
    counts = (
        len(right),
        sum(sentence.tags[verb] in ("VERB", "AUX") for sentence, verb in found),
        sum(sentence.tags.index("VERB") == verb for sentence, verb in right),
        sum(sentence.heads[verb] == -1 for sentence, verb in found),
    )
    recall = len(right) / sum("VERB" in sentence.tags for sentence, _ in pairs)
    shares = (len(found) / len(pairs), *(count / len(found) for count in counts), recall)
    chance = mean(sentence.tags.count("VERB") / len(sentence.tags) for sentence, _ in found)
    cells = (language, method, *(f"{100 * share:.1f}" for share in (*shares, chance)))
    print(f"| {' | '.join(cells)} |", flush=True)


def measure(folder):
    for language, file in TREEBANKS.items():
        train("Treebanks", DATA / file, language, epochs=2)
    sentences = gzip.decompress((DATA / PUD["zh"]).read_bytes()).decode().strip().split("\n\n")
    for half in (0, 1):
        file = folder / f"half-{half}.conllu"
        text = sentences[500 * half : 500 * (half + 1)]
        file.write_text("\n\n".join([*text, ""]), encoding="utf-8")
        train(f"Half {half}", file, "zh", epochs=12)
        load(f"Half {half}", file, "zh", "dev")
    for language, file in PUD.items():
        # With no dev corpus, a tenth of the sentences would be held out of the search.
        for split in ("train", "dev"):
            load(f"PUD {language}", DATA / file, language, split)
    print(f"| Language | Route | {' | '.join(COLUMNS)} | A word by chance is a VERB |")
    show("Arabic", "tagger", find("PUD ar", "tagger", "Treebanks"))
    halves = find("Half 0", "tagger", "Half 1") + find("Half 1", "tagger", "Half 0")
    show("Chinese", "tagger", halves)
    show("Arabic", "translation", find("PUD ar", "translation", "Treebanks"))
    show("Chinese", "translation", find("PUD zh", "translation", "Treebanks"))


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep models here, and reuse them")
    options = parser.parse_args()
    if not FOLDER:
        sys.exit("Set WORKBENCH_TEST_DATA to the folder of the public data.")
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.keep or Path(temporary)).resolve()
        os.environ["WORKBENCH_HOME"] = str(folder / "home")
        os.environ["DJANGO_SETTINGS_MODULE"] = "workbench.settings"
        import django

        django.setup()
        run("migrate", "--verbosity=0")
        measure(folder)


if __name__ == "__main__":
    main()

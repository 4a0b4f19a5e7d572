"""`morph` on four treebanks, and beside UDPipe 1 on Hungarian: scores and speeds.

    WORKBENCH_TEST_DATA=… python -m tests.benchmarks.morph [RUN…] [--split dev] [--keep DIR]

Ours runs through the real commands. Both taggers are timed by the clock, in turns, from words in to
tags out. UDPipe uses one core, and also finds lemmas. One outside scorer scores both.
"""

import argparse
import gzip
import json
import os
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

from tests.benchmarks.runs import chosen_runs
from tests.data import DATA
from tests.installation import installed

PASSES = 9


class Run(NamedTuple):
    treebank: str
    language: str
    settings: tuple[str, ...] = ()


BUCKWALTER = "dictionary=buckwalter"
RUNS = {
    "arabic": Run("ar_padt", "ar", (BUCKWALTER,)),
    "arabic-encoder": Run("ar_padt", "ar", (BUCKWALTER, "encoder=FacebookAI/xlm-roberta-base")),
    "hungarian": Run("hu_szeged", "hu"),
    "turkish": Run("tr_imst", "tr"),
    "sami": Run("sme_giella", "sme"),
}


def split_file(run, split):
    return DATA / f"morphology/{run.treebank}/{run.treebank}.{split}.conllu.gz"


def score(gold, predicted):
    command = [sys.executable, DATA.parent / "tools/score", "tags", gold, predicted]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def train_ours(installation, name, run):
    """Gives the command's report. A treebank without a dev file has a tenth of train as dev."""
    record = installation.home.parent / f"{name}.json"
    if not record.exists():
        for split in ("train", "dev"):
            if (file := split_file(run, split)).exists():
                options = ("--split", split, "--language", run.language, "--project", name)
                installation.run("import_corpus", file, *options)
        if BUCKWALTER in run.settings:
            file = DATA / "morphology/dictionaries/ar-buckwalter.tsv.gz"
            installation.run("import_dictionary", file, "--dictionary=buckwalter", "--language=ar")
        settings = (f"--set={setting}" for setting in run.settings)
        before = os.times().children_user
        trained = installation.run("train", "morph", "--project", name, *settings)
        record.write_text(json.dumps(trained | {"cpu": os.times().children_user - before}))
    return json.loads(record.read_text())


def tag_ours(installation, name, file, output):
    tagged = installation.run("tag", "morph", file, "-o", output, "--project", name)
    return tagged["words"] / tagged["seconds"]


def peer_sentences(file):
    from ufal import udpipe

    reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
    reader.setText(gzip.decompress(file.read_bytes()).decode())
    while reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    return sentences


def train_peer(run, path):
    from ufal import udpipe

    if not path.exists():
        train, dev = (peer_sentences(split_file(run, split)) for split in ("train", "dev"))
        parts = udpipe.Trainer.NONE, udpipe.Trainer.DEFAULT, udpipe.Trainer.NONE
        path.write_bytes(udpipe.Trainer.train("morphodita_parsito", train, dev, *parts))
    return udpipe.Model.load(str(path))


def tag_peer(model, file, output):
    from ufal import udpipe

    sentences = list(held := peer_sentences(file))
    for word in (word for sentence in sentences for word in sentence.words[1:]):
        word.lemma = word.upostag = word.xpostag = word.feats = ""
    started = time.perf_counter()
    for sentence in sentences:
        model.tag(sentence, udpipe.Model.DEFAULT)
    seconds = time.perf_counter() - started
    writer = udpipe.OutputFormat.newConlluOutputFormat()
    output.write_text("".join(map(writer.writeSentence, sentences)), encoding="utf-8")
    return sum(len(sentence.words) - 1 for sentence in held) / seconds


def race(installation, name, file, folder):
    """Median speeds of the two, and of ours on one core."""
    model, output = train_peer(RUNS[name], folder / "udpipe.model"), folder / "udpipe.conllu"
    usual, passes = installation.environment, []
    for _ in range(PASSES):
        speeds = [tag_peer(model, file, output)]
        for threads in ({"OMP_NUM_THREADS": "1"}, {}):
            installation.environment = usual | threads
            speeds.append(tag_ours(installation, name, file, folder / "raced.conllu"))
        passes.append(speeds)
    peer, one_core, ours = map(statistics.median, zip(*passes, strict=True))
    show("UDPipe 1", score(file, output), f"{peer:,.0f} words/s")
    for label, speed in (("as it comes", ours), ("on one core", one_core)):
        print(f"morph {label}: {speed:,.0f} words/s, {speed / peer:.1f}× UDPipe 1")


def show(name, scores, remark):
    figures = "  ".join(f"{key} {scores[key]:.2f}" for key in ("upos", "feats", "all"))
    print(f"{name:<16}{figures}  {remark}", flush=True)


def measure(installation, name, split, with_peer):
    folder, trained = installation.home.parent, train_ours(installation, name, RUNS[name])
    remark = (
        f"dev {trained['dev']['accuracy']:.2f}; trained on {trained['words']:,} words "
        f"in {trained['seconds']:.0f} s, and the whole command took {trained['cpu']:.0f} s of CPU"
    )
    if not (file := split_file(RUNS[name], split)).exists():
        return print(f"{name:<16}{remark}", flush=True)
    speed = tag_ours(installation, name, file, output := folder / f"{name}.conllu")
    show(name, score(file, output), f"{speed:,.0f} words/s; {remark}")
    if with_peer and name == "hungarian":
        race(installation, name, file, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--no-peer", action="store_true", help="skip UDPipe")
    parser.add_argument("--split", choices=["test", "dev"], default="test", help="what to score")
    with (
        chosen_runs(parser, RUNS, keep="keep models here, and reuse them") as (options, folder),
        installed(folder / "home") as installation,
    ):
        for name in options.runs:
            measure(installation, name, options.split, not options.no_peer)


if __name__ == "__main__":
    main()

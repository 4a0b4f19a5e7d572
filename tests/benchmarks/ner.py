"""`ner` against a plain `transformers` loop, on a language of WikiANN: CPU time and F1 on dev.

    WORKBENCH_TEST_DATA=… python -m tests.benchmarks.ner [ours] [plain] [--encoder NAME] [--steps N]

Both learn from the whole train file and keep their last epoch, so dev chooses nothing. Our time is
that of the whole `train` command, which also scores dev; the peer's is that of its steps alone.
An outside scorer scores both.
"""

import argparse
import os
from itertools import islice

from annotation.treebank import read_iob
from annotation.treebank.faults import refuse
from models_ml.taggers.ner.config import NerConfig
from tests.benchmarks.neural import score
from tests.benchmarks.runs import chosen_runs
from tests.data import DATA
from tests.installation import installed
from workbench.core.inputs import InputFile, ignore_progress


def wikiann(options, split):
    return DATA / f"ner/wikiann/{options.language}.{split}.iob2.gz"


def read(path):
    sentences = list(read_iob.read(InputFile(path), refuse, ignore_progress))
    return [each.forms for each in sentences], [each.entity_tags for each in sentences]


def ours(options, output):
    with installed(output.parent / "home") as installation:
        project = ("--project", "entities")
        files = (wikiann(options, split) for split in ("train", "dev"))
        installation.run("import_corpus", *files, *project)
        settings = [f"--set={each}" for each in (f"encoder={options.encoder}", *options.set)]
        before = os.times()
        trained = installation.run("train", "ner", *project, "--seed", options.seed, *settings)
        seconds = sum(os.times()[2:4]) - sum(before[2:4])
        tagged = installation.run("tag", "ner", wikiann(options, "dev"), "-o", output, *project)
    print(f"ours: {trained['sentences']:,} sentences, {seconds:.0f} s of CPU; {trained['dev']}")
    print(f"  dev: {score('ner', wikiann(options, 'dev'), output)}")
    print(f"  tags {tagged['words'] / tagged['seconds']:,.0f} words/s", flush=True)


def plain(options, output):
    from tests.benchmarks.plain_ner import PlainLoop

    loop = PlainLoop(options.encoder, *read(wikiann(options, "train")))
    times = list(islice(loop.steps(), options.steps))
    if len(times) < len(loop.batches):
        estimate = loop.estimate(times)
        print(f"plain: {estimate:.0f} s of CPU, going by {len(times)} of {len(loop.batches)} steps")
        return
    print(f"plain: {len(loop.sentences):,} sentences, {sum(times):.0f} s of CPU")
    print(f"  its first 16 steps foretold {loop.estimate(times[:16]):.0f} s")
    sentences, _ = read(wikiann(options, "dev"))
    rows = map(zip, sentences, loop.tag(sentences))
    output.write_text("".join("".join(f"{w}\t{t}\n" for w, t in each) + "\n" for each in rows))
    print(f"  dev: {score('ner', wikiann(options, 'dev'), output)}", flush=True)


def main():
    runs = {"ours": ours, "plain": plain}
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--language", default="kk")
    parser.add_argument("--encoder", default=NerConfig.encoder)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="of ours")
    parser.add_argument("--steps", type=int, help="time only so many of the peer's steps")
    with chosen_runs(parser, runs, keep="keep the project and tags here") as (options, folder):
        for name in options.runs:
            runs[name](options, folder / f"{name}.iob2")


if __name__ == "__main__":
    main()

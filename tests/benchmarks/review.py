"""Times import, review and export at 50,000 sentences: `python -m tests.benchmarks.review`.

With `--peers FOLDER`, Potato and Label Studio get the same sentences in the same run. They are
installed from PyPI into environments of their own in that folder.
"""

import argparse
import statistics
import tempfile
from itertools import cycle, islice
from pathlib import Path

from annotation.treebank.read import read
from tests.benchmarks.peer_tools import label_studio, potato, running
from tests.browser.chromium import launched, sign_in
from tests.data import DATA
from tests.installation import installed
from workbench.core.inputs import InputFile

# The treebanks are repeated until there are enough sentences.
CORPORA = {
    "conllu": ["treebanks/ewt/*.conllu.gz", "treebanks/gum/*.conllu.gz"],
    "ptb": ["treebanks/gum/*.ptb.gz", "treebanks/craft/trees/*.gz"],
}
PEERS = {"Potato": potato, "Label Studio": label_studio}
FIGURES = {
    "import": "import, s",
    "drawn": "from key press to the next screen drawn, median ms",
    "served": "save and fetch the next, median ms",
    "export": "export, s",
    "cupt": "export as cupt, s",
}
# From the key press to the frame after the new lines are in the page, and the request's share of it.
TIME_ENTER = """() => new Promise((resolve) => {
  const screen = document.getElementById("screen"), pressed = performance.now();
  performance.clearResourceTimings();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => {
      const save = performance.getEntriesByType("resource").findLast((e) => e.name.includes("/act/"));
      resolve([performance.now() - pressed, save.responseEnd - save.requestStart]);
    }));
  }).observe(screen, { childList: true });
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", code: "Enter", bubbles: true }));
})"""


def make_corpus(path, patterns, size):
    files = [InputFile(file) for pattern in patterns for file in sorted(DATA.glob(pattern))]
    sentences = [s.rows or s.tree for file in files for s in read(file)]
    path.write_text("".join(f"{text}\n\n" for text in islice(cycle(sentences), size)))
    return path


def time_review(installation, screens):
    installation.add_members("Timed", bob="annotator")
    installation.start("--no-demo")
    with launched() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        sign_in(page, installation, "bob")
        page.goto(f"{installation.url}/projects/timed/review/")
        times = []
        for _ in range(screens):
            page.wait_for_timeout(1000)
            times.append(page.evaluate(TIME_ENTER))
    drawn, served = map(statistics.median, zip(*times, strict=True))
    return {"drawn": drawn, "served": served}


def measure(corpus, screens):
    format, figures = corpus.suffix[1:], {}
    with installed(corpus.parent / format) as installation:
        lexicon = DATA / "wiktionary/function-mwes.tsv"
        installation.run("import_lexicon", lexicon, "--lexicon", "Timed")
        with running.timing(figures, "import"):
            counts = installation.run("import_corpus", corpus, "--project", "Timed")
        print(f"{format}: {counts['words']:,} words, {counts['occurrences']:,} occurrences")
        if screens:
            figures |= time_review(installation, screens)
            installation.stop()
        for name, written in (("export", format), ("cupt", "cupt")):
            output = ["--format", written, "-o", corpus.parent / "exported"]
            with running.timing(figures, name):
                installation.run("export_corpus", "--project", "Timed", *output)
    return figures


def measure_peer(peer, programs, corpus, screens):
    texts = running.numbered(" ".join(sentence.forms) for sentence in read(InputFile(corpus)))
    with tempfile.TemporaryDirectory() as folder:
        return peer.measure(programs, Path(folder), texts, screens)


def show(figures, ours=None):
    for name, title in FIGURES.items():
        if name in figures:
            ratio = f" ({figures[name] / ours[name]:.1f} times ours)" if ours else ""
            print(f"  {title}: {figures[name]:.2f}{ratio}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=50_000)
    parser.add_argument("--screens", type=int, default=20)
    parser.add_argument("--peers", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    peers = PEERS if options.peers else {}
    programs = {
        name: running.environment(options.peers.resolve(), peer.REQUIREMENT)
        for name, peer in peers.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        for format in ("ptb", "conllu"):
            corpus = make_corpus(
                Path(folder, f"corpus.{format}"), CORPORA[format], options.sentences
            )
            show(ours := measure(corpus, options.screens))
        for name, peer in peers.items():
            print(f"{name}, with the sentences of {corpus.name}")
            show(measure_peer(peer, programs[name], corpus, options.screens), ours)


if __name__ == "__main__":
    main()

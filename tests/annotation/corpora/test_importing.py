import json

import pytest
from django.core.management import CommandError

from annotation.corpora import storing
from annotation.corpora.importing import Import
from annotation.models import Corpus, Edition, Judgment, Occurrence, Sentence, State, Tally
from lexicon.models import Entry
from tests.annotation.labels import give, gold
from tests.samples import ENTRIES, TREES, conllu, cupt

MARKED = cupt(
    "Cats/NOUN as/ADV/1:CCONJ well/ADV/1 as/ADP/1 dogs/NOUN",
    "He/PRON did/VERB as/ADV well/ADV",
    "It/PRON is/AUX a/DET/_ bit/NOUN/_ odd/ADJ",
    "She/PRON gave/VERB/1:VPC it/PRON up/ADP/1",
)


@pytest.fixture(params=["here", "in a child"])
def reading(request, monkeypatch):
    if request.param == "in a child":
        monkeypatch.setattr(storing, "CHILD_FROM_BYTES", 0)


def test_a_long_file_is_matched_whole_and_in_order(reading, add_entries, import_text, export):
    add_entries(ENTRIES)
    result = import_text(TREES * 200, "long.ptb")
    assert (result["sentences"], result["occurrences"]) == (1_200, 1_200)
    assert export("ptb").split() == TREES.split() * 200


def test_gold_late_in_a_file_is_matched_from_its_start(import_text):
    marked = "(ROOT (IN-MWE=1:RB Of) (NN-MWE=1 course))"
    result = import_text("(ROOT (IN of) (NN course))\n" + TREES * 200 + marked, "late.ptb")
    assert result["occurrences"] == 2
    assert gold() == {("of", "of course"): State.OPEN, ("Of", "of course"): "RB"}


def test_it_counts_nested_and_self_overlapping_occurrences(add_entries, import_text):
    add_entries(ENTRIES | {"so so": ["Adverb"]})
    result = import_text(conllu("so/X so/X so/X", "as/X well/X as/X"), "small.conllu")
    assert (result["sentences"], result["words"], result["occurrences"]) == (2, 6, 4)


def test_a_files_gold_is_imported_with_what_it_leaves_literal(add_entries, import_text, export):
    add_entries(ENTRIES)
    import_text(MARKED, "marked.cupt")
    assert gold() == {
        ("Cats", "as well as"): "CCONJ",
        ("Cats", "as well"): State.COVERED,
        ("He", "as well"): "literal",
        ("It", "a bit"): State.OPEN,
        ("She", "give up"): "VPC",
    }
    assert export("cupt") == MARKED


def test_an_entry_made_from_gold_stays_in_its_project(empty_project, import_text):
    import_text(MARKED, "marked.cupt")
    entry = Entry.objects.of(empty_project).get(headword="give up")
    assert not entry.shared
    assert [(r.pos, r.project) for r in entry.readings.all()] == [("VPC", empty_project)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (MARKED, ["--covers", "CCONJ,VPC"]),
        (MARKED.replace("1:CCONJ", "1:VID").replace("VPC", "VPC.full"), []),
    ],
    ids=["named", "verbal only"],
)
def test_a_file_says_nothing_of_categories_it_does_not_cover(
    add_entries, import_text, text, options
):
    add_entries(ENTRIES)
    import_text(text, "marked.cupt", *options)
    assert gold()["He", "as well"] == State.OPEN


def test_importing_twice_makes_no_duplicates(project, people, import_text):
    give(people.bob, "It", "a bit", "RB")
    before = gold()
    import_text(TREES, "trees.ptb")
    assert (Corpus.objects.count(), Edition.objects.count(), Sentence.objects.count()) == (1, 1, 6)
    assert gold() == before
    assert Tally.objects.totals()["total"] == 6


def test_a_corrected_file_keeps_judgments_and_lists_the_rest(
    project, people, import_text, export, signed_in
):
    give(people.bob, "It", "a bit", "RB")
    give(people.bob, "She", "a bit", "RB")
    result = import_text("(ROOT (UH Hello))\n" + TREES.replace("late", "early"), "trees.ptb")
    assert result["set_aside"] == 1
    assert (gold()["It", "a bit"], gold()["She", "a bit"]) == ("RB", State.OPEN)
    assert (
        "She was a bit late" in signed_in("bob").get(Corpus.objects.get().get_absolute_url()).text
    )
    kept = [json.loads(line) for line in export("jsonl").splitlines() if "late" in line]
    assert [judgment["value"] for row in kept for judgment in row["judgments"]] == ["RB"]
    import_text(TREES, "trees.ptb")
    assert gold()["She", "a bit"] == "RB"


def test_duplicate_sentences_have_their_own_labels(add_entries, people, import_text):
    add_entries(ENTRIES)
    import_text(conllu("a/X bit/X", "a/X bit/X"), "twice.conllu")
    give(people.bob, "a", "a bit", "literal")
    assert [o.label for o in Occurrence.objects.order_by("sentence")] == ["literal", ""]


def test_a_repeated_sent_id_is_kept_and_reported(import_text, empty_project):
    text = "# sent_id = x\n" + conllu("a/X")
    assert import_text(text * 2, "twice.conllu")["sentences"] == 2
    assert "line 4" in empty_project.jobs.get(kind="import_corpus").log


def test_a_bad_file_changes_nothing(reading, project, import_text, export):
    before = export("ptb")
    with pytest.raises(CommandError, match=r"trees\.ptb, line 1201"):
        import_text(TREES * 200 + "(ROOT (S (NN broken)\n", "trees.ptb")
    assert export("ptb") == before
    assert Sentence.objects.count() == 6


def test_an_import_is_hidden_until_it_ends(project, import_text, monkeypatch):
    seen = []

    def interrupt(work):
        seen.append((Sentence.objects.count(), Sentence.objects.of(project).count()))
        raise KeyboardInterrupt

    monkeypatch.setattr(Import, "publish", interrupt)
    with pytest.raises(CommandError, match="Stopped"):
        import_text(TREES * 400, "more.ptb")
    [(stored, visible)] = seen
    assert stored > visible == 6
    assert (Sentence.objects.count(), Corpus.objects.count()) == (6, 1)


def test_skipping_invalid_sentences_lists_them(reading, import_text):
    result = import_text(TREES + "(ROOT (NN broken)))\n" + TREES, "trees.ptb", "--skip-invalid")
    assert result["sentences"] == 12
    assert ["line 7" in fault for fault in result["skipped"]] == [True]


def test_a_folder_gives_a_corpus_for_each_split(command, tmp_path, db):
    for name in ("x-train.ptb", "y-train.mrg", "x-dev.ptb"):
        (tmp_path / name).write_text(TREES)
    (tmp_path / "README.md").write_text("About this treebank.")
    command("import_corpus", tmp_path, "--project", "New")
    sizes = {corpus.split: corpus.edition.sentence_count for corpus in Corpus.objects.all()}
    assert sizes == {"train": 12, "dev": 6}


def test_without_a_dev_corpus_a_tenth_of_train_is_held_out(empty_project, import_text):
    import_text(conllu(*(f"word{number}/X" for number in range(500))), "train.conllu")
    corpora = Corpus.objects.of(empty_project)
    train, dev = (set(Sentence.objects.for_split(corpora, split)) for split in ("train", "dev"))
    assert 30 < len(dev) < 70
    assert (len(train | dev), train & dev) == (500, set())


def test_a_removed_corpus_gets_its_labels_back(project, people, signed_in, import_text, run_jobs):
    give(people.bob, "It", "a bit", "RB")
    signed_in("carol").post(Corpus.objects.get().get_absolute_url() + "remove/")
    run_jobs()
    assert not Occurrence.objects.exists()
    import_text(TREES, "trees.ptb")
    assert (gold()["It", "a bit"], Judgment.objects.count()) == ("RB", 1)


def test_a_new_entry_is_found_in_corpora_already_there(project, add_entries):
    add_entries({"nothing happened": []})
    assert gold()["Nothing", "nothing happened"] == State.OPEN


def test_cupt_export_tells_undecided_from_literal(project, people, export):
    give(people.bob, "It", "a bit", "RB")
    give(people.bob, "He", "a bit", "literal")
    blocks = export("cupt").strip().split("\n\n")
    codes = [" ".join(r.split("\t")[-1] for r in b.split("\n") if r[0] != "#") for b in blocks]
    assert codes[:3] == ["* * 1:RB 1 * *", "* * _ _ * *", "* * * * * *"]

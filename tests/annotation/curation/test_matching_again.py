"""A curator's change reaches the corpora, and no label is lost on the way."""

from annotation import judging
from annotation.corpora import occurrences
from annotation.gold import Target
from annotation.models import How, Judgment, Layer, Occurrence, Sentence, State, Tally
from lexicon.models import Reading
from tests import samples
from tests.annotation.labels import give, gold, line


def found(headword):
    return sorted(word for word, entry in gold() if entry == headword)


def categories(carol, headword):
    return [(r["pos"], r["own"]) for r in carol.read(headword)["readings"]]


def test_a_new_fixed_entry_is_matched_without_reading_other_sentences(project, carol, monkeypatch):
    before, read = set(Occurrence.objects.values_list("pk", flat=True)), []
    find = occurrences.Matching._find
    monkeypatch.setattr(
        occurrences.Matching, "_find", lambda self, s: read.append(s.forms[0]) or find(self, s)
    )
    carol.add("nothing happened", "Interjection")
    assert found("nothing happened") == read == ["Nothing"]
    assert before < set(Occurrence.objects.values_list("pk", flat=True))


def test_a_variant_is_matched_until_it_is_removed(project, carol):
    carol.edit("a bit", variants=["nothing happened"])
    assert found("a bit") == ["He", "It", "Nothing", "She"]
    carol.edit("a bit", variants=[])
    assert found("a bit") == ["He", "It", "She"]
    assert carol.read("a bit")["occurrences"] == 3


def test_a_renamed_entry_keeps_its_judged_lines(project, carol, people):
    give(people.bob, "It", "a bit", "RB")
    carol.edit("a bit", headword="bit part")
    assert found("bit part") == ["He", "It"]
    assert gold()["It", "bit part"] == "RB"


def test_rejecting_hides_labels_and_accepting_brings_them_back(project, carol, people):
    give(people.bob, "Cats", "as well as", "CC")
    before = gold()
    assert before["Cats", "as well"] == State.COVERED
    carol.act("reject", "as well as")
    assert found("as well as") == []
    assert gold()["Cats", "as well"] == State.OPEN
    carol.act("accept", "as well as")
    assert gold() == before


def test_judgments_follow_a_merge_and_its_reverting(project, carol, people):
    give(people.bob, "It", "a bit", "PRP")
    before, judgments = gold(), list(Judgment.objects.values())
    merge = carol.merge("as well", "a bit")
    assert found("as well") == ["Cats", "He", "It", "She", "We"]
    assert gold()["It", "as well"] == "PRP"
    assert categories(carol, "as well") == [("Adverb", False), ("Pronoun", False)]
    assert Tally.objects.of(project).totals()["total"] == 6
    carol.revert(merge)
    assert gold() == before
    assert categories(carol, "as well") == [("Adverb", False)]
    assert list(Judgment.objects.values()) == judgments


def test_a_label_given_while_merged_outlives_the_reverting(project, carol, people):
    merge = carol.merge("as well", "a bit")
    give(people.bob, "She", "as well", "RB")
    carol.revert(merge)
    assert gold()["She", "as well"] == "RB"


def test_judgments_follow_a_chain_of_merges(project, carol, people):
    give(people.bob, "It", "a bit", "RB")
    first = carol.merge("as well", "a bit")
    second = carol.merge("as well as", "as well")
    assert gold()["It", "as well as"] == "RB"
    assert "Revert that merge first" in carol.revert(first, status=400)["detail"]
    carol.revert(second)
    carol.revert(first)
    assert gold()["It", "a bit"] == "RB"


def test_an_aliases_gapped_line_returns_with_its_survivor(project, carol, people):
    sentence = Sentence.objects.get(words__startswith="Nothing")
    target = Target(sentence.key, "0.2", carol.id("a bit"))
    answer = judging.Answer(target, Layer.MWE, "RB", How.ALONE)
    judging.record(project, people.bob, [answer], summary="A gapped MWE")
    carol.merge("as well", "a bit")
    carol.act("reject", "as well")
    carol.act("accept", "as well")
    assert gold()["Nothing", "as well"] == "RB"


def test_a_files_gold_follows_a_merge_and_its_reverting(carol, add_entries, import_text):
    add_entries({"of course": ["Adverb"], "for sure": ["Adverb"]})
    import_text(samples.cupt("Yes/INTJ of/ADP/1:ADV course/NOUN/1"), "gold.cupt")
    import_text(samples.cupt("Oh/INTJ of/ADP/1:INTJ course/NOUN/1"), "more.cupt")
    merge = carol.merge("for sure", "of course")
    assert gold() == {("Yes", "for sure"): "ADV", ("Oh", "for sure"): "INTJ"}
    carol.revert(merge)
    assert gold() == {("Yes", "of course"): "ADV", ("Oh", "of course"): "INTJ"}
    assert categories(carol, "for sure") == [("Adverb", False)]


def test_a_removed_reading_stays_in_the_project_that_uses_it(project, carol, people):
    give(people.bob, "It", "a bit", "PRP")
    Reading.objects.filter(pos="Pronoun").update(glosses="A little.")
    carol.edit("a bit", readings=[])
    assert gold()["It", "a bit"] == "PRP"
    assert categories(carol, "a bit") == [("PRP", True)]
    assert Reading.objects.get(pos="PRP").glosses == "A little."


def test_a_reading_removed_while_its_entry_was_rejected_returns_with_it(project, carol, people):
    give(people.bob, "It", "a bit", "PRP")
    carol.act("reject", "a bit")
    carol.edit("a bit", readings=[{"pos": "Noun"}])
    carol.act("accept", "a bit")
    assert categories(carol, "a bit") == [("Noun", False), ("PRP", True)]


def test_a_reading_stays_for_an_answer_that_is_not_yet_gold(project, carol, people):
    project.annotators_per_item = 2
    project.save()
    give(people.bob, "We", "as well", "RB")
    carol.edit("as well", readings=[{"pos": "Conjunction"}])
    assert categories(carol, "as well") == [("Conjunction", False), ("RB", True)]


def test_labels_move_to_a_renamed_reading_only_when_asked(project, carol, people):
    give(people.bob, "We", "as well", "RB")
    [reading] = carol.read("as well")["readings"]
    renamed = [reading | {"pos": "prep"}]
    carol.edit("as well", readings=renamed)
    assert gold()["We", "as well"] == "RB"
    usage = carol.call("post", f"usage/{carol.id('as well')}/relabel/", {"old": "RB", "new": "IN"})
    assert usage["labels"] == {"IN": 1}
    carol.edit("as well", readings=renamed)
    assert categories(carol, "as well") == [("Preposition", False)]
    judging.undo(project, people.carol)
    assert line("We", "as well").label == "RB"

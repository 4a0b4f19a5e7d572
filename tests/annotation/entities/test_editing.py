import pytest
from django.db import transaction

from annotation.entities import suggestions
from annotation.models import Judgment, Sentence
from annotation.treebank.entities import Entity
from tests.annotation.editor.sentences import API, edit, key, need, post, seen, undo
from workbench.core.models import Project

# The first sentence comes with entities. Nobody has looked at the others.
SOURCE = {
    "Ada Lovelace met Bo": "B-PER O O B-ORG",
    "From New York to Paris": "_ _ _ _ _",
    "In Paris Paris Hilton slept": "_ _ _ _ _",
    "Not paris": "_ _",
}
SUGGESTED = {
    "Ada": [(0, 2, "PER")],
    "From": [(2, 3, "LOC"), (4, 5, "LOC")],
    "In": [(1, 2, "LOC"), (2, 4, "PER")],
}


@pytest.fixture
def team(empty_project, import_text, signed_in):
    rows = (zip(words.split(), tags.split(), strict=True) for words, tags in SOURCE.items())
    import_text("".join("".join(f"{w}\t{t}\n" for w, t in row) + "\n" for row in rows), "en.iob2")
    found = [
        (s, [(Entity(*entity), 0.9) for entity in SUGGESTED.get(s.forms[0], [])])
        for s in Sentence.objects.all()
    ]
    with transaction.atomic():
        suggestions.store(1, found)
    return [signed_in(name) for name in ("bob", "dave", "carol")]


@pytest.fixture
def gold(export):
    def tags(number):
        block = export("iob2").split("\n\n")[number]
        return " ".join(line.split("\t")[1] for line in block.split("\n"))

    return tags


def shown(client, first_word):
    return [
        f"{e['text']} {e['type'] or '-'} {e['status']}"
        for e in seen(client, first_word)["entities"]
    ]


def mark(client, first_word, start, end, type, status=201):
    return edit(client, first_word, "entities", status, start=start, end=end, type=type)


def accept(client, first_word, complete=True):
    entities = [{"start": s, "end": e, "type": t} for s, e, t in SUGGESTED[first_word]]
    return edit(client, first_word, "accept", entities=entities, complete=complete)


def finish(client, first_word):
    edit(client, first_word, "complete", layer="entities")


def unsettled(client):
    return [
        s["words"][0]["form"] for s in client.get(f"{API}/sentences/?unsettled=1").json()["results"]
    ]


def test_suggestions_are_gold_only_once_accepted_and_corrections_replace(team, gold):
    bob, dave, carol = team
    assert shown(bob, "From") == ["York LOC suggested", "Paris LOC suggested"]
    assert gold(1) == "_ _ _ _ _"

    # Accepting what was on the screen does not bring back what has been corrected since.
    mark(bob, "From", 1, 3, "LOC")
    accept(bob, "From")
    assert gold(1) == "O B-LOC I-LOC O B-LOC"
    taken = Judgment.objects.get(positions="4")
    assert (taken.how, taken.suggestion) == ("confirmed", "LOC")
    undo(bob)
    assert gold(1) == "_ B-LOC I-LOC _ _"
    assert shown(bob, "From") == ["New York LOC decided", "Paris LOC suggested"]

    mark(bob, "From", 0, 2, "ORG")
    mark(bob, "From", 4, 5, "O")
    assert shown(bob, "From") == ["From New ORG decided", "York LOC suggested", "Paris - rejected"]
    mark(bob, "Ada", 0, 2, "PER")
    mark(bob, "Ada", 3, 4, "O")
    assert gold(0) == "B-PER I-PER O O"
    mark(bob, "Ada", 0, 2, "")
    assert gold(0) == "B-PER O O O"

    # Completing a sentence agrees with what one sees of others' work.
    for client, first_word in ((dave, "From"), (dave, "Ada"), (carol, "From")):
        finish(client, first_word)
    assert (gold(0), gold(1)) == ("B-PER O O O", "B-ORG I-ORG O O O")
    assert unsettled(carol) == []
    waiting = bob.get(f"{API}/sentences/?open=entities").json()["results"]
    assert [s["words"][0]["form"] for s in waiting] == ["In", "Not"]

    assert "only 2 words" in mark(bob, "Not", 1, 3, "PER", 400)["detail"]
    assert "not among" in mark(bob, "Not", 1, 2, "CITY", 400)["detail"]
    Project.objects.update(show_suggestions=False)
    assert shown(bob, "In") == []


def test_two_annotators_work_blind_and_a_curator_settles(team, gold, run_jobs):
    bob, dave, carol = team
    need(2)
    accept(bob, "From")
    mark(bob, "Ada", 0, 2, "PER")
    assert shown(dave, "From") == ["York LOC suggested", "Paris LOC suggested"]
    assert shown(dave, "Ada") == ["Ada PER decided", "Bo ORG decided"]
    assert shown(carol, "From") == ["York LOC proposed", "Paris LOC proposed"]
    assert (gold(0), gold(1), unsettled(carol)) == ("B-PER O O B-ORG", "_ _ _ _ _", [])

    mark(dave, "From", 1, 3, "LOC")
    accept(dave, "From")
    assert gold(1) == "O _ _ O B-LOC"
    assert (unsettled(carol), unsettled(bob)) == (["From"], [])
    assert seen(carol, "From")["entities"][0]["votes"] == [["bob", "O"], ["dave", "LOC"]]
    assert seen(bob, "From")["entities"][0]["votes"] == []

    mark(carol, "From", 1, 3, "LOC")
    assert (gold(1), unsettled(carol)) == ("O B-LOC I-LOC O B-LOC", [])
    undo(carol)
    assert unsettled(carol) == ["From"]

    # Of two entities each they share one, and of the three words in any they differ on one.
    mark(carol, "From", 2, 3, "ORG")
    finish(carol, "From")
    # Nor does a curator count who merely lets an annotator's work stand.
    finish(bob, "Not")
    finish(carol, "Not")
    post(carol, "agreement/", 202)
    run_jobs()
    found = carol.get(f"{API}/agreement/").json()["report"]["entities"]
    assert found["pairs"] == [{"name": "bob and dave", "alike": 1, "disagreements": 2, "f": 0.5}]
    assert (found["words"]["items"], found["words"]["observed"]) == (3, pytest.approx(2 / 3))
    assert "bob and dave" in carol.get("/projects/pilot/progress/agreement/").text
    table = carol.get("/projects/pilot/progress/agreement/?csv=entities").getvalue().decode()
    assert "type,LOC,1,2,0.5" in table


def test_the_mentions_of_a_string_are_reviewed_as_one_action(team, gold, import_text):
    bob = team[0]
    import_text("Paris\t_\n\n", "fr.iob2")

    def following(after=""):
        return bob.get(f"{API}/entities/next/", {"sentence": key("Ada"), "after": after}).json()

    def lines():
        query = {"sentence": key("From"), "start": 4, "end": 5}
        return bob.get(f"{API}/entities/mentions/", query).json()["lines"]

    first = following()
    assert (first["cursor"], following(first["cursor"])["cursor"]) == ("2 Paris", "1 Paris\tHilton")
    assert [line["status"] for line in lines()] == ["suggested", "suggested", "inside"]

    group = {"start": 4, "end": 5, "type": "LOC"}
    done = edit(bob, "From", "mentions", mentions=lines()[:2], **group)
    assert done["summary"] == "2 × “Paris”: LOC"
    assert (gold(1), gold(2)) == ("_ _ _ _ B-LOC", "_ B-LOC _ _ _")
    assert following()["cursor"] == "1 Paris\tHilton"
    assert "2 × “Paris”" in bob.get("/projects/pilot/progress/history/?kind=entities").text
    undo(bob)
    assert (gold(1), gold(2)) == ("_ _ _ _ _", "_ _ _ _ _")
    other = [{"sentence": key("Not"), "start": 1}]
    assert "only hold" in edit(bob, "From", "mentions", 400, mentions=other, **group)["detail"]


def test_types_keep_their_keys_and_those_in_use_stay(team, import_text):
    bob, _, carol = team

    def names():
        return [item["name"] for item in bob.get(f"{API}/entities/types/").json()["types"]]

    assert names() == ["PER", "ORG"]
    mark(bob, "From", 4, 5, "LOC")
    import_text("Easter\tB-EVENT\n\n", "more.iob2")
    assert names() == ["PER", "ORG", "LOC", "EVENT"]

    page = "/projects/pilot/read/entity-types/"
    assert "“LOC” is in use" in carol.post(page, {"types": "PER\nORG\nEVENT"}).text
    carol.post(page, {"types": "DATE: A <b>day</b>\r\n\r\nPER\nORG\nLOC\nEVENT"})
    assert names() == ["DATE", "PER", "ORG", "LOC", "EVENT"]
    assert "A &lt;b&gt;day" in bob.get("/projects/pilot/read/").text
    body = {"types": [{"name": "A|B"}]}
    refused = carol.put(f"{API}/entities/types/", body, content_type="application/json")
    assert "cannot be a type" in refused.json()["detail"]

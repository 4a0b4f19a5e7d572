import re

from annotation.models import Corpus
from lexicon.services.projects import create_project
from tests import samples
from tests.annotation.editor.sentences import edit, key

READ = "/projects/pilot/read/"


def at(response):
    return re.search(r'data-at=\\?"(\w+)', response.text)[1]


def test_a_project_without_text_says_what_to_do(empty_project, bob):
    assert "Import a treebank" in bob.get(READ).text


def test_a_passage_holds_the_sentence_asked_for(
    empty_project, import_text, bob, django_assert_max_num_queries
):
    import_text(samples.conllu(*(f"w{n}/X <b>/X" for n in range(1, 46))), "long.conllu")
    corpus = Corpus.objects.get().pk
    with django_assert_max_num_queries(26):
        page = bob.get(f"{READ}?at={key('w27')}").text
    assert re.findall(r"<bdi>w(\d+)", page) == [str(n) for n in range(21, 41)]
    assert "<bdi>&lt;b&gt;</bdi>" in page
    assert at(bob.get(f"{READ}?corpus={corpus}&number=999")) == key("w45")
    assert at(bob.get(f"{READ}?corpus=x&number={'9' * 40}&layer=x")) == key("w1")
    assert bob.get(f"{READ}?at=zz").status_code == 400


def test_it_opens_where_one_left_off_and_finds_what_is_not_complete(project, bob, dave):
    edit(dave, "Cats", "complete")
    edit(bob, "He", "complete")
    assert at(bob.get(READ)) == key("He")
    assert at(bob.get(f"{READ}?at={key('She')}&next=open")) == key("We")
    assert at(bob.get(f"{READ}?at={key('Nothing')}&next=open")) == key("It")
    assert at(bob.get(f"{READ}?at={key('She')}&next=open&layer=tags")) == key("He")


def test_a_tree_without_words_can_be_shown(empty_project, import_text, bob):
    import_text("(S (-NONE- *))\n(S (UH Hi))", "traces.ptb")
    page = bob.get(READ)
    assert "This tree has no words" in page.text
    assert bob.get(f"{READ}{at(page)}/word/?word=0&words=x.99").status_code == 200


def test_another_projects_sentence_is_out_of_reach(project, people, signed_in, bob):
    create_project(name="Other", owner=people.erin)
    erin = signed_in("erin")
    assert erin.get(f"/api/projects/other/sentences/{key('It')}/").status_code == 404
    assert erin.get(f"/projects/other/read/{key('It')}/word/").status_code == 400
    assert erin.get(READ).status_code == 404

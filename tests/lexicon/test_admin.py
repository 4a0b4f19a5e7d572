import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from annotation.models import Corpus
from lexicon.curation import bulk_changes
from lexicon.models import Batch, Entry, Reading
from lexicon.models.history import Change
from lexicon.services.local import add_entry, add_reading
from lexicon.services.projects import create_project
from tests import samples
from tests.annotation.labels import give

LIST = "/admin/lexicon/entry/"


def listed(client, query=""):
    return [entry.headword for entry in client.get(f"{LIST}?{query}").context["cl"].result_list]


def page_of(headword):
    return f"{LIST}{Entry.objects.get(headword=headword).pk}/change/"


def fields(response):
    """What a browser would send from the entry's form."""
    form = html.fromstring(response.text).get_element_by_id("entry_form")
    return {k: v.removeprefix("\n") for k, v in form.form_values() if "__prefix__" not in k}


def act(client, action, *headwords, query="", **more):
    ids = Entry.objects.filter(headword__in=headwords).values_list("pk", flat=True)
    body = {"action": action, "_selected_action": list(ids), **more}
    return client.post(f"{LIST}?{query}", body, follow=True)


def test_it_takes_a_curator_of_the_lexicon(project, people, signed_in):
    act(signed_in("carol"), "reject", "a bit")
    pages = [f"{LIST}?lexicon={project.lexicon_id}", page_of("a bit")]
    pages.append(Change.objects.get().get_absolute_url())
    create_project(name="Other", owner=people.erin)
    for page in pages:
        assert signed_in("carol").get(page).status_code == 200
        assert signed_in("bob").get(page, follow=True).status_code == 403
        assert signed_in("erin").get(page).status_code == 404
        assert signed_in("erin").post(page).status_code == 404


def test_other_projects_entries_and_counts_are_hidden(project, people, signed_in):
    other = create_project(name="Other", owner=people.erin, lexicon=project.lexicon)
    add_entry(other, headword="top secret", pos="Secret", source="secret corpus")
    add_reading(other, Entry.objects.get(headword="a bit"), pos="Secret")
    batch = Batch.objects.create(lexicon=project.lexicon, attempt=1)
    Entry.objects.create(lexicon=project.lexicon, headword="secret import", batch=batch)
    carol = signed_in("carol")
    assert "secret" not in (carol.get(LIST).text + carol.get(page_of("a bit")).text).lower()
    assert carol.get(page_of("top secret")).status_code == 404
    theirs = signed_in("erin").get(LIST).context["cl"].result_list
    assert [entry.counts.total for entry in theirs] == [0, 0, 0, 0]


def test_search_filters_and_sorting(project, people, signed_in, add_entries, import_text):
    add_entries({"well-nigh": [], "o’clock": ["Adverb"]})
    Entry.objects.filter(headword="o’clock").update(variants="of the Clock", source="mine")
    import_text(samples.conllu("as/ADV well/ADV"), "more.conllu")
    more = Corpus.objects.get(name="more.conllu").pk
    give(people.bob, "It", "a bit", "RB")
    give(people.bob, "He", "a bit", "literal")
    give(people.bob, "We", "as well", "literal")
    carol = signed_in("carol")
    act(carol, "reject", "well-nigh")
    for query, expected in {
        "q=WELL": ["well-nigh", "as well", "as well as"],
        "q=o'clock": ["o’clock"],
        "q=the+clock": ["o’clock"],
        "q=%25": [],
        "status=rejected": ["well-nigh"],
        "category=Adverb&q=a": ["a bit", "as well"],
        "category=-": ["well-nigh"],
        "source=mine": ["o’clock"],
        "frequency=0": ["o’clock", "well-nigh"],
        f"frequency=1&corpus={more}": ["as well"],
        "share=mostly": ["a bit"],
        "share=never": ["as well"],
        "share=undecided": ["as well as"],
        "frequency=1&o=6.-1": ["as well", "a bit", "as well as"],
        "frequency=1&o=7": ["a bit", "as well", "as well as"],
    }.items():
        assert listed(carol, query) == expected, query


def test_the_query_count_does_not_grow_with_the_page(project, signed_in, add_entries):
    carol = signed_in("carol")

    def counts():
        everything = Entry.objects.values_list("headword", flat=True)
        for request in (
            lambda: carol.get(f"{LIST}?o=6"),
            lambda: act(carol, "reject", *everything.all()),
            lambda: carol.get(Change.objects.last().get_absolute_url()),
            lambda: carol.post(Change.objects.last().get_absolute_url()),
            lambda: carol.get("/admin/lexicon/change/"),
            lambda: carol.get("/api/projects/pilot/curation/entries/"),
        ):
            with CaptureQueriesContext(connection) as queries:
                request()
            yield len(queries)

    carol.get(LIST)
    few = list(counts())
    add_entries({f"entry {number}": ["Noun", "Verb"] for number in range(45)})
    assert list(counts()) == few


def test_select_all_acts_on_what_the_filters_pass(project, signed_in):
    carol = signed_in("carol")
    response = act(carol, "reject", "as well", query="q=well", select_across="1")
    assert "Rejected 2 entries" in response.text
    assert listed(carol, "status=accepted") == ["a bit"]


def test_a_large_selection_is_followed_as_a_job(project, signed_in, run_jobs, monkeypatch):
    monkeypatch.setattr(bulk_changes, "AT_ONCE", 2)
    carol = signed_in("carol")
    assert "started as a job" in act(carol, "reject", "a bit", select_across="1").text
    page = Change.objects.get().get_absolute_url()
    assert "<progress" in carol.get(page).text
    run_jobs()
    assert carol.get(page).text.count("<ins>rejected</ins>") == 3


def test_merging_asks_for_the_survivor(project, signed_in):
    carol, survivor = signed_in("carol"), Entry.objects.get(headword="as well as")
    assert "Select from 2" in act(carol, "merge", "as well").text
    assert "Choose the entry that stays" in act(carol, "merge", "as well", "as well as").text
    act(carol, "merge", "as well", "as well as", survivor=survivor.pk)
    assert (listed(carol), listed(carol, "status=merged")) == (["a bit", "as well as"], ["as well"])
    assert "is an alias of" in carol.get(page_of("as well")).text
    carol.post(Change.objects.get().get_absolute_url())
    assert listed(carol, "status=merged") == []


def test_an_entry_is_added_with_its_readings(empty_project, signed_in):
    carol = signed_in("carol")
    typed = {"headword": "by far", "variants": "by  far and away\r\n\r\n"}
    typed |= {"readings-TOTAL_FORMS": 2, "readings-0-pos": "Adverb"}
    carol.post(f"{LIST}add/", fields(carol.get(f"{LIST}add/")) | typed)
    entry = Entry.objects.of(empty_project).accepted().get()
    assert (entry.variants, entry.readings.get().pos) == ("by far and away", "Adverb")
    assert "already has" in carol.post(f"{LIST}add/", fields(carol.get(f"{LIST}add/")) | typed).text


@pytest.fixture
def both_open(project, signed_in):
    """Alice saves a guideline and a gloss while Carol has the entry open."""
    alice, carol, page = signed_in("alice"), signed_in("carol"), page_of("a bit")
    opened = fields(carol.get(page))
    alice.post(page, fields(alice.get(page)) | {"guideline": "hers", "readings-0-glosses": "hers"})
    return carol, page, opened


def test_two_curators_edits_to_different_parts_both_stand(both_open):
    carol, page, opened = both_open
    carol.post(page, opened | {"variants": "a tad", "readings-1-DELETE": "on"})
    entry = Entry.objects.get(headword="a bit")
    assert (entry.guideline, entry.variants, entry.readings.get().glosses) == (
        "hers",
        "a tad",
        "hers",
    )


@pytest.mark.parametrize("name", ["guideline", "readings-0-glosses"])
def test_a_curator_sees_the_others_edit_before_overwriting_it(both_open, name):
    carol, page, opened = both_open
    refused = carol.post(page, opened | {name: "mine", "variants": "a tad"})
    assert "Someone else changed" in refused.text
    assert "hers" in html.fromstring(refused.text).text_content()
    assert Entry.objects.get(headword="a bit").variants == ""
    carol.post(page, fields(refused))
    saved = fields(carol.get(page))
    assert sorted([saved["guideline"], saved["readings-0-glosses"]]) == ["hers", "mine"]
    assert (saved[name], saved["variants"]) == ("mine", "a tad")


def test_removing_a_reading_in_use_says_what_becomes_of_its_labels(project, people, signed_in):
    give(people.bob, "It", "a bit", "RB")
    carol, page = signed_in("carol"), page_of("a bit")
    saved = carol.post(page, fields(carol.get(page)) | {"readings-0-DELETE": "on"}, follow=True)
    assert "1 line labelled RB" in saved.text


def test_nothing_is_deleted_and_bad_input_is_no_server_error(project, signed_in):
    carol, page = signed_in("carol"), page_of("a bit")
    opened = fields(carol.get(page))
    assert carol.post(page.replace("change", "delete"), {"post": "yes"}).status_code == 404
    act(carol, "delete_selected", "a bit", post="yes")
    for query in ("q=%00", "lexicon=x", "source=%00", "p=99", "o=99.x", "corpus=9", "headword=%00"):
        assert carol.get(f"{LIST}?{query}", follow=True).status_code in (200, 400, 404)
    for address in (
        f"{LIST}x/change/",
        f"{LIST}{10**30}/history/",
        "/admin/lexicon/change/?entry=x",
    ):
        assert carol.get(address).status_code == 404
    for body in ({}, {"action": "reject"}, {"action": "reject", "_selected_action": "x"}):
        assert "Select some entries" in carol.post(LIST, body, follow=True).text
    assert carol.post(page, {"headword": "x"}).status_code == 400
    for bad in ({"headword": "a\0"}, {"readings-TOTAL_FORMS": "x"}, {"variants": "x" * 300}):
        assert "error" in carol.post(page, opened | bad).text
    assert (Entry.objects.count(), Reading.objects.count(), Change.objects.count()) == (3, 4, 0)

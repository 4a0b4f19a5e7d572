import pytest

from lexicon.models import Entry
from lexicon.models.history import Change
from tests.lexicon.lexicons import changes, entry
from tests.lexicon.test_admin import fields, listed, page_of

WORDS = """\
headword\tpos\tFlexibility
kick the bucket\tVerb\tSemi-fixed
give up\tVerb\t
hot dog\tNoun\tbendy
of course\tAdverb\t
"""
API = "/api/projects/pilot"


def chosen(lexicon="Pilot"):
    entries = Entry.objects.filter(lexicon__name=lexicon).exclude(flexibility="")
    return dict(entries.values_list("headword", "flexibility"))


def test_a_curator_sets_it_and_the_next_import_leaves_it(import_file, signed_in):
    assert "line 4: ignored the flexibility “bendy”" in str(import_file(WORDS, "words.tsv"))
    assert chosen() == {"kick the bucket": "inflecting"}
    carol, page = signed_in("carol"), page_of("give up")
    assert listed(carol, "flexibility=inflecting") == ["hot dog", "kick the bucket"]
    assert listed(carol, "flexibility=open") == ["give up"]
    carol.post(page, fields(carol.get(page)) | {"flexibility": "fixed"})
    assert listed(carol, "flexibility=fixed") == ["give up", "of course"]
    import_file(
        WORDS.replace("Semi-fixed", "open").replace("up\tVerb\t", "up\tVerb\topen"), "words.tsv"
    )
    assert chosen() == {"kick the bucket": "open", "give up": "fixed"}
    shown = signed_in("bob").get(f"{API}/entries/{entry('hot dog').pk}/").json()
    assert (shown["flexibility"], shown["matched_as"]) == ("", "inflecting")


def test_the_api_sets_it_for_one_or_many_and_reverts(import_file, signed_in):
    import_file(WORDS, "words.tsv")
    carol, url, json = signed_in("carol"), f"{API}/curation/entries", "application/json"
    carol.patch(f"{url}/{entry('of course').pk}/", {"flexibility": "open"}, json)
    before = chosen()
    assert before == {"kick the bucket": "inflecting", "of course": "open"}
    carol.post(f"{url}/flexibility/?category=Verb", {"all": True, "flexibility": "fixed"}, json)
    assert chosen() == {"kick the bucket": "fixed", "give up": "fixed", "of course": "open"}
    carol.post(f"{API}/curation/changes/{Change.objects.latest('pk').pk}/revert/", {}, json)
    assert chosen() == before


@pytest.mark.parametrize("format", ["tsv", "jsonl"])
def test_it_is_exported_and_corrected_in_the_export(import_file, command, tmp_path, format):
    import_file(WORDS, "words.tsv")
    path = tmp_path / f"lexicon.{format}"
    command("export_lexicon", "--lexicon", "Pilot", "--format", format, "-o", path)
    command("import_lexicon", path, "--lexicon", "Copy")
    assert chosen("Copy") == {"kick the bucket": "inflecting"}
    path.write_text(path.read_text().replace("inflecting", ""))
    assert changes(command("import_lexicon", path, "--lexicon", "Pilot")) == {"changed": 1}
    assert chosen() == {}

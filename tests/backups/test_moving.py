"""Between SQLite and PostgreSQL."""

from tests.backups.contents import contents
from tests.backups.keep import BACKUPS, results_of
from tests.backups.laboratory import EXPORTS, GROWING, inside

NEWER = ("annotation_language", "annotation_translation", "accounts_apitoken", "accounts_identity")


def test_a_laptop_project_becomes_a_labs_and_comes_back(laptop, installation, tmp_path):
    first, lab, back = (tmp_path / f"{name}.zip" for name in ("laptop", "lab", "back"))
    *_, exported, made = inside(
        laptop,
        ["restore", BACKUPS[0]],
        ["add_newer_work"],
        ["results", *EXPORTS, *GROWING],
        ["backup", first],
    )
    assert all(map(contents(first)[0].get, NEWER)) and not made["missing"]
    assert "York\tB-LOC" in exported["names.out.iob2"] and "1:VERB" in exported["idioms.cupt"]

    expected = results_of(BACKUPS[0]) | exported
    *_, results, (before, added), _ = inside(
        installation,
        *(["restore", first], ["backup", arrived := tmp_path / "arrived.zip"]),
        *(["results", *expected], ["label_more"], ["backup", lab]),
    )
    assert results == expected and added > before
    assert contents(arrived) == contents(first)

    restored, _ = inside(laptop, ["restore", lab, "--replace"], ["backup", back])
    assert contents(back) == contents(lab)
    assert contents(laptop.home / "files" / "backups" / restored["replaced"]) == contents(first)

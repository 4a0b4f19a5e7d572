from playwright.sync_api import expect

from tests.browser.chromium import sign_in, snapshot
from tests.browser.test_editor import type_keys

SENTENCES = ["Ada left New York", "زار محمد علي مصر", "我 去 北 京", "Ada met Ada Bo", "Ask Ada"]
SUGGEST = """
from annotation.entities import suggestions
from annotation.treebank.entities import Entity
found = [[(0, 1, "PER"), (3, 4, "ORG")], [], [], [(0, 1, "PER"), (2, 4, "PER")], [(1, 2, "ORG")]]
pairs = zip(Sentence.objects.order_by("pk"), found)
suggestions.store(1, [(s, [(Entity(*e), 0.8) for e in each]) for s, each in pairs])
"""


def iob(*tags):
    rows = (zip(s.split(), t.split(), strict=False) for s, t in zip(SENTENCES, tags, strict=True))
    return "".join("".join(f"{word}\t{tag}\n" for word, tag in row) + "\n" for row in rows)


def test_accepting_and_correcting_suggested_entities(installation, page, tmp_path):
    (tmp_path / "news.iob2").write_text(iob(*["_ _ _ _"] * 5))
    installation.run("import_corpus", "news.iob2", "--project", "Pilot")
    installation.add_members("Pilot", carol="curator")
    installation.python(SUGGEST)
    installation.start()
    sign_in(page, installation, "carol")
    page.goto(f"{installation.url}/projects/pilot/read/")
    cursor, message = page.locator(".w.current > bdi"), page.locator("#message")
    expect(page.locator("#bar")).to_contain_text("PER suggested, 80%")

    # One suggestion is accepted. The other gets a word more and another type, all while offline.
    page.context.set_offline(True)
    type_keys(page, "a w f 3")
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    expect(page.locator(".sentence.current .entity b")).to_have_text(["PER", "LOC"])
    page.context.set_offline(False)
    page.reload()
    expect(page.locator(".sentence.current .entity b")).to_have_text(["PER", "LOC"])

    # Arrows follow the screen in right-to-left text. A slip is undone.
    type_keys(page, "Enter ArrowLeft Shift+ArrowLeft Shift+ArrowLeft Shift+ArrowRight 1 End 2 u")
    expect(message).to_contain_text("Undid: “مصر”: ORG")
    type_keys(page, "m l Enter Enter")
    expect(cursor).to_have_text("我")

    page.get_by_role("option", name="北").drag_to(page.get_by_role("option", name="京"))
    page.locator("#types button", has_text="LOC").click()
    expect(message).to_have_text("“北京”: LOC")
    snapshot(page, "entities")

    # Of four mentions, one is decided and one is part of a longer name.
    type_keys(page, "q")
    expect(page.locator("#mentions input")).to_have_count(4)
    type_keys(page, "1")
    expect(page.locator("#mark-mentions")).to_have_text("Mark 2 mentions as PER")
    snapshot(page, "entities-mentions")
    type_keys(page, "Enter")
    expect(page.locator("#mentions-dialog[open] h2")).to_contain_text("Ada Bo")
    type_keys(page, "Escape")
    expect(page.locator(".sentence").last.locator(".entity b")).to_have_text("PER")

    page.get_by_role("link", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == iob(
        "B-PER O B-LOC I-LOC", "O B-PER I-PER B-LOC", "_ _ B-LOC I-LOC", "B-PER _ _ _", "_ B-PER"
    )

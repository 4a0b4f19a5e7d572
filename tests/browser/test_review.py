"""The review screen under fast hands and a failing server."""

import json
import random
import signal

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import sign_in, snapshot
from tests.installation import installed
from tests.samples import conllu, parsed

VALUES = {"1": "ADV", "2": "PRON", "0": "literal"}
GAPPED = (
    "She/she/PRON/2/nsubj took/take/VERB/0/root her/she/PRON/4/nmod:poss advice/advice/NOUN/2/obj "
    "into/into/ADP/6/case account/account/NOUN/2/obl"
)
# Notes the lines of each screen as it is drawn.
WATCH = """() => {
  const note = () => drawn.push(...[...document.querySelectorAll(".line")].map((line) => line.dataset.occurrence));
  window.drawn = [];
  note();
  new MutationObserver(note).observe(document.getElementById("screen"), { childList: true });
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    (folder / "words.tsv").write_text("headword\tpos\na bit\tAdverb\na bit\tPronoun\n")
    (folder / "many.conllu").write_text(conllu(*(f"w{n}/X a/DET bit/NOUN" for n in range(400))))
    (folder / "verbs.tsv").write_text("headword\tpos\ntake into account\tVerb\n")
    (folder / "gaps.conllu").write_text(parsed(GAPPED))
    with installed(folder / "home") as installation:
        installation.run("import_lexicon", folder / "words.tsv", "--lexicon", "Keys")
        installation.run("import_corpus", folder / "many.conllu", "--project", "Keys")
        installation.add_members("Keys", bob="annotator")
        installation.run("import_lexicon", folder / "verbs.tsv", "--lexicon", "Gaps")
        installation.run("import_corpus", folder / "gaps.conllu", "--project", "Gaps")
        installation.add_members("Gaps", carol="curator")
        installation.start("--no-demo")
        yield installation
    assert "Traceback" not in "".join(installation.output), "".join(installation.output)


@pytest.fixture
def review(server, page):
    """The next screen to do, with a way to read the judgments made since."""
    stored = (
        "import json; from annotation.models.occurrences import occurrence_key as key\n"
        "rows = Judgment.objects.filter(pk__gt={}).order_by('pk')\n"
        "print(json.dumps([[key(j.sentence_key, j.entry_id, j.positions), j.value] for j in rows]))"
    ).format(server.python("print(getattr(Judgment.objects.last(), 'pk', 0))"))
    sign_in(page, server, "bob")
    page.goto(f"{server.url}/projects/keys/review/")
    expect(page.locator(".line[aria-selected]")).to_be_visible()
    page.evaluate(WATCH)
    return lambda: [tuple(pair) for pair in json.loads(server.python(stored))]


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def wait_until_saved(page):
    expect(page.locator("#saving")).to_have_text("Saved", timeout=60_000)


def test_200_fast_keys_each_reach_their_line_once(page, review):
    digits = random.Random(0).choices(list(VALUES), k=200)
    for start in range(0, 200, 25):
        press(page, [*digits[start : start + 25], "Enter"])
    page.wait_for_function("() => drawn.length === 225", timeout=120_000)
    wait_until_saved(page)
    lines = page.evaluate("drawn")[:200]
    assert len(set(lines)) == 200
    assert review() == list(zip(lines, map(VALUES.get, digits), strict=True))


def test_a_server_killed_in_mid_save_loses_and_doubles_nothing(server, page, review):
    def store_then_die(route):
        assert route.fetch().ok
        server.stop(signal.SIGKILL)
        route.abort()

    page.route("**/act/**", store_then_die, times=1)
    press(page, "120")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.locator(".line .chip").nth(2)).to_have_text("literal")
    press(page, ["2", "n", "1", "Enter"])
    expect(page.get_by_role("alert")).to_contain_text("Keys do nothing")
    snapshot(page, "review-unsaved")
    server.start("--no-demo")
    wait_until_saved(page)
    expect(page.get_by_role("alert")).to_be_hidden()
    assert review() == list(zip(page.evaluate("drawn"), map(VALUES.get, "1202"), strict=False))


def test_unsaved_keys_outlive_a_reload(page, review):
    page.route("**/act/**", lambda route: route.abort())
    press(page, "21")
    expect(page.get_by_role("alert")).to_be_visible()
    lines = page.evaluate("drawn")
    page.reload()
    page.unroute("**/act/**")
    expect(page.locator(".line[data-status=decided]")).to_have_count(2)
    assert review() == list(zip(lines, ["PRON", "ADV"], strict=False))


def test_undo_survives_a_reload_and_returns_to_its_screen(page, review):
    first = page.evaluate("drawn")[0]
    press(page, ["0", "n"])
    page.wait_for_function("() => drawn.length === 50")
    page.reload()
    expect(page.locator(".line[aria-selected]")).to_be_visible()
    press(page, "u")
    focused = page.locator(".line[aria-selected]")
    expect(focused).to_have_attribute("data-occurrence", first)
    expect(focused).not_to_have_attribute("data-status", "decided")
    assert review() == [(first, "literal")]


def test_a_reading_and_a_doubt_are_added_from_the_keyboard(page, review):
    press(page, "r")
    page.keyboard.type("Determiner\n")
    expect(page.locator(".line .chip").first).to_have_text("DET")
    press(page, "s")
    page.keyboard.type("Is 1 or 0 right here?\n")
    expect(page.locator(".line .chip").nth(1)).to_have_text("unsure")
    wait_until_saved(page)
    assert [value for _, value in review()] == ["DET", "unsure"]


def test_a_gapped_occurrence_is_labelled_before_the_script_loads_and_exported(server, page):
    sign_in(page, server, "carol")
    held = []
    page.route("**/review*.js", lambda route: held.append(route))
    with page.expect_request("**/review*.js"):
        page.goto(f"{server.url}/projects/gaps/review/", wait_until="commit")
    line = page.locator(".line")
    expect(line.locator("mark")).to_have_text(["took", "into account"])
    expect(line.locator(".gap")).to_have_text("her advice")
    press(page, "1")
    held.pop().continue_()
    expect(line).to_have_attribute("data-status", "decided")
    wait_until_saved(page)
    snapshot(page, "review-gap")
    page.goto(f"{server.url}/projects/gaps/export/")
    page.locator("[name=format][value=cupt]").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = download.value.path().read_text().strip().splitlines()[1:]
    assert [row.split("\t")[-1] for row in rows] == ["*", "1:VERB", "*", "*", "1", "1"]

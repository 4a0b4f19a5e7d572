"""`ner` in a project: commands, pages, borrowing, suggestions and schedules."""

from collections import Counter

import pytest
from django.core.management import CommandError

from annotation.entities.models import EntitySuggestion
from annotation.models import Sentence
from models_ml.models import ModelVersion
from models_ml.services import borrowing, snapshots
from models_ml.taggers import registry
from tests.benchmarks.neural import score
from tests.data import DATA, needs_data
from tests.models_ml import names
from tests.morphology.test_encoder import save_encoder
from workbench.core.inputs import ignore_progress

PILOT, MODELS = "--project=Pilot", "/projects/pilot/models/"
RAW = "Ada\t_\nKing\t_\nleft\t_\nOslo\t_\n.\t_\n\nBell\t_\nsaw\t_\nYork\t_\n.\t_\n"
# The model will get one right, one's type wrong and one's boundaries, miss one and invent one.
TEST = (
    "Ada\tB-PER\nKing\tO\nmet\tB-LOC\nOslo\tB-PER\n.\tO\n\nBell\tB-PER\nsaw\tO\nYork\tO\n.\tO\n\n"
    "Ada\t_\nleft\t_\nOslo\t_\n.\t_\n"
)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return names.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture
def train(command, encoder):
    def run(*options, **more):
        settings = {"encoder": encoder, **names.QUICK, **more}
        return command(
            "train", "ner", PILOT, *options, *(f"--set={k}={v}" for k, v in settings.items())
        )

    return run


def test_training_scoring_and_tagging(import_text, train, command, write_file, signed_in, api):
    import_text(names.iob(60), "train.iob2")
    import_text(names.iob(10, seed=1), "dev.iob2")
    import_text(TEST, "test.iob2")
    trained = train()
    assert (trained["sentences"], trained["entities"]) == (60, 120)
    scores = command("evaluate", "ner", PILOT)
    assert [scores[f"entity_{name}"] for name in ("gold", "precision", "recall")] == [4, 25, 25]
    assert scores["types"] == {"LOC": 0, "PER": 40}

    source = write_file("Ada King left Oslo.", "text.txt")
    for name, expected in {
        "out.iob2": "Ada\tB-PER\nKing\tI-PER\nleft\tO\nOslo\tB-LOC\n.\tO\n\n",
        "out.jsonl": '"ner_tags": ["B-PER", "I-PER", "O", "B-LOC", "O"]',
        "out.conllu": "SpaceAfter=No|NER=B-LOC\n",
    }.items():
        command("tag", "ner", source, PILOT, "-o", output := source.with_name(name))
        assert expected in output.read_text()
    with pytest.raises(CommandError, match="which ner writes"):
        command("tag", "ner", source, PILOT, "-o", source.with_name("out.ptb"))

    carol = signed_in("carol")
    assert "120 entities" in carol.get(MODELS).text and "Entity F1" in carol.get(f"{MODELS}1/").text
    assert "MWE" not in carol.get(f"{MODELS}1/scores/test/").text.partition("<main")[2]
    table = carol.get(f"{MODELS}1/scores/test/?csv=types").getvalue().decode()
    assert table.split()[1:] == [
        "LOC,1,2,0,1,1,0,0,0.0,0.0,0.0",
        "PER,3,2,1,0,0,1,1,50.0,33.33,40.0",
    ]
    assert "?layer=entities&amp;at=" in carol.get(f"{MODELS}1/scores/test/other/").text
    assert "Wrong boundaries" in carol.get(f"{MODELS}1/beside/1/test/").text
    [error] = api("models/1/errors/?split=test&kind=category")["results"]
    assert (error["words"], error["predicted"]["category"]) == ("Oslo", "LOC")


def test_a_language_with_no_entities_borrows_gets_suggestions_and_is_retrained(
    import_text, train, api, run_jobs
):
    import_text(RAW, "raw.iob2", "--language=fi")
    with pytest.raises(CommandError, match="no training sentence has a settled entity"):
        train()
    import_text(names.iob(66), "train.iob2", "--language=en")
    import_text(names.iob(10, seed=1), "dev.iob2", "--language=fi")
    trained = train("--language=fi")
    assert trained["borrowed"] == trained["sentences"] > 50
    raw = Sentence.objects.filter(edition__corpus__language="fi", edition__corpus__split="train")
    found = EntitySuggestion.objects.order_by("pk").values_list("words", "category")
    assert [*found] == [("Ada\tKing", "PER"), ("Oslo", "LOC"), ("Bell", "PER"), ("York", "LOC")]

    earlier = set(EntitySuggestion.objects.values_list("pk", flat=True))
    import_text("Alan\t_\nBell\t_\nmet\t_\nAda\t_\n.\t_\n", "more.iob2", "--language=fi")
    run_jobs()
    assert [*found.exclude(pk__in=earlier)] == [("Alan\tBell", "PER"), ("Ada", "PER")]

    schedule = api("schedules/", {"tagger": "ner", "language": "fi", "after_judgments": 1})
    assert api(f"schedules/{schedule['id']}/run/", {})["result"]["skipped"]
    for start, end, type in ((0, 2, "PER"), (2, 3, "O")):
        api(f"sentences/{raw.first().key:x}/entities/", {"start": start, "end": end, "type": type})
    outcome = api(f"schedules/{schedule['id']}/run/", {})["result"]["outcome"]
    assert "on the current dev set: entity F1" in outcome
    own = snapshots.load(ModelVersion.objects.get(number=2)).train.examples[0]
    assert (own.entities, own.literals, own.open_words) == ([(0, 2, "PER")], [(2,)], None)
    assert api("models/2/train-again/", {})["result"]["identical"]


def test_which_languages_lend_and_what_is_reordered(
    empty_project, import_text, command, monkeypatch
):
    def take(**settings):
        config = registry.make_config("ner", settings)
        return snapshots.take_entities(empty_project, "tr", config, ignore_progress)

    def shares(**settings):
        return {code: n["sentences"] for code, n in take(**settings).sources["languages"].items()}

    tagged = "1\tAda\t_\tPROPN{0}B-PER\n2\tsaw\t_\tVERB{0}O\n3\tOslo\t_\tPROPN{0}B-LOC\n\n"
    svo = tagged.format("\t_" * 5 + "\tNER=")
    for code, text in {
        "tr": svo,
        "en": svo * 9,
        "fi": svo * 2,
        "et": svo.replace("PER", "X"),
    }.items():
        for split in ("train", "dev"):
            import_text(f"# {split}\n{text}", f"{code}.{split}.conllu", f"--language={code}")
    monkeypatch.setattr(borrowing, "TOPPED_UP_TO", 7)
    assert shares() == {"tr": 1, "en": 4, "fi": 2}
    assert shares(languages="all", borrowed="3") == {"tr": 1, "en": 3, "et": 1, "fi": 2}
    assert shares(languages="own") == {"tr": 1}
    with pytest.raises(CommandError, match="en, et, fi, tr"):
        command("train", "ner", PILOT, "--language=tr", "--set=languages=xx")

    command("find_verbs", "tags", PILOT, "--language=fi")
    snapshot = take(languages="fi", reorder="target")
    assert snapshot.sources["languages"]["fi"] == {"sentences": 2, "reordered": 2}
    borrowed = snapshot.train.examples[-1]
    assert (borrowed.forms, borrowed.entities[1]) == (["Ada", "Oslo", "saw"], (1, 2, "LOC"))
    assert snapshot.dev.sentences == [["Ada", "saw", "Oslo"]]


@needs_data
def test_scores_agree_with_an_outside_scorer(empty_project, command, train, tmp_path):
    gold, output = DATA / "ner/wikiann/kk.dev.iob2.gz", tmp_path / "tagged.iob2"
    command("import_corpus", gold, DATA / "ner/wikiann/kk.train.iob2.gz", PILOT)
    words = Counter(form for sentence in Sentence.objects.all() for form in sentence.forms)
    encoder = save_encoder(tmp_path, [word for word, _ in words.most_common(100)])
    ours = train(encoder=encoder, epochs=3, batch_size=16)["dev"]
    command("tag", "ner", gold, PILOT, "-o", output)
    theirs = score("ner", gold, output)
    assert {name: ours[f"entity_{name}"] for name in theirs} == theirs and 0 < theirs["f1"] < 100

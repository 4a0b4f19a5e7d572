from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from annotation.languages.models import FoundVerb, Translation, TranslationKey
from models_ml.models import ModelVersion
from models_ml.services import snapshots
from models_ml.taggers.neural.devices import seeded
from models_ml.word_order import google as client
from models_ml.word_order.options import KEY_VARIABLE
from tests.models_ml import names
from tests.models_ml.word_order.corpora import sentences, text
from tests.models_ml.word_order.google_server import DAY_QUOTA, KEY
from tests.morphology.language import TINY_OPTIONS
from workbench.core.models import Job

PAGE = "/projects/pilot/models/word-order/"
TURKISH, ENGLISH = sentences("SOV", 6), sentences("SVO", 6)
IN_ENGLISH = dict(zip(map(text, TURKISH), map(text, ENGLISH), strict=True))


def verbs(language="tr"):
    found = FoundVerb.objects.filter(search__language=language).order_by("pk")
    return [int(each) for each in found.values_list("positions", flat=True)]


def save_translator(folder):
    """A T5 with random weights, that can say nothing but “saw”."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(names.save_encoder(folder))
    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    with seeded(0):
        config = transformers.T5Config(vocab_size=len(tokenizer), decoder_start_token_id=0, **sizes)
        model = transformers.T5ForConditionalGeneration(config)
    model.generation_config.sequence_bias = [[[tokenizer.convert_tokens_to_ids("saw")], 1000.0]]
    model.save_pretrained(folder)
    return str(folder)


def test_verbs_from_tags_are_previewed_and_reorder_only_training_sentences(
    add_corpus, api, command, signed_in, encoder
):
    verbless = [("Oslo", "X", "B-LOC")]
    add_corpus("en", [*ENGLISH[:3], verbless])
    add_corpus("en", ENGLISH[3:], "dev")
    add_corpus("tr", TURKISH[3:5])
    add_corpus("tr", TURKISH[5:], "dev")
    settings = {"encoder": encoder, "epochs": 1, "languages": "all", "reorder": "target"}
    train = ("train", "ner", "--project=Pilot", "--language=tr")
    train += tuple(f"--set={key}={value}" for key, value in settings.items())
    with pytest.raises(CommandError, match="verbs of en are not known yet"):
        command(*train)

    assert api("verb-searches/", {"route": "tags"})["result"] == {"sentences": 6, "with_verb": 5}
    [search] = api("verb-searches/?language=en")["results"]
    assert search["shares"]["with_verb"] == 75
    assert (search["shares"]["unchanged"]["SVO"], search["shares"]["unchanged"]["SOV"]) == (100, 25)
    shown = api(f"verb-searches/{search['id']}/sentences/?target=SOV")["results"]
    assert [" ".join(each["after"]["words"]) for each in shown] == [*map(text, TURKISH[:3])]
    page = signed_in("carol").get(PAGE, {"language": "en", "target": "SOV"}).text
    assert page.count('class="part role-V"') == 6 and "75.0%" in page

    command(*train)
    snapshot = snapshots.load(ModelVersion.objects.get())
    learnt = sorted(" ".join(forms) for forms in snapshot.train.sentences)
    assert learnt == sorted([*map(text, TURKISH[:5]), "Oslo"])
    assert [" ".join(forms) for forms in snapshot.dev.sentences] == [text(TURKISH[5])]


def test_each_source_of_english_leads_to_the_verb_and_only_google_sends_text(
    add_corpus,
    api,
    command,
    encoder,
    google,
    monkeypatch,
    signed_in,
    run_jobs,
    write_file,
    tmp_path,
):
    def find(*options):
        return command("find_verbs", "translation", "--project=Pilot", *options, *aligned)

    aligned, last = (f"--encoder={encoder}",), [len(rows) - 1 for rows in TURKISH]
    google.english = IN_ENGLISH.get
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    add_corpus("tr", TURKISH, english=[*map(text, ENGLISH)])
    add_corpus("tr", sentences("SOV", 1, seed=2), "dev")
    with pytest.raises(CommandError, match="no tagger to find verbs in en"):
        find()
    add_corpus("en", english := sentences("SVO", 40, seed=1))
    add_corpus("en", ENGLISH, "dev")
    command("train", "morph", "--project=Pilot", "--language=en", *TINY_OPTIONS, "--set=epochs=12")

    find()
    assert verbs() == last
    assert verbs("en") == [[row[1] for row in rows].index("VERB") for rows in english]
    lines = write_file("\n".join(["", *map(text, ENGLISH[1:])]), "english.txt")
    find("--language=tr", "--translations=file", f"--file={lines}")
    assert verbs() == last[1:]
    sent = {"route": "translation", "translations": "file", "encoder": encoder, "encoding": "utf-8"}
    sent["file"] = upload = SimpleUploadedFile(
        "refused.txt", "\n".join(map(text, ENGLISH)).encode()
    )
    assert "goes with one language" in signed_in("carol").post(PAGE, sent).text
    assert not [*Path(default_storage.path("uploads")).glob("*/refused.txt")]
    upload.seek(0)
    assert signed_in("carol").post(PAGE, sent | {"languages": "tr"}).url
    run_jobs()
    assert verbs() == last
    model = ("--language=tr", "--translations=model", f"--model={save_translator(tmp_path / 't5')}")
    find(*model)
    assert Translation.objects.filter(english__startswith="saw saw").count() == len(IN_ENGLISH)
    (tmp_path / "t5/model.safetensors").unlink()
    find(*model)
    assert google.requests == 0

    # The operator's key, in the environment, is not for the site's members.
    asked = {"route": "translation", "translations": "google", "encoder": encoder}
    assert "needs an API key" in str(api("verb-searches/", asked, 400))
    monkeypatch.setattr(client, "MOST_TEXTS", 4)
    google.script = [None, DAY_QUOTA]
    failed = api("verb-searches/", asked | {"key": KEY, "languages": "tr"})
    assert "Daily Limit Exceeded" in failed["error"] and not TranslationKey.objects.exists()
    assert signed_in("carol").post(PAGE, asked | {"key": KEY, "encoding": "utf-8"}).url
    run_jobs()
    assert verbs() == last
    find("--translations=google")
    assert google.billed == list(IN_ENGLISH)
    assert KEY not in str(list(Job.objects.values())) and not TranslationKey.objects.exists()

import pytest

from models_ml.word_order import google as client
from models_ml.word_order import parallel
from tests.models_ml.word_order.google_server import BACKEND, DAY_QUOTA, HANG_UP, KEY, MINUTE_QUOTA
from workbench.core.errors import UserError
from workbench.core.inputs import InputFile, ignore_progress


def translated(texts, language="kk", key=KEY, waiting=lambda: None):
    batches = client.translate(texts, language, key, waiting)
    return {text: english for batch in batches for text, english in batch.items()}


def test_requests_to_google_keep_within_its_limits(google):
    texts = [*(f"it's {n}" for n in range(300)), *("қ" * 4_000 + str(n) for n in range(20))]
    texts.append("ж" * 40_000)
    assert translated([*texts, "ж" * 60_000], "kaz") == {text: text.upper() for text in texts}
    assert google.billed == texts
    assert google.requests <= 24


def test_passing_errors_are_outlasted_and_a_wait_can_be_cancelled(google):
    google.script, waits = [BACKEND, HANG_UP, (429, "Slow down"), *[MINUTE_QUOTA] * 4], []
    assert translated(["a"], "zh-yue", waiting=lambda: waits.append(1)) == {"a": "A"}
    assert len(waits) > 60

    google.script = [MINUTE_QUOTA]
    with pytest.raises(ZeroDivisionError):
        translated(["b"], waiting=lambda: 1 / 0)
    assert google.billed == ["a"]


@pytest.mark.parametrize(
    ("script", "options", "message", "requests"),
    [
        ([DAY_QUOTA], {}, "403: Daily Limit Exceeded", 1),
        ([], {"key": "wrong"}, "400: API key not valid", 1),
        ([], {"language": "tlh"}, "400: Invalid Value", 1),
        ([(403, f"Consumer 'api_key:{KEY}' has been suspended.")], {}, "api_key:…' has", 1),
        ([(200, "not what was asked for")], {}, "cannot be read", 1),
        ([HANG_UP] * 9, {}, "cannot be reached", 8),
    ],
)
def test_lasting_errors_are_named(google, script, options, message, requests):
    google.script = list(script)
    with pytest.raises(UserError, match=message):
        translated(["a"], **options)
    assert google.requests == requests


TEXTS = ["Ada geldi .", "Oslo , York", "Ada gitti"]
ENGLISH = {"Ada geldi .": "Ada came.", "Ada gitti": "Ada left"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("en.txt", "\ufeffAda came.\r\n\r\nAda left\r\n\r\n"),
        ("en.txt", "Ada gitti\tAda left\nAda geldi.\tAda came.\n"),
        ("en.tsv", "12\tAda gitti\t70\tAda left\n13\tAda geldi.\t71\tAda came.\n"),
        ("en.csv", 'English;text;note\n"Ada came.";“Ada geldi.”;x\nAda left;Ada gitti;y\n'),
    ],
)
def test_a_parallel_file_is_read_by_order_or_by_text(write_file, name, content):
    file = InputFile(write_file(content, name))
    assert parallel.english_in(file, TEXTS, ignore_progress) == ENGLISH


def test_a_parallel_file_may_be_a_corpus_and_must_fit(write_file):
    def read(content, name):
        return parallel.english_in(InputFile(write_file(content, name)), TEXTS, ignore_progress)

    corpus = "Ada\tB-PER\ncame\tO\n\nOslo\tB-LOC\n\nAda\tB-PER\nleft\tO\n"
    assert list(read(corpus, "en.iob2").values()) == ["Ada came", "Oslo", "Ada left"]
    with pytest.raises(UserError, match="has 2 sentences, and the training corpora have 3"):
        read("Ada came.\nAda left\n", "en.txt")
    with pytest.raises(UserError, match="no row has a training sentence"):
        read("Ada kam.\tAda came.\n", "en.tsv")

import pytest

from models_ml.word_order import google as client
from tests.models_ml import names
from tests.models_ml.word_order import corpora, google_server


@pytest.fixture(autouse=True)
def google(monkeypatch):
    """In every test, so that none can reach the real service."""
    with google_server.serving() as server:
        monkeypatch.setattr(client, "URL", server.url)
        monkeypatch.setattr(client, "sleep", lambda seconds: None)
        yield server


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """It is blind to positions, so that a word is most like itself wherever it stands."""
    import transformers

    folder = names.save_encoder(tmp_path_factory.mktemp("encoder"))
    model = transformers.BertModel.from_pretrained(folder)
    model.embeddings.position_embeddings.weight.data.zero_()
    model.save_pretrained(folder)
    return folder


@pytest.fixture
def add_corpus(import_text):
    def add(language, sentences, split="train", english=()):
        options = (f"--language={language}", f"--split={split}")
        import_text(corpora.conllu(sentences, english), f"{language}-{split}.conllu", *options)

    return add

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from models_ml.taggers import registry
from models_ml.taggers.neural.devices import seeded
from models_ml.taggers.neural.encoder import Encoder
from models_ml.taggers.neural.windows import CONTEXT, windows
from tests.morphology.language import BEFORE, NOUNS
from tests.morphology.test_tagger import tags, trained
from workbench.core.errors import UserError

CPU = torch.device("cpu")


def save_encoder(folder, words=(".", "##ات", *BEFORE, *NOUNS), seed=0):
    """Three layers with random weights, which read 16 pieces at once."""
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "max_position_embeddings": 18}
    config = transformers.BertConfig(
        vocab_size=len(pieces), num_hidden_layers=3, num_attention_heads=2, **sizes
    )
    with seeded(seed):
        transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"))


@given(st.lists(st.integers(1, 6), max_size=60), st.integers(12, 40))
def test_every_piece_is_answered_for_by_exactly_one_window(lengths, room):
    words = [[number] * length for number, length in enumerate(lengths)]
    owned, before = [], 0
    for window in windows(words, room):
        assert len(window.pieces) == len(window.owners) <= room
        pairs = zip(window.pieces, window.owners, strict=True)
        owned += [(piece, before + owner) for piece, owner in pairs if owner != CONTEXT]
        before += window.words
    assert owned == [(piece, piece) for word in words for piece in word]


@pytest.mark.parametrize("tuned", [0, 1, 2])
def test_frozen_and_tuned_layers_together_are_the_pretrained_model(folder, tuned):
    import transformers

    encoder = Encoder(folder, layers=2, tuned=tuned, device=CPU).eval()
    vectors = encoder(encoder.read([["في", "بيتات"], ["جاء"] * 9]))
    pieces = encoder.tokenizer("في بيتات", return_tensors="pt")
    whole = transformers.AutoModel.from_pretrained(folder)(**pieces, output_hidden_states=True)
    states = whole.hidden_states[2][0]
    assert torch.allclose(vectors[:2], torch.stack([states[1], states[2:4].mean(0)]), atol=0.05)
    assert {name.split(".")[1] for name in encoder.state_dict()} == set(map(str, range(tuned)))


def test_no_word_is_cut_from_a_long_or_odd_sentence(folder):
    encoder = Encoder(folder, layers=3, tuned=1, device=CPU).eval()
    words = ["[SEP]", "", "\u200b", "بيت" + "ات" * 40, *NOUNS * 20]
    vectors = encoder(encoder.read([words]))
    assert len(vectors) == len(words) and vectors.isfinite().all()


@pytest.mark.parametrize("settings", [{}, {"tuned_layers": 1, "layers": 0, "encoder_rate": 0.01}])
def test_a_tagger_with_an_encoder_is_saved_without_its_frozen_weights(folder, tmp_path, settings):
    tagger = trained(encoder=folder, **settings)
    tagger.save(path := tmp_path / "model")
    assert b"embeddings" not in path.read_bytes()
    assert tags(registry.load(path), "في بيتات .") == tags(tagger, "في بيتات .")
    assert tags(tagger, "في بيتات .")[1].endswith("Number=Plur")


def test_an_encoder_that_has_changed_or_is_missing_is_refused(tmp_path):
    trained(encoder=save_encoder(tmp_path / "encoder"), epochs=1).save(tmp_path / "model")
    save_encoder(tmp_path / "encoder", seed=1)
    with pytest.raises(UserError, match="has changed"):
        registry.load(tmp_path / "model")
    (tmp_path / "encoder/model.safetensors").write_bytes(b"cut short")
    with pytest.raises(UserError, match="cannot be loaded"):
        registry.load(tmp_path / "model")

"""The ways of finding verbs. No Django."""

from dataclasses import dataclass

from workbench.core.errors import UserError

ROUTES = {
    "tags": "The corpus's own tags and trees",
    "tagger": "A tagger of the language",
    "translation": "The first verb of an English translation",
}
TRANSLATIONS = {
    "corpus": "the corpus's text_en",
    "file": "a parallel file",
    "model": "a translation model",
    "google": "Google Cloud Translation",
}
ENCODER = "FacebookAI/xlm-roberta-base"
KEY_VARIABLE = "WORKBENCH_GOOGLE_KEY"


@dataclass(frozen=True)
class Options:
    route: str
    translations: str = "corpus"
    model: str = ""  # that translates
    encoder: str = ENCODER  # that aligns

    def __post_init__(self) -> None:
        if self.uses("model") and not self.model:
            raise UserError("Name the translation model, such as google/madlad400-3b-mt.")

    def uses(self, translations: str) -> bool:
        return self.route == "translation" and self.translations == translations

    @property
    def translator(self) -> str:
        return f"the model {self.model}" if self.uses("model") else self.translations

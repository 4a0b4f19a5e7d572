from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from django.apps import AppConfig

# Packages that bring their own tables, kinds of job, signal receivers and routes.
FEATURES = (
    "catalogue",
    "curation",
    "dictionaries",
    "editor",
    "entities",
    "languages",
    "learning",
    "lexicons",
    "morphology",
    "normalising",
    "quality",
    "search",
)


def feature_modules(name: str) -> list[ModuleType]:
    paths = (f"annotation.{feature}.{name}" for feature in FEATURES)
    return [import_module(path) for path in paths if find_spec(path)]


class AnnotationConfig(AppConfig):
    name = "annotation"

    def import_models(self) -> None:
        super().import_models()
        feature_modules("models")

    def ready(self) -> None:
        import_module("annotation.receivers")
        feature_modules("job_kinds")
        feature_modules("receivers")

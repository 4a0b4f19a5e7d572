from django.urls import URLPattern, URLResolver, include, path

from models_ml.api.schedules import ScheduleViewSet
from models_ml.api.tagging import TagViewSet
from models_ml.api.versions import ModelVersionViewSet
from models_ml.experiments import urls as experiments
from models_ml.views import schedules, scores, tagging, versions
from models_ml.word_order import urls as word_order

version_pages = [
    path("", versions.version_detail, name="version"),
    path("file/", versions.download, {"field": "file"}, name="version_file"),
    path("data/", versions.download, {"field": "data"}, name="version_data"),
    path("activate/", versions.activate, name="activate_version"),
    path("train-again/", versions.train_again, name="train_again"),
    path("suggestions/", versions.suggestions, name="version_suggestions"),
    path("dev-lines/", versions.label_dev, name="label_dev"),
    path("scores/<slug:split>/", scores.scores, name="scores"),
    path("scores/<slug:split>/<slug:kind>/", scores.mistakes, name="mistakes"),
    path("beside/<int:other>/<slug:split>/", scores.compare, name="compare_versions"),
]

project_pages: list[URLPattern | URLResolver] = [
    *experiments.project_pages,
    *word_order.project_pages,
    path("models/", versions.model_list, name="models"),
    path("models/<int:number>/", include(version_pages)),
    path("models/compare/", scores.choose_comparison, name="choose_comparison"),
    path("models/schedules/", schedules.schedule_list, name="schedules"),
    path("models/schedules/<int:pk>/run/", schedules.run_now, name="run_schedule"),
    path("models/schedules/<int:pk>/remove/", schedules.remove, name="remove_schedule"),
    path("tag/", tagging.tag_text, name="tag_text"),
    path("tag/file/", tagging.tag_file, name="tag_file"),
    path("tag/file/<int:pk>/", tagging.tagged_file, name="tagged_file"),
]

api_routes: dict[str, type] = {
    "models": ModelVersionViewSet,
    "schedules": ScheduleViewSet,
    "tag": TagViewSet,
    **experiments.api_routes,
    **word_order.api_routes,
}

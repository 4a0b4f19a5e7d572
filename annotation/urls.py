from django.urls import path

from annotation.api.corpora import CorpusViewSet
from annotation.api.lines import ReviewViewSet
from annotation.api.review import ActionViewSet, MatchingViewSet, OccurrenceViewSet
from annotation.apps import feature_modules
from annotation.views import corpora, export, review, review_actions

project_pages = [
    path("corpora/", corpora.corpus_list, name="corpora"),
    path("corpora/<int:pk>/", corpora.corpus_detail, name="corpus"),
    path("corpora/<int:pk>/remove/", corpora.remove_corpus, name="remove_corpus"),
    path("export/", export.export, name="export"),
    path("review/", review.review, name="review"),
    path("review/entries/", review.entry_list, name="review_entries"),
    path("review/lines/<int:pk>/", review.line_detail, name="line_detail"),
    path("review/act/", review_actions.act, name="review_act"),
    path("review/counts/", review_actions.recount, name="review_counts"),
    path("review/undo/", review_actions.undo, name="review_undo"),
    path("review/group/", review_actions.group_size, name="review_group"),
    path("review/entries/<int:pk>/readings/", review_actions.new_reading, name="review_reading"),
]

api_routes: dict[str, type] = {
    "corpora": CorpusViewSet,
    "occurrences": OccurrenceViewSet,
    "actions": ActionViewSet,
    "matching": MatchingViewSet,
    "review": ReviewViewSet,
}

for feature in feature_modules("urls"):
    project_pages += feature.project_pages
    api_routes |= feature.api_routes

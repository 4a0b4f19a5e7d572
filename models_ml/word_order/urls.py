from django.urls import path

from models_ml.word_order import api, views

project_pages = [path("models/word-order/", views.word_order, name="word_order")]
api_routes: dict[str, type] = {"verb-searches": api.VerbSearchViewSet}

from django.urls import path

from annotation.languages import api, views

project_pages = [
    path("corpora/languages/", views.language_list, name="languages"),
    path("corpora/languages/<int:pk>/forget/", views.forget, name="forget_language"),
]
api_routes: dict[str, type] = {"languages": api.LanguageViewSet}

from django.urls import path

from annotation.entities import api, views

project_pages = [
    path("read/entity-types/", views.entity_types, name="entity_types"),
    path("read/<str:key>/same/", views.group, name="editor_mentions"),
    path("read/<str:key>/suggested/", views.next_string, name="editor_suggested"),
]
api_routes: dict[str, type] = {"entities": api.EntityViewSet}

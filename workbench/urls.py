from django.contrib import admin
from django.contrib.auth.decorators import login_required
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from annotation import urls as annotation
from lexicon import urls as lexicon
from models_ml import urls as models_ml
from workbench.accounts import urls as accounts
from workbench.api import LexiconViewSet, ProjectListViewSet
from workbench.backups import urls as backups
from workbench.core import urls as core
from workbench.core.api.jobs import JobViewSet
from workbench.core.api.reference import SchemaView
from workbench.pages import projects, settings
from workbench.team import urls as team

router = SimpleRouter()
router.register("projects", ProjectListViewSet, basename="api-projects")
router.register("lexicons", LexiconViewSet, basename="api-lexicons")
for prefix, view_set in accounts.api_routes.items():
    router.register(prefix, view_set, basename=f"api-{prefix}")
router.register("backups", backups.BackupViewSet, basename="api-backups")
routes = {
    "jobs": JobViewSet,
    **lexicon.api_routes,
    **annotation.api_routes,
    **models_ml.api_routes,
    **team.api_routes,
}
for prefix, view_set in routes.items():
    router.register(f"projects/(?P<project>[^/.]+)/{prefix}", view_set, basename=f"api-{prefix}")

project_pages: list[URLPattern | URLResolver] = [
    path("", projects.overview, name="overview"),
    path("settings/", settings.project_settings, name="settings"),
    *core.project_pages,
    *lexicon.project_pages,
    *annotation.project_pages,
    *models_ml.project_pages,
    *team.project_pages,
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("projects/<str:project>/", include(project_pages)),
    path("accounts/", include([*accounts.pages, *team.pages])),
    path("backups/", include(backups.pages)),
    path("admin/", admin.site.urls),
    path("api/schema/", SchemaView.as_view(), name="api-schema"),
    path(
        "api/docs/",
        login_required(SpectacularSwaggerSplitView.as_view(url_name="api-schema")),
        name="api-docs",
    ),
    path("api/", include(router.urls)),
]

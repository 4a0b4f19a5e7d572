from django.urls import path

from workbench.backups import views
from workbench.backups.api import BackupViewSet

__all__ = ["BackupViewSet", "pages"]

pages = [
    path("", views.backup_list, name="backups"),
    path("<str:name>/", views.download, name="backup"),
    path("<str:name>/remove/", views.remove, name="remove_backup"),
]

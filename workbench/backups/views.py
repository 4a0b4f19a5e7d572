from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from workbench.backups import service
from workbench.core.access import Request
from workbench.core.backups import stored


def backup_list(request: Request) -> HttpResponse:
    service.require_administrator(request.user)
    if request.method == "POST":
        service.start(request.user)
        return redirect("backups")
    template = "backups/list.html#list" if request.htmx else "backups/list.html"
    return render(request, template, {"backups": stored.listed(), "job": service.latest_job()})


def download(request: Request, name: str) -> FileResponse:
    service.require_administrator(request.user)
    return service.download(service.find(name))


@require_POST
def remove(request: Request, name: str) -> HttpResponse:
    service.require_administrator(request.user)
    stored.remove(service.find(name))
    return redirect("backups")

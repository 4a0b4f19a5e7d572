"""The page of entity types, and what the editor asks for on the entity layer."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from annotation.editor import editing
from annotation.entities import inventory, mentions
from workbench.core.access import Request, project_view
from workbench.core.forms import errors_on
from workbench.core.ids import parse_id
from workbench.core.models import Role


class TypesForm(forms.Form):
    types = forms.CharField(
        required=False,
        widget=forms.Textarea(attrs={"rows": 12, "dir": "auto"}),
        help_text="One a line: its name, a space, and what it is for. The first nine have keys.",
    )

    def clean_types(self) -> list[dict[str, str]]:
        lines = filter(None, map(str.split, self.cleaned_data["types"].splitlines()))
        return [{"name": name.rstrip(":"), "description": " ".join(rest)} for name, *rest in lines]


@project_view(write=Role.CURATOR)
def entity_types(request: Request) -> HttpResponse:
    types, counts = inventory.types_of(request.project), inventory.in_files(request.project)
    listed = "\n".join(f"{name} {text}".strip() for name, text in types.items())
    form = TypesForm(request.POST or None, initial={"types": listed})
    if form.is_valid():
        with errors_on(form):
            inventory.replace(request.project, form.cleaned_data["types"])
            messages.success(request, "The types are saved.")
            return redirect(request.path)
    rows = [(name, text, counts.get(name, 0)) for name, text in types.items()]
    return render(request, "entities/types.html", {"form": form, "rows": rows})


@project_view()
def group(request: Request, key: str) -> HttpResponse:
    scope = editing.reader(request.project, request.user, request.role)
    start, end, page = (parse_id(request.GET.get(name)) for name in ("start", "end", "page"))
    sentence = editing.find_sentence(request.project, key)
    found = mentions.group_for(scope, sentence, start or 0, end or 1, page or 1)
    return JsonResponse({"html": render_to_string("entities/group.html", {"group": found})})


@project_view()
def next_string(request: Request, key: str) -> HttpResponse:
    scope = editing.reader(request.project, request.user, request.role)
    sentence = editing.find_sentence(request.project, key)
    found = mentions.most_suggested(scope, sentence, request.GET.get("after", ""))
    return JsonResponse(found._asdict() if found else {})

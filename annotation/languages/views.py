from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from annotation.languages import service
from annotation.languages.models import Language
from workbench.core import uploads
from workbench.core.access import Request, project_view
from workbench.core.forms import encoding_field, errors_on
from workbench.core.models import Role

PAGE = 50


class LanguageForm(forms.ModelForm):
    class Meta:
        model = Language
        fields = ["code", "name", "order", "lineage"]
        help_texts = {"code": "As its corpora have it, such as kk."}
        widgets = {"lineage": forms.Textarea({"rows": 2})}


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="Feature 81A from wals.info, with the columns name, family and order."
    )
    encoding = encoding_field()


@project_view(write=Role.CURATOR)
def language_list(request: Request) -> HttpResponse:
    project, search = request.project, request.GET.get("search", "").strip()
    edited = next((e for e in service.listed(project) if e.code == request.GET.get("edit")), None)
    importing = "encoding" in request.POST
    upload = ImportForm(*(request.POST, request.FILES) if importing else ())
    initial = forms.model_to_dict(edited) if edited else None
    form = LanguageForm(None if importing else request.POST or None, initial=initial)
    if upload.is_valid():
        with errors_on(upload):
            files, encoding = uploads.store([upload.cleaned_data["file"]]), request.POST["encoding"]
            return redirect(service.start_import(project, files, encoding, request.user))
    if form.is_valid():
        with errors_on(form):
            # Adding a language that is known already must not blank what was left empty.
            whole = edited and edited.code == form.cleaned_data["code"]
            given = {name: value for name, value in form.cleaned_data.items() if value or whole}
            messages.success(request, f"Saved {service.edit(project, **given)}.")
            return redirect("languages", project.slug)
    context = {
        "page": Paginator(service.listed(project, search), PAGE).get_page(request.GET.get("page")),
        "in_use": (used := service.in_use(project)),
        "tree": service.family_tree(service.described(project, used).values()),
        "search": search,
        "edited": edited,
        "form": form,
        "upload": upload,
    }
    return render(request, "languages/list.html", context)


@require_POST
@project_view(Role.CURATOR)
def forget(request: Request, pk: int) -> HttpResponse:
    language = get_object_or_404(request.project.languages, pk=pk)
    service.forget(request.project, language.code)
    messages.success(request, f"Removed what this project said of {language}.")
    return redirect("languages", request.project.slug)

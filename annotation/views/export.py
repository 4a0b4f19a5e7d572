"""The export page."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import render

from annotation.corpora.exporting import FORMATS, TAGS, UNDECIDED, Export
from annotation.models import Corpus, Split, Tally
from workbench.core.access import Request, project_view
from workbench.core.downloads import attachment
from workbench.core.forms import errors_on
from workbench.core.models import Role


class ExportForm(forms.Form):
    format = forms.ChoiceField(choices=FORMATS, widget=forms.RadioSelect)
    corpus = forms.ChoiceField(required=False)
    split = forms.ChoiceField(required=False, choices=[("", "All"), *Split.choices])
    tags = forms.ChoiceField(required=False, choices=TAGS)
    undecided = forms.ChoiceField(
        required=False,
        choices=UNDECIDED,
        label="Undecided words, in files of entities",
        help_text="A word is decided once it is in a gold entity, or its sentence is complete on entities.",
    )
    join = forms.BooleanField(
        required=False,
        label="Make function-word MWEs one unit of the tree",
        help_text="As UD's fixed with ExtPos, or in brackets as one constituent, "
        "where the tree allows it.",
    )

    def __init__(self, *args: Any, names: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["corpus"] = forms.ChoiceField(
            required=False, choices=[("", "All"), *((n, n) for n in names)]
        )

    def clean_tags(self) -> str:
        return self.cleaned_data["tags"] or Export.tags

    def clean_undecided(self) -> str:
        return self.cleaned_data["undecided"] or Export.undecided


@project_view(Role.CURATOR)
def export(request: Request) -> HttpResponseBase:
    corpora = list(Corpus.objects.of(request.project).select_related("edition"))
    initial = {"format": corpora[0].current.own_format} if corpora else {}
    form = ExportForm(
        request.GET or None, names=list(dict.fromkeys(c.name for c in corpora)), initial=initial
    )
    context = {
        "form": form,
        "corpora": corpora,
        "totals": Tally.objects.of(request.project).totals(),
    }
    if form.is_valid():
        with errors_on(form):
            file = Export(request.project, **form.cleaned_data)
            if "check" not in request.GET:
                return attachment(file.file_name, file.pieces())
            context["page"] = Paginator(file.check(), 100).get_page(request.GET.get("page"))
    return render(request, "annotation/export.html", context)

"""The page that finds verbs and previews reordering. It shows gold entities, so it is for curators."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables

from annotation.languages.models import VerbSearch
from annotation.languages.service import described
from annotation.languages.typology import ORDERS
from annotation.models import Corpus, Split
from models_ml.word_order.options import ENCODER, ROUTES, TRANSLATIONS, Options
from models_ml.word_order.preview import previews
from models_ml.word_order.searches import Shares, start_search
from workbench.core.access import Request, project_view
from workbench.core.errors import UserError
from workbench.core.forms import encoding_field, errors_on
from workbench.core.models import Job, Project, Role, User

PAGE = 20


class SearchForm(forms.Form):
    route = forms.ChoiceField(
        label="Find them by", choices=ROUTES.items(), initial="tagger", widget=forms.RadioSelect
    )
    languages = forms.CharField(required=False, help_text="Codes, with commas. Empty means all.")
    tagger_project = forms.ChoiceField(
        label="Project with the tagger",
        required=False,
        help_text="Its active morph model of the language is used, or of English for a translation.",
    )
    translations = forms.ChoiceField(
        label="English from", choices=TRANSLATIONS.items(), initial="corpus"
    )
    file = forms.FileField(
        required=False,
        help_text="A line for each training sentence, an English corpus, or a table of both.",
    )
    encoding = encoding_field()
    model = forms.CharField(
        required=False,
        max_length=300,
        help_text="On Hugging Face, such as google/madlad400-3b-mt (12 GB).",
    )
    key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="The training sentences are sent to Google, which charges for them. "
        "The key is kept only until the job ends.",
    )
    encoder = forms.CharField(label="Encoder that aligns", initial=ENCODER, max_length=300)

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        projects = Project.objects.open_to(user, Role.CURATOR).values_list("slug", "name")
        self.fields["tagger_project"].choices = projects  # type: ignore[attr-defined]


@sensitive_variables()
def search_for(project: Project, user: User, **given: Any) -> Job:
    options = Options(*(given.pop(name) for name in ("route", "translations", "model", "encoder")))
    slug, file = given.pop("tagger_project") or project.slug, given.pop("file", None)
    taggers = Project.objects.open_to(user, Role.CURATOR).filter(slug=slug).first()
    if taggers is None:
        raise UserError(f"You do not curate a project “{slug}”.")
    file = file if options.uses("file") else None
    return start_search(project, options, tagger_project=taggers, file=file, user=user, **given)


@sensitive_post_parameters("key")
@project_view(Role.CURATOR)
def word_order(request: Request) -> HttpResponse:
    project, query = request.project, request.GET
    initial = {"tagger_project": project.slug}
    form = SearchForm(
        request.POST or None, request.FILES or None, initial=initial, user=request.user
    )
    if form.is_valid():
        with errors_on(form):
            return redirect(search_for(project, request.user, **form.cleaned_data))
    searches = {search.language: search for search in VerbSearch.objects.of(project)}
    corpora = Corpus.objects.of(project).filter(split=Split.TRAIN)
    languages = described(project, sorted(set(corpora.values_list("language", flat=True))))
    rows = [
        (
            language,
            searches.get(code),
            code in searches and Shares.of(searches[code], language.order),
        )
        for code, language in languages.items()
    ]
    context: dict[str, Any] = {"form": form, "rows": rows, "orders": ORDERS}
    if known := [code for code in languages if code in searches]:
        code = query["language"] if query.get("language") in known else known[0]
        others = (order for order in ORDERS if order != languages[code].order)
        target = query["target"] if query.get("target") in ORDERS else next(others)
        page = Paginator(searches[code].found.order_by("pk"), PAGE).get_page(query.get("page"))
        context |= {"shown": languages[code], "target": target, "page": page}
        context["previews"] = previews(searches[code], list(page), target)
    return render(request, "word_order/word_order.html", context)

"""The editor's page, its fragments, and what its script sends."""

from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.editor import completing, editing, passages, tag_layer
from annotation.editor.api import apply_edit
from annotation.editor.showing import show
from annotation.entities import inventory
from annotation.models import Corpus, Layer, Sentence
from annotation.morphology import words
from annotation.review.scope import Scope
from annotation.treebank.drawing import draw
from lexicon.models import Reading
from lexicon.sources.records import CATEGORIES
from workbench.core.access import Request, project_view
from workbench.core.ids import parse_id
from workbench.core.json_views import json_post
from workbench.core.models import Project

JSON = "application/json"
NOTHING_LEFT = {
    "open": "Every sentence of this corpus is complete.",
    "unsettled": "Nothing is waiting to be settled.",
}


def _scope(request: Request) -> Scope:
    return editing.reader(request.project, request.user, request.role)


def _layer(request: Request) -> str:
    return layer if (layer := request.GET.get("layer", "")) in completing.LAYERS else Layer.MWE


def _opening_layer(request: Request, corpora: list[Corpus]) -> str:
    """From the bare address, entities if that is what the reader did last, or all there is to do."""
    if request.GET:
        return _layer(request)
    if place := passages.last_place(_scope(request)):
        return Layer.ENTITIES if place.get("layer") == Layer.ENTITIES else Layer.MWE
    return Layer.ENTITIES if corpora[0].current.is_of_entities else Layer.MWE


def categories(project: Project) -> list[str]:
    """The categories to offer for a new entry."""
    own = (
        Reading.objects.filter(project=project).values_list("pos", flat=True).order_by().distinct()
    )
    return sorted({*project.mapping.values(), *filter(None, own)}) or sorted(CATEGORIES)


def _asked_for(request: Request, corpora: list[Corpus]) -> Sentence:
    query = request.GET
    if query.get("at"):
        return editing.find_sentence(request.project, query["at"])
    corpus = next((c for c in corpora if c.pk == parse_id(query.get("corpus"))), None)
    resumed = None if corpus else passages.last_edited(_scope(request))
    return resumed or passages.numbered(corpus or corpora[0], parse_id(query.get("number")) or 1)


@never_cache
@ensure_csrf_cookie
@project_view()
def editor(request: Request) -> HttpResponse:
    corpora = list(Corpus.objects.of(request.project).select_related("edition"))
    if not corpora:
        return render(request, "editor/empty.html")
    scope, sentence = _scope(request), _asked_for(request, corpora)
    layer, as_json = _opening_layer(request, corpora), request.headers.get("Accept") == JSON
    if (wanted := request.GET.get("next", "")) in NOTHING_LEFT:
        found = (
            passages.next_open(scope, sentence, layer)
            if wanted == "open"
            else passages.next_to_settle(scope, sentence, layer)
        )
        if found is None and as_json:
            return JsonResponse({"message": NOTHING_LEFT[wanted]})
        sentence = found or sentence
    context = {
        "passage": passages.Passage(scope, sentence),
        "at": f"{sentence.key:x}",
        "layer": layer,
    }
    if as_json:
        return JsonResponse({"html": render_to_string("editor/passage.html", context)})
    context |= {
        "corpora": corpora,
        "layers": completing.LAYERS,
        "likeness": words.LIKENESS,
        "to_settle": len(passages.to_settle(scope, layer)),
        "types": inventory.choices(request.project) if layer == Layer.ENTITIES else [],
        "categories": categories(request.project),
        "inventory": tag_layer.inventory(sentence.edition),
    }
    return render(request, "editor/editor.html", context)


@project_view()
@json_post
def edit(request: Request, body: dict[str, Any], key: str, kind: str) -> dict[str, Any]:
    scope, sentence = _scope(request), editing.find_sentence(request.project, key)
    action = apply_edit(scope, sentence, kind, body)
    [shown] = show(scope, [editing.load(sentence)])
    layer = str(body.get("layer"))
    context = {"sentence": shown, "layer": layer}
    answer = {"html": render_to_string("editor/passage.html#sentence", context)}
    return answer | {"message": action.summary, "unsettled": len(passages.to_settle(scope, layer))}


@project_view()
def word_detail(request: Request, key: str) -> HttpResponse:
    """The tree around some `words`, and what is known of one `word`."""
    scope, item = _scope(request), editing.load(editing.find_sentence(request.project, key))
    [shown], length = show(scope, [item]), len(item.sentence.forms)
    word = parse_id(request.GET.get("word")) or 0
    if word >= length:
        return HttpResponse()
    asked = map(parse_id, request.GET.get("words", "").split("."))
    marked = tuple(sorted({p for p in asked if p is not None and p < length})) or (word,)
    tree = draw(shown.source, marked, whole="whole" in request.GET)
    if "whole" in request.GET:
        return HttpResponse(tree)
    context = {
        "tree": tree,
        "form": shown.words[word].form,
        "tags": {name: cell.split("|") for name, cell in shown.words[word].tags.items()},
        "corrections": tag_layer.corrections(scope, item, word),
        "comments": [line[1:] for line in shown.source.comments if line.startswith("# text_")],
    }
    if _layer(request) == Layer.ENTITIES:
        parsed = shown.source.tree or any(head is not None for head in shown.source.heads)
        return render(request, "entities/word.html", context | {"tree": tree if parsed else ""})
    if _layer(request) == Layer.TAGS:
        context["help"] = words.help_for(scope, item, word)
    return render(request, "editor/word.html", context)

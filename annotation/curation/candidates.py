"""Choosing and ordering a discovery's candidates, for the page and the API alike."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from annotation.curation import discovery
from annotation.curation.models import Candidate, Discovery
from annotation.curation.shapes import SHAPES, TAGS
from annotation.models import Corpus, Sentence
from annotation.review.concordance import concordance
from workbench.core.errors import UserError
from workbench.core.models import Project

MEASURES = {
    "log_likelihood": "Log-likelihood",
    "pmi": "PMI",
    "fixed": "UD fixed relations",
    "expected": "Found by the tagger",
}
KINDS = {
    "": "All shapes but names",
    **{name: shape.title for name, shape in SHAPES.items()},
    "all": "Any words at all",
}
LEAST_COUNT = 5
CONTEXT_WORDS = 9


class CandidateFilter(forms.Form):
    corpus = forms.TypedChoiceField(
        coerce=int,
        empty_value=None,
        required=False,
        help_text="A corpus's id. By default, the training corpora together.",
    )
    measure = forms.ChoiceField(label="Rank by", choices=MEASURES, required=False)
    shape = forms.ChoiceField(label="Parts of speech", choices=KINDS, required=False)
    tags = forms.CharField(
        label="or these tags",
        required=False,
        max_length=100,
        widget=forms.TextInput({"placeholder": "ADP * ADP", "size": 14}),
        help_text="A UD tag for each word, `*` for any, or several joined by `|`.",
    )
    least = forms.IntegerField(
        label="Seen at least",
        required=False,
        min_value=1,
        max_value=10**6,
        widget=forms.NumberInput({"placeholder": LEAST_COUNT}),
    )
    dismissed = forms.BooleanField(required=False)

    def __init__(self, project: Project, data: Any) -> None:
        super().__init__(data)
        self.project, self.corpora = project, list(Corpus.objects.of(project))
        named = [(corpus.pk, f"{corpus} ({corpus.split})") for corpus in self.corpora]
        self.fields["corpus"].choices = [("", "Training corpora"), *named]  # type: ignore[attr-defined]
        self.by_model = data.get("measure") == "expected"
        if self.by_model:  # a tagger reads the training corpora, and one sighting may be enough
            self.fields["corpus"].disabled = True
            self.fields["least"].widget.attrs["placeholder"] = 1

    def clean_tags(self) -> str:
        """As a regular expression."""
        words = self.cleaned_data["tags"].upper().split()
        if unknown := {tag for word in words for tag in word.split("|")} - {"*", *TAGS}:
            raise forms.ValidationError(f"“{min(unknown)}” is not one of {', '.join(TAGS)}.")
        return " ".join(f"({word.replace('*', '[A-Z]+')})" for word in words)

    @property
    def offered_by_models(self) -> int:
        return CandidateFilter(self.project, {"measure": "expected"}).candidates().count()

    @cached_property
    def found(self) -> Discovery | None:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise UserError(f"{self[name].label}: {errors[0]}")
        if self.by_model:
            return discovery.by_models(self.project).last()
        return discovery.latest(self.project, self.cleaned_data["corpus"])

    def candidates(self, after: int | None = None) -> QuerySet[Candidate]:
        """Best first. `after` is a candidate's id: a place that holds while others are decided."""
        everything = Candidate.objects.filter(discovery=self.found)
        if self.by_model:
            everything = Candidate.objects.filter(discovery__in=discovery.by_models(self.project))
        asked, measure = self.cleaned_data, self.cleaned_data["measure"] or "log_likelihood"
        rows = everything.lacking(self.project).dismissed(self.project, asked["dismissed"])
        if asked["tags"]:
            rows = rows.filter(tags__regex=f"^{asked['tags']}$")
        elif asked["shape"] in SHAPES:
            rows = rows.filter(shape=asked["shape"])
        elif not (asked["shape"] or asked["dismissed"]) and everything.exclude(shape="").exists():
            rows = rows.exclude(shape__in=["name"] if self.by_model else ["", "name"])
        if measure == "fixed":
            rows = rows.filter(fixed__gt=0)
        if asked["least"] or not (measure in ("fixed", "expected") or asked["dismissed"]):
            rows = rows.filter(count__gte=asked["least"] or LEAST_COUNT)
        if last := everything.filter(pk=after or 0).first():
            score = getattr(last, measure)
            rows = rows.filter(Q(**{f"{measure}__lt": score}) | Q(**{measure: score}, pk__gt=after))
        return rows.order_by(f"-{measure}", "pk")


def add_lines(candidates: Sequence[Any]) -> None:
    """Give each its example `lines`, but for those of a corpus since imported again."""
    ids = {sentence for candidate in candidates for sentence, *_ in candidate.examples}
    sentences = Sentence.objects.only("words").in_bulk(ids)
    for candidate in candidates:
        candidate.lines = [
            concordance(
                sentences[pk].forms,
                tuple(p for p in range(start, end) if p not in gap),
                CONTEXT_WORDS,
            )
            for pk, start, end, *gap in candidate.examples
            if pk in sentences
        ]

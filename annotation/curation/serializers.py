"""What the curation routes take and give."""

from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers

from annotation.curation.models import Candidate
from lexicon.api import LinesField
from lexicon.models import Entry, Reading
from lexicon.models.history import Change, Difference
from lexicon.sources.flexibility import FLEXIBILITIES
from workbench.core.api.fields import id_field


def parameters_of(form: type[forms.Form]) -> list[OpenApiParameter]:
    """A page's filters, as those of a route."""
    return [
        OpenApiParameter(
            name,
            {forms.IntegerField: int, forms.BooleanField: bool}.get(type(field), str),
            enum=[value for value, _ in getattr(field, "choices", ()) if value] or None,
            description=str(field.help_text),
        )
        for name, field in form.base_fields.items()
    ]


class CuratedReadingSerializer(serializers.ModelSerializer):
    id = id_field(required=False, help_text="Leave it out to add a reading.")
    own = serializers.SerializerMethodField(help_text="Whether only this project sees it.")

    class Meta:
        model = Reading
        fields = ["id", "pos", "glosses", "labels", "examples", "own"]

    def get_own(self, reading: Reading) -> bool:
        return reading.project_id is not None


class CuratedEntrySerializer(serializers.ModelSerializer):
    variants = LinesField(child=serializers.CharField(max_length=255), required=False)
    readings = CuratedReadingSerializer(
        many=True, required=False, help_text="All of them: one that is left out is removed."
    )
    revision = serializers.IntegerField(
        required=False, help_text="Send it back to be refused, with 409, if the entry has changed."
    )
    occurrences = serializers.IntegerField(source="counts.total", read_only=True)
    mwe_share = serializers.FloatField(source="counts.share", read_only=True, allow_null=True)

    class Meta:
        model = Entry
        fields = [
            *("id", "headword", "variants", "status", "literal_use", "guideline", "readings"),
            *("revision", "shared", "merged_into", "source", "url", "occurrences", "mwe_share"),
            "flexibility",
        ]
        read_only_fields = ["shared", "merged_into", "source", "url"]


class EntrySelectionSerializer(serializers.Serializer):
    ids = serializers.ListField(child=id_field(), required=False, min_length=1, max_length=10_000)
    all = serializers.BooleanField(default=False, help_text="All that the query's filters pass.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["all"] == ("ids" in attrs):
            raise serializers.ValidationError("Give either `ids` or `all`.")
        return attrs


class FlexibilitySerializer(EntrySelectionSerializer):
    flexibility = serializers.ChoiceField(
        list(FLEXIBILITIES), allow_blank=True, help_text="Empty to follow the category."
    )


class MergeSerializer(serializers.Serializer):
    survivor = id_field()
    ids = serializers.ListField(child=id_field(), help_text="The entries to merge into it.")


class OneEntrySerializer(serializers.Serializer):
    entry = id_field(required=False, help_text="Only what concerns this entry.")


class ChangeSerializer(serializers.ModelSerializer):
    user = serializers.CharField()
    kind = serializers.CharField()
    state = serializers.SerializerMethodField(help_text="Its job's state. Without a job, `done`.")

    class Meta:
        model = Change
        fields = ["id", "kind", "user", "created", "reverts", "entry_count", "kept_count", "state"]

    def get_state(self, change: Change) -> str:
        return change.job.state if change.job else "done"


class DifferenceSerializer(serializers.ModelSerializer):
    class Meta:
        model = Difference
        fields = ["entry", "field", "old", "new"]


class ConcordanceSerializer(serializers.Serializer):
    left = serializers.CharField()
    words = serializers.SerializerMethodField()
    right = serializers.CharField()

    def get_words(self, line: Any) -> str:
        return " ".join(words for words, _ in line.runs)


class CorpusCountSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    split = serializers.CharField()
    occurrences = serializers.IntegerField()
    per_million = serializers.FloatField()
    mwe = serializers.IntegerField(required=False, help_text="For curators.")
    literal = serializers.IntegerField(required=False, help_text="For curators.")


class UsageExampleSerializer(serializers.Serializer):
    text = ConcordanceSerializer()
    label = serializers.CharField(help_text="For curators.")  # type: ignore[assignment]


class UsageSerializer(serializers.Serializer):
    corpora = CorpusCountSerializer(many=True)
    examples = UsageExampleSerializer(many=True)
    labels = serializers.DictField(child=serializers.IntegerField(), help_text="For curators.")


class RelabelSerializer(serializers.Serializer):
    old = serializers.CharField(max_length=100)
    new = serializers.CharField(max_length=100)


class CandidateSerializer(serializers.ModelSerializer):
    examples = ConcordanceSerializer(many=True, source="lines")

    class Meta:
        model = Candidate
        fields = [
            *("id", "text", "tags", "shape", "pos", "count", "fixed", "log_likelihood", "pmi"),
            *("expected", "examples"),
        ]


class DiscoverySerializer(serializers.Serializer):
    corpus = id_field(required=False, help_text="By default, the training corpora together.")


class DecisionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField(["add", "dismiss", "restore"])
    pos = serializers.CharField(
        required=False, allow_blank=True, max_length=100, help_text="By default, the likely one."
    )


class DecidedSerializer(serializers.Serializer):
    entry = serializers.IntegerField(allow_null=True)


class CoverageRowSerializer(serializers.Serializer):
    category = serializers.CharField()
    lexicon = serializers.IntegerField()
    any_corpus = serializers.IntegerField()
    corpora = serializers.ListField(child=serializers.IntegerField())


class CoverageSerializer(serializers.Serializer):
    corpora = serializers.ListField(child=serializers.CharField())
    rows = CoverageRowSerializer(many=True)

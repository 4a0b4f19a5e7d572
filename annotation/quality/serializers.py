"""The shapes of what the API gives about progress, agreement, consistency and history."""

from typing import Any

from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)

from annotation.models import Action
from annotation.review.labelling import KEY
from workbench.core.api.fields import id_field
from workbench.core.api.jobs import JobSerializer


class WorkSerializer(Serializer):
    username = CharField()
    day = serializers.DateField()
    hour = IntegerField(required=False, help_text="Given while there are only a few days of work.")
    actions = IntegerField()
    labels = IntegerField()
    corrections = IntegerField(help_text="Judgments on tags and entities.")
    seconds = FloatField()


class ProgressSerializer(Serializer):
    done = IntegerField(help_text="Occurrences that no longer wait for your answer.")
    total = IntegerField()
    states = DictField(child=IntegerField(), required=False, help_text="For curators.")
    labels_left = IntegerField(required=False, help_text="For curators.")
    work = WorkSerializer(many=True, help_text="Your own; for curators, everyone's.")


class ScoreSerializer(Serializer):
    items = IntegerField()
    observed = FloatField(allow_null=True, help_text="The share of pairs of answers that agree.")
    kappa = FloatField(allow_null=True)
    alpha = FloatField(allow_null=True)
    note = CharField(help_text="Why a coefficient is null.")


class ScoresSerializer(Serializer):
    items = IntegerField()
    disagreements = IntegerField()
    mwe = ScoreSerializer(help_text="MWE or literal.")
    category = ScoreSerializer(help_text="Among the answers that say MWE.")


class PairScoresSerializer(ScoresSerializer):
    annotators = ListField(child=CharField())


class EntryScoresSerializer(ScoresSerializer):
    entry = IntegerField()
    headword = CharField()


class StretchSerializer(Serializer):
    until = IntegerField(help_text="How many items had been compared at its end.")
    mwe = FloatField(allow_null=True)
    category = FloatField(allow_null=True)


class ConfusionSerializer(Serializer):
    labels = ListField(child=CharField())
    count = IntegerField()


class TagScoreSerializer(ScoreSerializer):
    category = CharField()
    disagreements = IntegerField()


class SpanScoreSerializer(Serializer):
    name = CharField(required=False, help_text="Of the type or the pair.")
    alike = IntegerField()
    disagreements = IntegerField(help_text="Entities that only one of a pair has.")
    f = FloatField(allow_null=True)


class EntityAgreementSerializer(Serializer):
    sentences = IntegerField(help_text="Those that two or more have marked complete.")
    overall = SpanScoreSerializer()
    words = ScoreSerializer(help_text="On the type of each word that somebody put in an entity.")
    types = SpanScoreSerializer(many=True)
    pairs = SpanScoreSerializer(many=True)


class AgreementSerializer(Serializer):
    overall = ScoresSerializer()
    pairs = PairScoresSerializer(many=True)
    entries = EntryScoresSerializer(many=True)
    stretches = StretchSerializer(many=True, help_text="Alpha over time.")
    confusions = ConfusionSerializer(many=True)
    tags = TagScoreSerializer(many=True, help_text="On all tags of a word, then by category.")
    entities = EntityAgreementSerializer(allow_null=True)
    accepted_suggestions = FloatField(allow_null=True, help_text="Their share of these answers.")


class FindingSerializer(Serializer):
    headword = CharField()
    label = CharField(help_text="The gold label of the first line.")  # type: ignore[assignment]
    lines = ListField(child=CharField(), help_text="Occurrence keys, the odd ones first.")
    strength = FloatField()


class ContextSerializer(FindingSerializer):
    context = CharField()  # type: ignore[assignment]
    counts = ListField(child=DictField())


class DoubtSerializer(FindingSerializer):
    suggestion = CharField()


class ConsistencySerializer(Serializer):
    checked = IntegerField()
    contexts = ContextSerializer(many=True)
    doubts = DoubtSerializer(many=True)


class LatestSerializer(Serializer):
    made = serializers.DateTimeField(source="report.made", default=None, allow_null=True)
    stale = BooleanField(help_text="Whether labels have changed since.")
    job = JobSerializer(allow_null=True, help_text="The job that is making the next report.")


class LatestAgreementSerializer(LatestSerializer):
    report = AgreementSerializer(source="report.data", default=None, allow_null=True)


class LatestConsistencySerializer(LatestSerializer):
    report = ConsistencySerializer(source="report.data", default=None, allow_null=True)


class PastActionSerializer(serializers.ModelSerializer):
    user = CharField(source="user.username")

    class Meta:
        model = Action
        fields = ["id", "user", "summary", "created", "undone", "undoes", "restores"]


class PastLineSerializer(Serializer):
    words = ListField(child=CharField())
    positions = ListField(child=IntegerField(), help_text="Counted from 0.")
    layer = CharField()
    headword = CharField()
    field = CharField()
    how = CharField()
    value = CharField(allow_null=True, help_text="Null while the item waits for your own answer.")
    comment = CharField()


class PickSerializer(Serializer):
    occurrences = ListField(
        child=serializers.RegexField(f"^{KEY.pattern}$"),
        required=False,
        max_length=10_000,
        help_text="Keys, such as the `lines` of a finding.",
    )
    action = id_field(required=False, help_text="The lines that it labelled.")
    annotators = ListField(
        child=CharField(), required=False, max_length=2, help_text="The lines that they dispute."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if len(attrs) != 1:
            raise serializers.ValidationError("Give one of occurrences, action and annotators.")
        return attrs


class SelectionSerializer(Serializer):
    selection = IntegerField(help_text="A filter of the occurrences route.")
    url = CharField(help_text="The review screen, on these lines.")

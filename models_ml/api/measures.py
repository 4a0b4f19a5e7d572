"""A row of PARSEME's measures, as the API gives it."""

from rest_framework import serializers

from models_ml.taggers.parseme import GROUPS


def _percentage() -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text="Null if there is nothing to count.")


class MeasureSerializer(serializers.Serializer):
    group = serializers.ChoiceField(list(GROUPS.items()))
    name = serializers.CharField(help_text="A category, `continuous`, `unseen` and so on.")
    gold = serializers.IntegerField()
    found = serializers.IntegerField()
    hits = serializers.IntegerField()
    precision = _percentage()
    recall = _percentage()
    f1 = _percentage()
    token_gold = serializers.IntegerField()
    token_found = serializers.IntegerField()
    token_hits = serializers.IntegerField()
    token_precision = _percentage()
    token_recall = _percentage()
    token_f1 = _percentage()

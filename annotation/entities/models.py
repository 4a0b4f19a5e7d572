from django.db import models

from workbench.core.models import Project


class EntityType(models.Model):
    """A type that a curator has added or described. Those in the corpora need no row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="entity_types")
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_entity_type")]

    def __str__(self) -> str:
        return self.name


class EntitySuggestion(models.Model):
    """An entity that a model version found."""

    sentence = models.ForeignKey(
        "annotation.Sentence", models.CASCADE, related_name="entity_suggestions"
    )
    edition = models.ForeignKey("annotation.Edition", models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    category = models.CharField(max_length=100)
    confidence = models.FloatField()
    words = models.TextField()  # separated by tabs, to find the other mentions

    def __str__(self) -> str:
        return f"{self.category} of version {self.version}"

from typing import Any, Self

from django.contrib.auth.models import AbstractUser
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import QuerySet
from django.urls import reverse

from workbench.core import schemes
from workbench.core.compiled import Slot, compiled


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    ANNOTATOR = 1
    CURATOR = 2
    MANAGER = 3

    @property
    def curates(self) -> bool:
        return self >= Role.CURATOR


class User(AbstractUser):
    @property
    def curates(self) -> bool:
        return self.is_superuser or self.memberships.filter(role__gte=Role.CURATOR).exists()

    def role_in(self, project: "Project") -> Role | None:
        if self.is_superuser:
            return Role.MANAGER
        return next(map(Role, _roles(user=self.pk, project=project.pk)), None)


class ProjectQuerySet(models.QuerySet["Project"]):
    def open_to(self, user: User, role: Role = Role.ANNOTATOR) -> Self:
        return (
            self if user.is_superuser else self.filter(members__user=user, members__role__gte=role)
        )

    def named(self, name: str) -> "Project | None":
        return self.filter(name=name.strip()).first() or self.filter(slug=name).first()


class Project(models.Model):
    name = models.CharField(max_length=100, unique=True)
    slug = models.SlugField(max_length=110, unique=True, allow_unicode=True)
    description = models.TextField(blank=True)
    # Named as a string, so that this app imports nothing from the one above it.
    lexicon = models.ForeignKey("lexicon.Lexicon", models.PROTECT, related_name="projects")
    scheme = models.CharField(
        "category scheme",
        max_length=20,
        blank=True,
        choices=schemes.SCHEMES,
        help_text="What labels are called. Left open, it follows the first corpus.",
    )
    mapping = models.JSONField(default=dict, blank=True)
    guidelines = models.TextField(blank=True, help_text="Shown beside the lines under review.")
    annotators_per_item = models.PositiveSmallIntegerField(
        "annotators for each item",
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text="A label is gold when this many agree on it, or when a curator settles it.",
    )
    show_suggestions = models.BooleanField(
        default=True, help_text="Turn off to collect an unbiased sample."
    )
    # False where the corpora were matched before entries had a flexibility, until the next pass.
    matched_flexibly = models.BooleanField(default=True, db_default=False, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    objects = ProjectQuerySet.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    def category(self, pos: str) -> str:
        """What this project calls a reading's part of speech."""
        return self.mapping.get(pos) or schemes.as_category(pos)

    @property
    def categories(self) -> list[str]:
        """Those that its mapping gives, and the rest of its scheme's."""
        return sorted({*self.mapping.values(), *schemes.PRESETS.get(self.scheme, ())})

    def lock(self) -> None:
        """Make other writers of this project's labels wait until the transaction ends.

        The rule for gold is read afresh, since a long job may have started before it changed.
        """
        if not (found := _locked_rule(project=self.pk)):
            raise Project.DoesNotExist
        [self.annotators_per_item] = found


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.ANNOTATOR)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


@compiled
def _roles(*, user: Slot, project: Slot) -> QuerySet[Any, Any]:
    return Member.objects.filter(user=user, project=project).values_list("role", flat=True)


@compiled
def _locked_rule(*, project: Slot) -> QuerySet[Any, Any]:
    row = Project.objects.select_for_update(no_key=True).filter(pk=project)
    return row.values_list("annotators_per_item", flat=True)

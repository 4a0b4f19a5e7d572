from django.db import models

from workbench.core.models import User


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100, help_text="What will use it.")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    last_used = models.DateTimeField(null=True, help_text="To the minute.")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class Identity(models.Model):
    """Who an account is to an OpenID Connect provider. Names and emails never decide that."""

    user = models.ForeignKey(User, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=255)
    subject = models.CharField(max_length=255)

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class Attempt(models.Model):
    """A wrong password, or a request for a reset link. Every web process counts these rows."""

    # Hashed, since people type their password in place of their name.
    target = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=50, db_index=True)
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Attempt from {self.address}"

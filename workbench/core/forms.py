"""Form fields that several apps use."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting

from workbench.core.errors import UserError
from workbench.core.limits import LIMITS, UPLOAD_TOO_LARGE


class Renderer(TemplatesSetting):
    form_template_name = "core/form.html"
    field_template_name = "core/field.html"


class MultipleFileInput(forms.FileInput):
    allow_multiple_selected = True


class MultipleFileField(forms.FileField):
    # The server hangs up on a larger upload, and a browser then shows none of its answer.
    widget = MultipleFileInput(
        {"data-limit": LIMITS.upload_bytes, "data-too-large": UPLOAD_TOO_LARGE}
    )

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None] if file or self.required]


def encoding_field() -> forms.CharField:
    return forms.CharField(
        initial="utf-8", max_length=30, help_text="Such as utf-8, cp1252 or utf-16."
    )


@contextmanager
def errors_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a service's refusal on the form, which keeps what was typed."""
    try:
        yield
    except UserError as error:
        form.add_error(None, str(error))

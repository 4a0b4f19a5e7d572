"""Addresses that are handed to people, and the secrets in them."""

import hashlib

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def absolute(request: HttpRequest, name: str, *args: str) -> str:
    """A page's whole address. The public URL comes first, since anyone can choose a Host header."""
    path = reverse(name, args=args)
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def digest(secret: str) -> str:
    """What is stored in place of a secret, so that a copy of the database lets nobody in."""
    return hashlib.sha256(secret.encode()).hexdigest()

"""Every route of the site, with sample arguments filled in."""

import re

from django.urls import URLResolver, get_resolver, reverse


def routes(patterns=None, arguments=()):
    """Each named route's name and address. The admin counts as one: it guards all its own pages."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = [*arguments, *pattern.pattern.regex.groupindex]
        if not isinstance(pattern, URLResolver):
            values = {name: _sample(pattern, name) for name in names}
            yield pattern.name, reverse(pattern.name, kwargs=values)
        elif pattern.namespace == "admin":
            yield "admin", reverse("admin:index")
        else:
            yield from routes(pattern.url_patterns, names)


def _sample(pattern, name):
    if choices := re.search(rf"<{name}>\[?([a-z]+)[|-]", pattern.pattern.regex.pattern):
        return choices[1]
    if ".zip" in pattern.pattern.regex.pattern:
        return "1.zip"
    return "pilot" if name == "project" else "1"


def all_patterns(patterns=None):
    """The text of every pattern, named or not, those of the admin too."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        text = str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from (text + rest for rest in all_patterns(pattern.url_patterns))
        else:
            yield text

from datetime import timedelta

import pytest
from django.utils import timezone

from workbench.core.compiled import compiled
from workbench.core.models import User


@pytest.mark.services
def test_a_query_is_built_once_and_answers_each_call_with_its_own_values(db):
    names = ["ann", "100%s", "o'neil"]
    ann, percent, quote = (User.objects.create(username=name) for name in names)
    built, now = [], timezone.now()

    @compiled
    def users(active, *, ids, but, before):
        built.append(active)
        found = User.objects.filter(pk__in=ids, is_active__in=active, date_joined__lte=before)
        return found.exclude(username=but).order_by("pk")

    everyone = {ann.pk, percent.pk, quote.pk}
    assert users((True,), ids=everyone, but="100%s", before=now) == [ann, quote]
    assert users((True,), ids=everyone, but="o'neil", before=now) == [ann, percent]
    assert users((True,), ids=[ann.pk], but="", before=now)[0].date_joined == ann.date_joined
    assert users((True,), ids=everyone, but="", before=now - timedelta(hours=1)) == []
    assert users((True,), ids=[], but="", before=now) == []
    assert built == [(True,)]
    assert users((False,), ids=everyone, but="", before=now) == []
    assert users((), ids=everyone, but="", before=now) == []

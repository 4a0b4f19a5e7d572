"""A screen of a frequent entry reads only so many of its lines."""

import pytest

from annotation.learning.models import Learner
from annotation.review import queue, sizes
from tests.annotation.learning.desk import some


@pytest.fixture(autouse=True)
def _read_few(monkeypatch):
    monkeypatch.setattr(sizes, "READ", 30)
    monkeypatch.setattr(queue, "READ", 30)


def test_the_page_stops_counting_and_the_api_does_not(mixed, bob, signed_in):
    lines, client = some(5), signed_in("bob")
    page = client.get(f"/projects/pilot/review/?lines={lines[0].pk}.{lines[1].pk}")
    assert "2 of 30+ lines" in page.text

    bob.label(some(0, 1, 2))
    groups = bob.look(some(5, 6, 7)).groups
    assert len(groups) == 3
    assert all(group.or_more and 3 <= group.size <= 17 for group in groups)
    listed = client.get("/api/projects/pilot/occurrences/screen/").json()["lines"]
    assert {line["group_size"] for line in listed} == {17}


@pytest.mark.parametrize("planned", [0, 60])
def test_every_line_comes_once_though_the_plan_is_never_made_again(mixed, bob, planned):
    Learner.objects.update(upcoming=Learner.objects.get().upcoming[:planned])
    seen = []
    while (screen := bob.next()).lines:
        seen.append(len(screen.ids))
        bob.label([line.occurrence for line in screen.lines])
    assert seen == [25, 25, 10]

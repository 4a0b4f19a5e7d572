import pytest

from tests.installation import PASSWORD
from tests.site.world import furnish
from workbench.accounts import tokens
from workbench.core.models import Role, User
from workbench.team.invitations import invite


@pytest.fixture
def furnished(empty_project, people, run_jobs):
    """The id of one thing of each kind in Pilot. `people` gains Root, an administrator."""
    people.root = User.objects.create_superuser("root", password=PASSWORD)
    _, link = invite(empty_project, people.alice, role=Role.ANNOTATOR, days=1, places=1)
    return furnish(empty_project, people.alice, people.bob, run_jobs, word="Pilot") | {
        "account": people.bob.pk,
        "token": tokens.create(people.bob, name="Mine")[0].pk,
        "invitation_link": link,
    }

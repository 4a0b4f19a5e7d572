from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from workbench.accounts import resets
from workbench.core.commands import WorkbenchCommand
from workbench.core.errors import UserError
from workbench.core.jobs.kinds import Result
from workbench.core.models import User


class Command(WorkbenchCommand):
    help = "Make a link that sets someone's password. It works once, within a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--url",
            default=settings.PUBLIC_URL or "http://127.0.0.1:8000",
            help="the address of the server (default: %(default)s)",
        )

    def run(self, **options: Any) -> tuple[Result, str]:
        user = User.objects.filter(username=options["username"]).first()
        if user is None:
            raise UserError(f"There is no account “{options['username']}”.")
        link = options["url"].rstrip("/") + reverse("reset_password", args=resets.link_parts(user))
        return {"link": link}, f"This link sets the password of {user}, once, within a day:\n{link}"

"""Limits on guessing passwords, and on asking for reset links."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from workbench.accounts.models import Attempt
from workbench.core.errors import UserError

WINDOW = timedelta(minutes=15)
# One address is stopped well before the account is, so that it cannot lock the owner out.
FROM_ONE_ADDRESS, ON_ONE_ACCOUNT, BY_ONE_ADDRESS = 10, 50, 200


class TooManyAttempts(UserError):
    def __init__(self, seconds: float) -> None:
        self.seconds, minutes = math.ceil(seconds), math.ceil(seconds / 60)
        super().__init__(f"Too many attempts. Try again in {minutes} minute{'s' * (minutes > 1)}.")


@dataclass(frozen=True)
class Attempts:
    """Those on one account, known or not, as one request sees them."""

    request: HttpRequest
    account: str

    def check(self) -> None:
        now, target, address = timezone.now(), _target(self.account), _address(self.request)
        live = Attempt.objects.filter(expires__gt=now).order_by("-expires")
        for counted, limit in (
            (live.filter(target=target, address=address), FROM_ONE_ADDRESS),
            (live.filter(target=target), ON_ONE_ACCOUNT),
            (live.filter(address=address), BY_ONE_ADDRESS),
        ):
            if last := counted[limit - 1 : limit].first():
                raise TooManyAttempts((last.expires - now).total_seconds())

    def count(self) -> None:
        now = timezone.now()
        Attempt.objects.filter(expires__lte=now).delete()
        Attempt.objects.create(
            target=_target(self.account), address=_address(self.request), expires=now + WINDOW
        )


def forget(account: str) -> None:
    Attempt.objects.filter(target=_target(account)).delete()


def _target(account: str) -> str:
    return salted_hmac(__name__, account.casefold(), algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    """An IPv6 customer has a whole /64, which therefore counts as one address."""
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)

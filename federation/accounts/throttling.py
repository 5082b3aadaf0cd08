"""How often one may guess a password or ask for a link. django-axes counts the guesses."""

import datetime as dt
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from federation.database import writing
from federation.models import User
from federation.refusals import Refused

ASKS_PER_CLIENT = 5
ASKS_PER_MAILBOX = 3
ASKING_PERIOD = dt.timedelta(hours=1)


def client_address(request: HttpRequest) -> str | None:
    """The address that a visitor is counted under.

    `serve` has already taken it from the proxy. One IPv6 subscriber has a whole /64.
    """
    text, port = request.META.get("REMOTE_ADDR", ""), str(request.META.get("REMOTE_PORT", ""))
    if "." in port:  # waitress takes the end of ::ffff:1.2.3.4 for a port.
        text = f"{text}:{port}"
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0])
    return str(address)


def counted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return _in_any_case((credentials or {}).get("username") or "")


def lift_lock_out(account: User) -> None:
    AccessAttempt.objects.filter(username=_in_any_case(account.username)).delete()


@writing()
def count_ask_for_link(request: HttpRequest, email: str) -> bool:
    """Count a request for a password link, and say whether this mailbox may have another.

    Known and unknown mailboxes are counted alike.
    """
    # axes leaves this table of its own unused, and every web process sees it.
    asks = AccessFailureLog.objects
    asks.filter(attempt_time__lt=timezone.now() - ASKING_PERIOD).delete()
    client = client_address(request)
    if asks.filter(ip_address=client).count() >= ASKS_PER_CLIENT:
        raise Refused(_("Too many requests. Try again in an hour."))
    mailbox = salted_hmac("mailbox", _in_any_case(email), algorithm="sha256").hexdigest()
    asks.create(username=mailbox, ip_address=client)
    return asks.filter(username=mailbox).count() <= ASKS_PER_MAILBOX


def _in_any_case(text: str) -> str:
    """The text in upper case, as the database compares, so that another spelling earns no tries."""
    return text.upper()[:255]

"""Making, finding and revoking tokens, and how much each may send."""

import datetime as dt
import hashlib
import math
import secrets

from django.utils import timezone
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import require_writing, writing
from federation.models import Change, Pool, Token, User
from federation.refusals import Refused

GAMES_A_SECOND = 100
HEAD_START = dt.timedelta(minutes=1)
"""How far ahead of that rate a token may get."""


class InvalidToken(Exception):
    """There is no such token for this pool, or it is revoked."""


class TooFast(Exception):
    def __init__(self, seconds: int) -> None:
        self.seconds = seconds
        """Until the token may send again."""


@writing()
def add_token(pool: Pool, name: str, *, trusted: bool, by: User | None) -> str:
    """Make a token, and return its secret, which cannot be had again."""
    if pool.tokens.filter(account__name=name, revoked_at=None).exists():
        text = _("This pool has a token called “%(name)s”. Revoke it, or choose another name.")
        raise Refused(text % {"name": name})
    # No person's username can have a colon.
    account = User(username=f"token:{secrets.token_hex(8)}", name=name, trusted=trusted)
    account.is_token, account.is_active = True, False
    account.set_unusable_password()
    account.save()
    secret = f"rd_{secrets.token_urlsafe(32)}"
    token = pool.tokens.create(account=account, digest=_digest(secret))
    _log(token, _("trusted token made") if trusted else _("token made"), by)
    return secret


@writing()
def revoke_token(token: Token, *, by: User | None) -> None:
    """End a token for good. What it has sent stays."""
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        _log(token, _("token revoked"), by)


def find_token(secret: str, slug: str) -> Token:
    """The token that has this secret, if it may send to this pool now."""
    try:
        token = Token.objects.select_related("account", "pool").get(digest=_digest(secret))
    except Token.DoesNotExist:
        raise InvalidToken from None
    if token.pool.slug != slug:
        raise InvalidToken
    _require_usable(token)
    return token


def note_use(token: Token, games: int) -> None:
    """Count a request in the transaction that serves it, which no revocation can overlap."""
    require_writing()
    stored = Token.objects.filter(pk=token.pk)
    token.revoked_at, token.spent_until = stored.values_list("revoked_at", "spent_until").get()
    _require_usable(token)
    now = timezone.now()
    cost = dt.timedelta(seconds=max(games, 1) / GAMES_A_SECOND)
    stored.update(used_at=now, spent_until=max(token.spent_until or now, now) + cost)


def _require_usable(token: Token) -> None:
    if token.revoked_at:
        raise InvalidToken
    if token.spent_until:
        seconds = (token.spent_until - HEAD_START - timezone.now()).total_seconds()
        if seconds > 0:
            raise TooFast(math.ceil(seconds))


def _digest(secret: str) -> str:
    """A secret is 256 random bits, so a fast hash without a salt is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _log(token: Token, what: str, by: User | None) -> None:
    log(Change.What.SETTINGS, by=by, pool=token.pool, reason=f"{token}: {what}")

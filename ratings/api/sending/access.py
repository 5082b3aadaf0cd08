"""What is let in: a token of the address's pool, in a request of a fitting size and keys."""

from collections.abc import Collection

from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer

from federation.accounts.tokens import find_token
from federation.models import Token
from ratings.api.sending.answers import error
from tournaments.formats.reading import Options


class TokenRequest(HttpRequest):
    auth: Token


class PoolToken(HttpBearer):
    """Lets a request in before any of its body is read."""

    def __init__(self, *, most_bytes: int = 0, parameters: Collection[str] = ()) -> None:
        super().__init__()
        self.most_bytes, self.parameters = most_bytes, parameters

    def authenticate(self, request: HttpRequest, token: str) -> Token:
        assert request.resolver_match
        found = find_token(token.strip(), request.resolver_match.kwargs["slug"])
        if self.most_bytes and int(request.META.get("CONTENT_LENGTH") or 0) > self.most_bytes:
            raise HttpError(413, f"A request can be at most {self.most_bytes // 2**20} MB.")
        refuse_unknown(request.GET, self.parameters, "query")
        return found


def refuse_unknown(sent: Collection[str], known: Collection[str], place: str) -> None:
    """Refuse a key that would go unread, since a misspelt `dry_run` must not make a write."""
    if unknown := [key for key in sent if key not in known]:
        text = f"There is no such key. These are taken here: {', '.join(known) or 'none'}."
        raise ValidationError([error([place, key], text) for key in unknown])


def reading_options(token: Token) -> Options:
    return Options(usernames=token.pool.has_usernames, zone=timezone.get_current_timezone())

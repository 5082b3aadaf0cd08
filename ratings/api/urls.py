"""The API's addresses, and what holds for all of them."""

from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, include, path, re_path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError
from ninja.openapi.schema import OpenAPISchema

from federation.accounts.tokens import GAMES_A_SECOND, InvalidToken, TooFast
from federation.database import snapshot
from federation.pages import View
from federation.sharing.answers import shared
from ratings.api import calendar, lists, most_improved, players, pools, seasons, tournaments
from ratings.api.pagination import LARGEST_PAGE_SIZE
from ratings.api.reference import Reference
from ratings.api.sending import files, games


class _API(NinjaAPI):
    def get_openapi_schema(self, **place: Any) -> OpenAPISchema:
        schema = super().get_openapi_schema(**place)
        schema["components"]["schemas"] |= games.BODY_SCHEMAS
        return schema


api = _API(
    title="Ratingdesk API",
    version="1",
    description=(
        "What the public pages show, as JSON. Reading needs no key, and any site may do it."
        "\n\nA Page has count, next, previous and items, at most "
        f"{LARGEST_PAGE_SIZE} at a time. Send an answer's ETag as If-None-Match to get 304 while "
        "nothing has changed. What does not exist is 404 and a bad parameter is 422, each with "
        "a detail that says why."
        "\n\nSending results needs a token for the pool, which an admin makes, in the header "
        "“Authorization: Bearer TOKEN”. Without a valid one the answer is 401. A token may send "
        f"{GAMES_A_SECOND} games a second, and get a minute ahead of that. Then the answer is 429, "
        "with the seconds to wait in Retry-After."
    ),
    urls_namespace="api",
    docs=Reference(),
)
for module in (pools, lists, most_improved, players, tournaments, calendar, seasons, games, files):
    api.add_router("", module.router)

_WRITES = {"send_games": "POST", "withdraw_game": "DELETE", "send_files": "POST"}
"""The addresses that are not for reading, each with its one method."""


@api.exception_handler(players.Merged)
def _lead_on(request: HttpRequest, merged: players.Merged) -> HttpResponse:
    """Redirect from a merged player's id. It is temporary, since a merge can be undone."""
    match = request.resolver_match
    assert match
    address = reverse(match.view_name, kwargs=match.kwargs | {"id": merged.survivor.public_id})
    return redirect(f"{address}?{request.GET.urlencode()}".rstrip("?"))


@api.exception_handler(AuthenticationError)
@api.exception_handler(InvalidToken)
def _ask_for_token(request: HttpRequest, _error: Exception) -> HttpResponse:
    detail = "This needs “Authorization: Bearer TOKEN”, with a valid token for this pool."
    return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})


@api.exception_handler(TooFast)
def _ask_to_wait(request: HttpRequest, too_fast: TooFast) -> HttpResponse:
    detail = f"This token is sending too fast. Send this again in {too_fast.seconds} s."
    return JsonResponse({"detail": detail}, status=429, headers={"Retry-After": too_fast.seconds})


def _only(method: str) -> HttpResponse:
    detail = f"This address takes only {method}."
    return JsonResponse({"detail": detail}, status=405, headers={"Allow": method})


def _writing(view: View, method: str) -> View:
    """Wrap a view that takes results. A token lets it in and no cookie does, so it has no CSRF."""

    @csrf_exempt
    @never_cache
    def served(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        return view(request, **kwargs) if request.method == method else _only(method)

    return served


def _reading(view: View, *, costly: bool) -> View:
    """Wrap a view that reads: GET only, in one snapshot, and with answers that all share."""
    read = shared(snapshot()(view), costly=costly, for_staff=True)

    @csrf_exempt
    @wraps(read)
    def served(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        if request.method != "GET":
            return _only("GET")
        try:
            return read(request, **kwargs)
        except Http404:
            return _unknown(request)

    return served


@csrf_exempt
def _unknown(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"detail": "No such address. See /api/v1/docs."}, status=404)


_patterns = list(api.urls[0])
for pattern in _patterns:
    assert isinstance(pattern, URLPattern)
    if method := _WRITES.get(pattern.name or ""):
        pattern.callback = _writing(pattern.callback, method)
    else:
        pattern.callback = _reading(pattern.callback, costly=pattern.name == "most_improved")
_patterns.append(re_path(r"^", _unknown, name="unknown"))

urlpatterns = [path("v1/", include((_patterns, "api")))]

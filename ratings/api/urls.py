"""The API's addresses, and what holds for all of them."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import URLPattern, include, path, re_path, reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import conditional_page
from ninja import NinjaAPI

from federation.database import snapshot
from federation.pages import View
from ratings.api import lists, players, pools, tournaments
from ratings.api.pagination import LARGEST_PAGE_SIZE
from ratings.api.reference import Reference

api = NinjaAPI(
    title="Ratingdesk API",
    version="1",
    description=(
        "What the public pages show, as read-only JSON. It needs no key, and any site may call it."
        "\n\nA Page has count, next, previous and items, at most "
        f"{LARGEST_PAGE_SIZE} at a time. Send an answer's ETag as If-None-Match to get 304 while "
        "nothing has changed. What does not exist is 404 and a bad parameter is 422, each with "
        "a detail that says why."
    ),
    urls_namespace="api",
    docs=Reference(),
)
for module in (pools, lists, players, tournaments):
    api.add_router("", module.router)


@api.exception_handler(players.Merged)
def _lead_on(request: HttpRequest, merged: players.Merged) -> HttpResponse:
    """Redirect from a merged player's id. It is temporary, since a merge can be undone."""
    match = request.resolver_match
    assert match
    address = reverse(match.view_name, kwargs=match.kwargs | {"id": merged.survivor.public_id})
    return redirect(f"{address}?{request.GET.urlencode()}".rstrip("?"))


def _served(view: View) -> View:
    """Wrap an API view: GET only, in one snapshot, and with an ETag that caches must check."""

    @csrf_exempt
    @conditional_page
    @cache_control(no_cache=True)
    def served(request: HttpRequest, /, **kwargs: Any) -> HttpResponse:
        if request.method != "GET":
            detail = "The API is read-only: use GET."
            return JsonResponse({"detail": detail}, status=405, headers={"Allow": "GET"})
        try:
            with snapshot():
                return view(request, **kwargs)
        except Http404:
            return JsonResponse({"detail": "No such address. See /api/v1/docs."}, status=404)

    return served


def _unknown(request: HttpRequest) -> HttpResponse:
    raise Http404


_patterns = [*api.urls[0], re_path(r"^", _unknown, name="unknown")]
for pattern in _patterns:
    assert isinstance(pattern, URLPattern)
    pattern.callback = _served(pattern.callback)

urlpatterns = [path("v1/", include((_patterns, "api")))]

"""Which requests share an answer, and how it is served."""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial, wraps
from typing import Any
from urllib.parse import parse_qsl

from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers, patch_cache_control, patch_vary_headers

from federation.lanes import arrived_at, move_to_costly_lane
from federation.pages import View
from federation.sharing import copies, crowds
from federation.sharing.copies import Copy

RETRY_AFTER = 10
_HTMX_HEADERS = ("HX-Request", "HX-Target")
_THIS_START = secrets.token_hex(16)
"""Stands for the code, the translations and the settings, which change only with a restart."""


def shared(view: Callable[..., Any], *, costly: bool = False, for_staff: bool = False) -> View:
    """Let visitors share a view's answers. They may depend on nothing that `_key` leaves out.

    A `costly` view takes turns with the others, as any does for a whole list or an earlier day.
    `for_staff` says that signing in makes no difference to it.
    """

    @wraps(view)
    def served(request: HttpRequest, /, **parts: Any) -> HttpResponse:
        if not for_staff and request.user.is_authenticated:
            move_to_costly_lane()
            response: HttpResponse = view(request, **parts)
            add_never_cache_headers(response)  # Or the back button shows it after signing out.
            return response
        takes_turns = costly or _asks_for_much(request.GET)
        try:
            return _Visit(request, partial(view, request, **parts), takes_turns).answer()
        except crowds.Crowded:
            return _come_back(request)

    vars(served)["is_costly"] = costly
    return served


def is_costly(path: str, query: str) -> bool:
    """Whether a request for this address may have to wait for its turn, if there is no copy."""
    try:
        costly = getattr(resolve(path).func, "is_costly", None)
    except Resolver404:
        return False
    given = dict(parse_qsl(query, keep_blank_values=True))
    return costly is not None and (costly or _asks_for_much(given))


def _asks_for_much(parameters: Mapping[str, Any]) -> bool:
    return "all" in parameters or any(map(parameters.get, ("as_of", "download")))


def _key(request: HttpRequest, stamp: str) -> str:
    theme = request.COOKIES.get("theme")
    facts = (
        _THIS_START,
        stamp,
        timezone.localdate(),
        request.build_absolute_uri(),
        translation.get_language(),
        theme if theme in ("light", "dark") else None,
        [request.headers.get(name) for name in _HTMX_HEADERS],
    )
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]


class _Visit:
    def __init__(self, request: HttpRequest, view: Callable[[], Any], is_costly: bool) -> None:
        self._request, self._view, self._is_costly = request, view, is_costly
        self._arrived = arrived_at(request)

    def answer(self) -> HttpResponse:
        request = self._request
        stamp = vars(request)["stamp"]
        if not stamp or request.method not in ("GET", "HEAD") or get_messages(request):
            return self._own_answer()
        key = _key(request, stamp)
        response: HttpResponse
        if f'"{key}"' in request.headers.get("If-None-Match", ""):
            response = HttpResponseNotModified()
        else:
            found = copies.find(key) or self._wait_or_work(key, stamp)
            if not isinstance(found, Copy):
                return found
            response = found.response_to(request)
        response["ETag"] = f'W/"{key}"'
        patch_cache_control(response, no_cache=True)
        patch_vary_headers(response, ["Accept-Encoding", *_HTMX_HEADERS])
        return response

    def _wait_or_work(self, key: str, stamp: str) -> Copy | HttpResponse:
        move_to_costly_lane()
        result, is_own = crowds.once(key, lambda: copies.find(key) or self._work(key, stamp))
        if is_own or isinstance(result, Copy):
            return result
        return self._own_answer()

    def _work(self, key: str, stamp: str) -> Copy | HttpResponse:
        with self._turn():
            response: HttpResponse = self._view()
            if not self._may_share(response):
                return response
            copy = Copy.of(response)
        shelf = "large" if self._is_costly else "queries" if self._request.GET else "pages"
        copies.keep(key, copy, stamp, shelf)
        return copy

    def _own_answer(self) -> HttpResponse:
        move_to_costly_lane()
        with self._turn():
            response: HttpResponse = self._view()
        patch_cache_control(response, no_cache=True)
        return response

    def _may_share(self, response: HttpResponse) -> bool:
        request = self._request
        return response.status_code == 200 and not (
            response.cookies
            or response.has_header("Cache-Control")
            or request.META.get("CSRF_COOKIE_NEEDS_UPDATE")  # The page has a token.
            or request.session.modified
            or get_messages(request)
        )

    def _turn(self) -> AbstractContextManager[None]:
        return crowds.turn_to_work(self._arrived) if self._is_costly else nullcontext()


def _come_back(request: HttpRequest) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        detail = f"Too many large answers are being made. Ask again in {RETRY_AFTER} s."
        response = JsonResponse({"detail": detail}, status=503)
    else:
        response = render(request, "crowded.html", status=503)
    response["Retry-After"] = RETRY_AFTER
    add_never_cache_headers(response)
    return response

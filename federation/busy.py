"""The answer to a request that did not get its turn to write, whatever its form or address."""

import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from federation import patience
from federation.lanes import READING, arrived_at
from federation.lock_timeouts import is_lock_timeout, timing_out
from federation.patience import NoTurn, Patience, with_patience


class BusyMiddleware:
    """Give a request its patience, and answer 503 when that runs out."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        queued = time.monotonic() - arrived_at(request)
        left = Patience(patience.SECONDS - queued, is_reader=request.method in READING)
        try:
            with with_patience(left), timing_out():
                return self.get_response(request)
        except NoTurn:
            response = _busy(request, left.has_saved)
        response.status_code = 503
        response["Retry-After"] = patience.SECONDS
        add_never_cache_headers(response)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> None:
        """A commit or a COPY is no statement that `timing_out` sees."""
        if is_lock_timeout(error):
            raise NoTurn from error


def _busy(request: HttpRequest, has_saved: bool) -> HttpResponse:
    if request.path.startswith("/api/"):
        stored = "Some of this may be stored" if has_saved else "Nothing was stored"
        return JsonResponse({"detail": f"The site is busy. {stored}. Send it again."})
    if has_saved:
        text = _("The site became busy with another change, and only a part of yours was saved.")
    else:
        text = _("The site is busy with another change, and nothing was saved.")
    if "HX-Request" in request.headers:  # The page stays as it is, and desk.js shows this on it.
        return HttpResponse(f"{text} {_('Try again in a moment.')}", "text/plain; charset=utf-8")

    # A page cannot hold a file, and must not hold a password. The browser still has both.
    is_reloaded = request.method != "POST" or bool(request.FILES)
    is_reloaded |= any("password" in name for name in request.POST)
    context = {
        "text": text,
        "has_saved": has_saved,
        "is_form": request.method == "POST",
        "is_reloaded": is_reloaded,
        "is_multipart": request.content_type == "multipart/form-data",
        "fields": [] if is_reloaded else list(request.POST.lists()),
    }
    return HttpResponse(render_to_string("503.html", context))

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from federation.models import Federation

Handler = Callable[[HttpRequest], HttpResponse]


def language_middleware(get_response: Handler) -> Handler:
    """Answer in the language that was chosen, or the browser's, or else the federation's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        federation = Federation.current()
        accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
        wanted = [request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")]
        wanted += [code.partition("-")[0] for code, _weight in accepted]
        language = next(
            (code for code in wanted if code in dict(settings.LANGUAGES)), federation.language
        )
        with translation.override(language), timezone.override(federation.time_zone):
            response = get_response(request)
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return middleware


def load_user_middleware(get_response: Handler) -> Handler:
    """Load the request's account before the view runs.

    Loading it can end a session that is void, which is a write, and a page's snapshot may not
    write.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        bool(request.user)
        return get_response(request)

    return middleware


def refuse_nul_middleware(get_response: Handler) -> Handler:
    """Answer 404 to an address with a NUL character.

    No id or name has a NUL in it, and PostgreSQL fails when it is asked for one that does.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "No address has a NUL character."}, status=404)
        return get_response(request)

    return middleware

"""What is settled before a view runs: the stamp, the language, the account, and no NUL."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.models import Subquery
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers
from django.utils.translation.trans_real import parse_accept_lang_header

from federation.models import Federation, Stamp
from federation.patience import NoTurn, Patience, with_patience
from federation.sharing.copies import drop_outdated

Handler = Callable[[HttpRequest], HttpResponse]


def _read_federation(request: HttpRequest) -> Federation:
    """Read the federation's language and zone and, in the same query, the request's stamp.

    Without a stamp nothing is shared: within a transaction, which may yet be taken back, and while
    a developer edits the templates.
    """
    wanted = (Subquery(Federation.objects.values(name)) for name in ("language", "time_zone"))
    row: Any = Stamp.objects.values_list("value", *wanted).first()
    if not row:
        vars(request)["stamp"] = None
        return Federation.current()
    stamp, language, time_zone = row
    drop_outdated(stamp)
    vars(request)["stamp"] = None if connection.in_atomic_block or settings.DEBUG else stamp
    return Federation(language=language, time_zone=time_zone) if language else Federation()


def language_middleware(get_response: Handler) -> Handler:
    """Answer in the language that was chosen, or the browser's, or else the federation's."""

    def middleware(request: HttpRequest) -> HttpResponse:
        federation = _read_federation(request)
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
    write. No page waits for that: the browser forgets the session, and its row stays void.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            with with_patience(Patience(seconds=0)):
                bool(request.user)
        except NoTurn:
            request.session, request.user = SessionStore(), AnonymousUser()
        return get_response(request)

    return middleware


def nul_middleware(get_response: Handler) -> Handler:
    """Let no NUL character reach a view, since PostgreSQL fails when it is sent one.

    No id or name has one, so such an address is not found. In a form it is taken for a space, as
    in a file, so that what was typed is not lost. The API reads a body itself, once it knows who
    sent it.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.GET.urlencode():
            return JsonResponse({"detail": "No address has a NUL character."}, status=404)
        request.COOKIES = {name: text for name, text in request.COOKIES.items() if "\0" not in text}
        if not request.path.startswith("/api/"):
            for _name, values in request.POST.lists():
                values[:] = [text.replace("\0", " ") for text in values]
        return get_response(request)

    return middleware

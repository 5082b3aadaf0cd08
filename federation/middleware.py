from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from federation.models import Federation

Handler = Callable[[HttpRequest], HttpResponse]


def speak_as_federation(get_response: Handler) -> Handler:
    """Answer in the federation's language and time zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        federation = Federation.current()
        with translation.override(federation.language), timezone.override(federation.time_zone):
            return get_response(request)

    return middleware

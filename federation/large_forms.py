"""The answer to a form that is too large, which Django refuses before any view has seen it."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from federation.templatetags.figures import figure


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Name the limit that was passed. Any other bad request gets Django's own answer."""
    if isinstance(exception, RequestDataTooBig):
        text = _("A form can hold at most %(limit)s MB of text. Upload a longer table as a file.")
        limit = figure(settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20)
    elif isinstance(exception, TooManyFilesSent):
        text = _("At most %(limit)s files can be sent one by one. Pack them into a ZIP.")
        limit = figure(settings.DATA_UPLOAD_MAX_NUMBER_FILES)
    elif isinstance(exception, TooManyFieldsSent):
        text = _("A form can have at most %(limit)s fields. Send it in parts.")
        limit = figure(settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
    else:
        return defaults.bad_request(request, exception)
    page = render_to_string("too_large.html", {"text": text % {"limit": limit}})
    return HttpResponse(page, status=400)

"""The federation's name, colours and logo, and the reader's choice of language and theme."""

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from federation.accounts.roles import StaffRequest, requires
from federation.branding import BrandingForm
from federation.changes import log
from federation.colours import stylesheet
from federation.database import writing
from federation.forms import describe_edit
from federation.models import Change, Federation, Logo, Role
from federation.pages import posted, render_form

THEMES = ("auto", "light", "dark")
YEAR = 365 * 24 * 3600


def about(request: HttpRequest) -> HttpResponse:
    return render(request, "federation/about.html")


@cache_control(max_age=YEAR, immutable=True)
def colours(request: HttpRequest) -> HttpResponse:
    """The stylesheet with the federation's colours.

    Pages ask for this and the logo with a stamp in the address, so both can be kept.
    """
    return HttpResponse(stylesheet(Federation.current().colour), "text/css")


@cache_control(max_age=YEAR, immutable=True)
def logo(request: HttpRequest) -> HttpResponse:
    if not (found := Logo.objects.first()):
        raise Http404
    return HttpResponse(bytes(found.content), found.content_type)


def preferences(request: HttpRequest) -> HttpResponse:
    back = request.GET.get("next", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
    response = HttpResponseRedirect(back if is_ours else "/")
    for name, allowed in [
        (settings.LANGUAGE_COOKIE_NAME, dict(settings.LANGUAGES)),
        ("theme", THEMES),
    ]:
        if (value := request.GET.get(name, "")) in allowed:
            response.set_cookie(name, value, max_age=YEAR, samesite="Lax")
    return response


@requires(Role.ADMIN)
def edit_federation(request: StaffRequest) -> HttpResponse:
    form = BrandingForm(posted(request), request.FILES or None, instance=Federation.current())
    if form.is_valid():
        with writing():
            log(Change.What.SETTINGS, by=request.user, reason=describe_edit(form.save().name, form))
        messages.success(request, _("Saved."))
        return redirect("edit_federation")
    return render_form(request, form, _("Federation"), _("Save"))

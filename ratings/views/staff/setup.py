"""The page that sets up an empty installation."""

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from federation.accounts.access import BACKEND
from federation.accounts.forms import FirstAdminForm
from federation.accounts.setup import setup_token
from federation.branding import FederationForm
from federation.database import writing
from federation.models import Federation, Pool, Role, User
from federation.pages import focused, posted
from ratings.pools.forms import NewPoolForm
from ratings.pools.rules import add_pool


@never_cache
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    """The set-up page.

    A wrong link holds up no writer, and of two who use the right one only the first gets in.
    """
    _check_token(token)
    with writing():
        _check_token(token)
        return _set_up(request)


def _check_token(token: str) -> None:
    expected = setup_token()
    if not expected or not constant_time_compare(token, expected):
        raise Http404


def _set_up(request: HttpRequest) -> HttpResponse:
    data = posted(request)
    federation = FederationForm(data, instance=Federation(id=1), prefix="federation")
    admin = FirstAdminForm(data, instance=User(role=Role.ADMIN), prefix="admin")
    pool = None if Pool.objects.exists() else NewPoolForm(data, prefix="pool")
    if all([federation.is_valid(), admin.is_valid(), pool is None or pool.is_valid()]):
        federation.save()
        login(request, admin.save(), BACKEND)
        if pool is not None:
            add_pool(pool.instance)
        messages.success(request, _("All set. Enter a tournament, or upload your past results."))
        return redirect("desk")
    context = {"federation_form": focused(federation), "admin_form": admin, "pool_form": pool}
    return render(request, "ratings/staff/set_up.html", context)

"""Which role a page requires."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from federation.models import Role, User
from federation.pages import View


class StaffRequest(HttpRequest):
    user: User


def requires(role: Role) -> Callable[[View], View]:
    """Send the public to sign in, and refuse those below the role."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, **kwargs: Any) -> HttpResponse:
            if request.user.role < role:
                raise PermissionDenied
            return view(request, **kwargs)

        return never_cache(login_required(guarded))

    return decorate

"""The admin's page for the tokens with which programs send results."""

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from federation.accounts.forms import TokenForm
from federation.accounts.roles import StaffRequest, requires
from federation.accounts.tokens import add_token, revoke_token
from federation.models import Role, Token
from federation.pages import posted, refusals_on


@requires(Role.ADMIN)
def tokens(request: StaffRequest) -> HttpResponse:
    """List the tokens, and make one.

    A new secret is in this answer only: the session would carry it into the database.
    """
    form, made = TokenForm(posted(request)), None
    if form.is_valid():
        with refusals_on(form):
            made = form.cleaned_data | {"secret": add_token(**form.cleaned_data, by=request.user)}
            form = TokenForm()
    listed = Token.objects.select_related("account", "pool")
    listed = listed.order_by(F("revoked_at").desc(nulls_first=True), "-id")
    return render(request, "federation/tokens.html", {"form": form, "made": made, "tokens": listed})


@requires(Role.ADMIN)
@require_POST
def revoke(request: StaffRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    revoke_token(token, by=request.user)
    messages.success(request, _("The token “%(name)s” is revoked.") % {"name": token})
    return redirect("tokens")

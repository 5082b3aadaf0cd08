"""The admin's pages for accounts and for the federation itself."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from federation.actions import log
from federation.forms import AccountForm, FaceForm, describe_edit
from federation.models import Change, Federation, Role, User
from federation.pages import StaffRequest, paged, posted, render_form, requires
from federation.tables import AccountTable


@requires(Role.ADMIN)
def accounts(request: StaffRequest) -> HttpResponse:
    table = paged(request, AccountTable(User.objects.all()))
    return render(request, "federation/accounts.html", {"table": table})


@requires(Role.ADMIN)
def edit_account(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    form = AccountForm(posted(request), instance=get_object_or_404(User, pk=pk) if pk else None)
    if form.is_valid():
        account = form.save()
        log(Change.What.SETTINGS, by=request.user, reason=describe_edit(account.username, form))
        update_session_auth_hash(request, account)
        messages.success(request, _("Saved the account of %(name)s.") % {"name": account})
        return redirect("desk" if account == request.user and not account.is_admin else "accounts")
    return render_form(request, form, _("Account") if pk else _("New account"), _("Save"))


@requires(Role.DIRECTOR)
def change_password(request: StaffRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password is changed."))
        return redirect("desk")
    return render_form(request, form, _("Change your password"), _("Save"))


@requires(Role.ADMIN)
def edit_federation(request: StaffRequest) -> HttpResponse:
    form = FaceForm(posted(request), request.FILES or None, instance=Federation.current())
    if form.is_valid():
        log(Change.What.SETTINGS, by=request.user, reason=describe_edit(form.save().name, form))
        messages.success(request, _("Saved."))
        return redirect("edit_federation")
    return render_form(request, form, _("Federation"), _("Save"))

"""The admin's pages for accounts."""

import django_tables2 as tables
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from federation import mail
from federation.accounts import links, two_factor
from federation.accounts.access import end_sessions, log_account
from federation.accounts.forms import AccountForm
from federation.accounts.roles import StaffRequest, requires
from federation.accounts.throttling import lift_lock_out
from federation.accounts.two_factor import has_device
from federation.changes import log
from federation.forms import describe_edit
from federation.models import Change, Federation, Role, User
from federation.pages import absolute, paged, posted, render_form, writing_if_posted
from federation.tables import WIDE_ONLY


class AccountTable(tables.Table):
    username = tables.TemplateColumn(
        template_name="federation/account_cell.html", verbose_name=gettext_lazy("Username")
    )
    name = tables.Column(pgettext_lazy("of a person", "Name"))
    email = tables.Column(gettext_lazy("E-mail"), attrs=WIDE_ONLY)
    role = tables.Column(gettext_lazy("Role"))
    trusted = tables.BooleanColumn(
        verbose_name=gettext_lazy("Trusted"), yesno="✓,", attrs=WIDE_ONLY
    )
    is_active = tables.BooleanColumn(verbose_name=gettext_lazy("May sign in"), yesno="✓,✗")


@requires(Role.ADMIN)
def accounts(request: StaffRequest) -> HttpResponse:
    table = paged(request, AccountTable(two_factor.with_has_device(User.objects.all())))
    return render(request, "federation/accounts.html", {"table": table})


@requires(Role.ADMIN)
def edit_account(request: StaffRequest, pk: int | None = None) -> HttpResponse:
    account = None
    with writing_if_posted(request):
        stored = get_object_or_404(User, pk=pk) if pk else None
        form = AccountForm(posted(request), instance=stored)
        if form.is_valid():
            account = form.save()
            log(Change.What.SETTINGS, by=request.user, reason=describe_edit(account.username, form))
            if form.cleaned_data["new_password"]:
                lift_lock_out(account)
            if pk and {"is_active", "email"} & set(form.changed_data):
                links.end_link(account)  # for good, even if the change is changed back
    if account:
        update_session_auth_hash(request, account)
        messages.success(request, _("Saved the account of %(name)s.") % {"name": account})
        if not account.is_active:
            # They are refused anyway, but would work again if the account were let back in.
            end_sessions(account)
            if account == request.user:
                logout(request)
        elif not pk and not account.has_usable_password():
            return _hand_out_link(request, account)
        return redirect("desk" if account == request.user and not account.is_admin else "accounts")
    if not pk:
        return render_form(request, form, _("New account"), _("Save"))
    context = {
        "template": "federation/account.html",
        "link": request.session.pop(f"link_{pk}", None),
        "has_device": has_device(form.instance),
    }
    return render_form(request, form, _("Account"), _("Save"), **context)


@requires(Role.ADMIN)
@require_POST
def make_link(request: StaffRequest, pk: int) -> HttpResponse:
    return _hand_out_link(request, get_object_or_404(User, pk=pk, is_active=True))


def _hand_out_link(request: StaffRequest, account: User) -> HttpResponse:
    """Show the admin a new link, once, and mail it where that can be done."""
    link = request.session[f"link_{account.pk}"] = absolute(request, links.make_link(account))
    log_account(account, _("password link made"), by=request.user)
    if settings.MAIL_URL and account.email:
        if mail.send([links.link_email(Federation.current(), account, link)]):
            messages.success(
                request, _("The link is sent to %(email)s.") % {"email": account.email}
            )
        else:
            messages.warning(request, _("The e-mail could not be sent. Pass the link on yourself."))
    return redirect("edit_account", account.pk)


@requires(Role.ADMIN)
@require_POST
def remove_device(request: StaffRequest, pk: int) -> HttpResponse:
    account = get_object_or_404(User, pk=pk)
    if two_factor.remove_device(account, by=request.user):
        # The lost phone may itself be signed in.
        end_sessions(account, keep=request.session.session_key)
    messages.success(request, _("Two-factor sign-in is off."))
    return redirect("edit_account", pk)

"""The ways in: a password, then a code where the account has an app, and links to a password."""

import time
from threading import Thread
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from federation import mail
from federation.accounts import links
from federation.accounts.access import BACKEND, set_password
from federation.accounts.forms import CodeForm, ForgottenPasswordForm
from federation.accounts.throttling import count_ask_for_link
from federation.accounts.two_factor import check_code, has_device
from federation.database import writing
from federation.models import Federation, User
from federation.pages import posted, refusals_on, render_form

AWAITING_CODE = "awaiting_code"
SECONDS_FOR_CODE = 600


class SignIn(LoginView):
    template_name = "federation/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(may_ask=links.self_service_is_on(), **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        account = form.get_user()
        if not has_device(account):
            return super().form_valid(form)
        logout(self.request)
        self.request.session[AWAITING_CODE] = {
            "account": account.pk,
            "password": account.get_session_auth_hash(),
            "until": time.time() + SECONDS_FOR_CODE,
            "next": self.get_success_url(),
        }
        return redirect("sign_in_code")


def _awaited_account(request: HttpRequest) -> User | None:
    """The account whose password was just given here, and which now owes a two-factor code.

    None if the password has changed since, or the account may no longer sign in.
    """
    given = request.session.get(AWAITING_CODE)
    if not given or given["until"] < time.time():
        return None
    account = User.objects.filter(pk=given["account"], is_active=True).first()
    if account and constant_time_compare(account.get_session_auth_hash(), given["password"]):
        return account
    return None


@never_cache
def sign_in_code(request: HttpRequest) -> HttpResponse:
    account = _awaited_account(request)
    if not account:
        return redirect("sign_in")
    form = CodeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            check_code(account, form.cleaned_data["code"])
            onward = request.session.pop(AWAITING_CODE)["next"]
            login(request, account, BACKEND)
            return redirect(onward)
    note = _("If you lose your phone, an admin can turn two-factor sign-in off.")
    return render_form(request, form, _("Two-factor sign-in"), _("Sign in"), note=note)


@never_cache
def forgot_password(request: HttpRequest) -> HttpResponse:
    if not links.self_service_is_on():
        raise Http404
    form = ForgottenPasswordForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            email = form.cleaned_data["email"]
            if count_ask_for_link(request, email):
                _mail_links(email)
            messages.info(request, _("If an account has this address, a link is on its way."))
            return redirect("sign_in")
    return render_form(request, form, _("Forgot your password?"), _("Send me a link"))


def _mail_links(email: str) -> None:
    federation = Federation.current()
    letters = [
        links.link_email(federation, account, settings.SITE_URL + links.make_link(account))
        for account in User.objects.filter(email__iexact=email, is_active=True)
    ]
    # Waiting for the mail server would tell the asker that there is an account.
    Thread(target=mail.send, args=[letters]).start()


@never_cache
def choose_password(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    """The page behind a password link.

    It signs nobody in, so it is no way round an authenticator app.
    """
    account = links.account_of_link(pk, token)
    if not account:
        context = {"may_ask": links.self_service_is_on()}
        return render(request, "federation/void_link.html", context, status=404)
    form = SetPasswordForm(account, posted(request))
    note = _("Your username is %(username)s.") % {"username": account.username}
    if form.is_valid():
        with writing():
            if not links.account_of_link(pk, token):  # Another request was quicker.
                return redirect(request.path)
            set_password(account, form.cleaned_data["new_password1"], by=account)
        messages.success(request, f"{_('Your password is changed.')} {note}")
        return redirect("sign_in")
    return render_form(request, form, _("Choose your password"), _("Save"), note=note)

"""What anyone with an account keeps for themselves: a password and an authenticator app."""

from base64 import b32encode
from textwrap import wrap

import segno
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice, default_key

from federation.accounts.access import end_sessions, set_password
from federation.accounts.forms import NewDeviceForm, OwnPasswordForm
from federation.accounts.roles import StaffRequest, requires
from federation.accounts.two_factor import add_device, has_device, remove_device
from federation.models import Role
from federation.pages import posted, refusals_on, render_form

OFFERED_KEY = "offered_key"


@requires(Role.DIRECTOR)
def change_password(request: StaffRequest) -> HttpResponse:
    account = request.user
    form = PasswordChangeForm(account, posted(request))
    if form.is_valid():
        set_password(account, form.cleaned_data["new_password1"], by=account)
        update_session_auth_hash(request, account)
        messages.success(request, _("Your password is changed."))
        return redirect("desk")
    context = {"template": "federation/password.html", "has_device": has_device(account)}
    return render_form(request, form, _("Change your password"), _("Save"), **context)


@requires(Role.DIRECTOR)
def two_factor(request: StaffRequest) -> HttpResponse:
    return _turn_off(request) if has_device(request.user) else _turn_on(request)


def _turn_on(request: StaffRequest) -> HttpResponse:
    key = request.session.setdefault(OFFERED_KEY, default_key())
    form = NewDeviceForm(request.user, posted(request))
    if form.is_valid():
        with refusals_on(form):
            add_device(request.user, key, form.cleaned_data["code"])
            del request.session[OFFERED_KEY]
            request.session.cycle_key()
            end_sessions(request.user, keep=request.session.session_key)
            messages.success(request, _("Two-factor sign-in is on."))
            return redirect("desk")
    device = TOTPDevice(user=request.user, key=key)
    context = {
        "template": "federation/new_device.html",
        "picture": segno.make_qr(device.config_url).svg_data_uri(scale=4, light="#fff"),
        "key": " ".join(wrap(b32encode(device.bin_key).decode(), 4)),
    }
    return render_form(request, form, _("Two-factor sign-in"), _("Turn on"), **context)


def _turn_off(request: StaffRequest) -> HttpResponse:
    form = OwnPasswordForm(request.user, posted(request))
    # With a code, it is the form that turned it on, sent a second time.
    if "code" in request.POST:
        return redirect("desk")
    if form.is_valid():
        remove_device(request.user, by=request.user)
        messages.success(request, _("Two-factor sign-in is off."))
        return redirect("desk")
    note = _("Two-factor sign-in is on.")
    return render_form(request, form, _("Two-factor sign-in"), _("Turn off"), note=note)

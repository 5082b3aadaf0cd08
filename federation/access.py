"""Writes to how an account gets in: its password, its authenticator app and its sessions."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from federation.actions import log
from federation.database import writing
from federation.models import Change, User
from federation.refusals import Refused
from federation.throttling import lift_lock_out

BACKEND = "django.contrib.auth.backends.ModelBackend"
"""What `login` must be told, since axes is a backend too."""


def log_account(account: User, what: str, *, by: User | None) -> None:
    log(Change.What.SETTINGS, by=by, reason=f"{account.username}: {what}")


@writing()
def set_password(account: User, password: str, *, by: User | None) -> None:
    """This also ends the account's sessions and links, which are signed with the old one."""
    account.set_password(password)
    account.save(update_fields=["password"])
    lift_lock_out(account)
    log_account(account, _("Password").lower(), by=by)


def end_sessions(account: User, *, keep: str | None = None) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.pk != keep and session.get_decoded().get(SESSION_KEY) == str(account.pk):
            session.delete()


def has_device(account: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=account, confirmed=True).exists())


def check_code(account: User, code: str) -> None:
    """Each code works once, and each wrong one doubles the wait before the next try."""
    with writing():
        device = TOTPDevice.objects.filter(user=account, confirmed=True).first()
        if device and not device.verify_is_allowed()[0]:
            raise Refused(_("Too many wrong codes. Wait a while, then try again."))
        is_right = device and device.verify_token(code)
    # Outside the transaction, or the wrong try would be forgotten.
    if not is_right:
        raise Refused(_("This code is wrong or already used."))


@writing()
def add_device(account: User, key: str, code: str) -> None:
    """Turn two-factor sign-in on, if the code shows that the app has the key."""
    TOTPDevice.objects.filter(user=account).delete()
    device = TOTPDevice.objects.create(user=account, key=key, confirmed=True)
    if not device.verify_token(code):
        raise Refused(_("This code is wrong or already used."))
    log_account(account, _("two-factor sign-in turned on"), by=account)


@writing()
def remove_device(account: User, *, by: User | None) -> bool:
    """Turn two-factor sign-in off, and say whether it was on."""
    removed, _kinds = TOTPDevice.objects.filter(user=account).delete()
    if removed:
        log_account(account, _("two-factor sign-in turned off"), by=by)
    return bool(removed)

"""Two-factor sign-in: turning it on and off, and checking a code."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from federation.accounts.access import log_account
from federation.database import writing
from federation.models import User
from federation.refusals import Refused


def has_device(account: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=account, confirmed=True).exists())


def with_has_device(accounts: QuerySet[User]) -> QuerySet[User]:
    devices = TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True)
    return accounts.annotate(has_device=Exists(devices))


def check_code(account: User, code: str) -> None:
    """Refuse a two-factor code unless it is right.

    Each code works once, and each wrong one doubles the wait before the next try.
    """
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

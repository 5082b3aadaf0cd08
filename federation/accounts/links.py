"""The links by which a password is chosen, whether first or forgotten, and their mail."""

import datetime as dt

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import EmailMessage
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.database import writing
from federation.mail import email_to
from federation.models import Federation, User


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Without a number it is Django's own, as in the links that version 0.1.0 made.
        number = f" {user.link_number}" if user.link_number else ""
        return super()._make_hash_value(user, timestamp) + number


tokens = _Tokens()


@writing()
def make_link(account: User) -> str:
    """End an account's link, and return the path of a new one, at which to choose a password.

    That is void once it is old, or the account signs in or gets another password.
    """
    lifetime = dt.timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT)
    _next_number(account, expires=timezone.now() + lifetime)
    return reverse("choose_password", args=[account.pk, tokens.make_token(account)])


def end_link(account: User) -> None:
    _next_number(account, expires=None)


def end_all_links() -> None:
    User.objects.exclude(link_expires=None).update(
        link_number=F("link_number") + 1, link_expires=None
    )


def _next_number(account: User, expires: dt.datetime | None) -> None:
    stored = User.objects.filter(pk=account.pk)
    stored.update(link_number=F("link_number") + 1, link_expires=expires)
    account.refresh_from_db()


def account_of_link(pk: int, token: str) -> User | None:
    account = User.objects.filter(pk=pk, is_active=True).first()
    return account if tokens.check_token(account, token) else None


def self_service_is_on() -> bool:
    """Whether anyone may ask for a link by mail: for a password, or to follow a player.

    That takes mail and the site's own address, since a stranger's request must not say where a link
    leads.
    """
    return bool(settings.MAIL_URL and settings.SITE_URL)


def link_email(federation: Federation, account: User, link: str) -> EmailMessage:
    with override(federation.language):
        subject = f"{federation.name}: {_('Choose your password')}"
        body = render_to_string("federation/link.txt", {"account": account, "link": link})
    return email_to(account, subject, body)

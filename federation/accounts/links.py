"""The links by which a password is chosen, whether first or forgotten, and their mail."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.mail import email_to
from federation.models import Federation, User


def link_path(account: User) -> str:
    """The address at which an account's owner can choose a password.

    It is void once it is old, or the account signs in or gets another password or e-mail.
    """
    token = default_token_generator.make_token(account)
    return reverse("choose_password", args=[account.pk, token])


def account_of_link(pk: int, token: str) -> User | None:
    account = User.objects.filter(pk=pk, is_active=True).first()
    return account if default_token_generator.check_token(account, token) else None


def self_service_is_on() -> bool:
    """Whether anyone may ask for a password link.

    That takes mail and the site's own address, since a stranger's request must not say where a link
    leads.
    """
    return bool(settings.MAIL_URL and settings.SITE_URL)


def link_email(federation: Federation, account: User, link: str) -> EmailMessage:
    with override(federation.language):
        subject = f"{federation.name}: {_('Choose your password')}"
        body = render_to_string("federation/link.txt", {"account": account, "link": link})
    return email_to(account, subject, body)

"""Sending mail, which may fail without harm: whatever it tells is also on the site."""

import logging
from collections.abc import Iterable

from django.core.mail import EmailMessage

from federation.models import User

logger = logging.getLogger(__name__)


def email_to(account: User, subject: str, body: str) -> EmailMessage:
    return EmailMessage(" ".join(subject.split()), body, to=[account.email])


def send(letters: Iterable[EmailMessage]) -> bool:
    """Send these messages, and say whether they all went."""
    try:
        for each in letters:
            each.send()
    except (OSError, ValueError):
        logger.exception("Could not send mail")
        return False
    return True

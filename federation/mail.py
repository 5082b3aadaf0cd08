"""Sending mail, which may fail without harm: whatever it tells is also on the site."""

import logging
import smtplib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from django.core.mail import EmailMessage, get_connection

from federation.models import User

logger = logging.getLogger(__name__)


class ServerDown(Exception):
    """The mail server takes no message, whoever it is for. The text holds no recipient."""


class NotTaken(Exception):
    """The mail server has turned this message down. The text is its code."""


class AddressRefused(NotTaken):
    """The mail server says that no later try would reach the address."""


class Unanswered(Exception):
    """The message may or may not have gone."""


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


@contextmanager
def mail_server() -> Iterator[Callable[[EmailMessage], None]]:
    """The way to hand over one message, for a sender that tries again and so must know why.

    Each has its own connection, so that no message's trouble is another's.
    """
    server = get_connection()

    def hand_over(letter: EmailMessage) -> None:
        # The server's own words are left out, since they can quote the address.
        try:
            server.send_messages([letter])
        except smtplib.SMTPSenderRefused as error:
            raise ServerDown(f"it refuses the sender with code {error.smtp_code}") from None
        except smtplib.SMTPRecipientsRefused as error:
            [(code, _text)] = error.recipients.values()
            raise (AddressRefused if code >= 500 else NotTaken)(f"code {code}") from None
        except smtplib.SMTPDataError as error:
            raise NotTaken(f"code {error.smtp_code}") from None
        except OSError:
            raise Unanswered from None

    try:
        try:
            server.open()
        except OSError as error:
            raise ServerDown(repr(error)) from None
        yield hand_over
    finally:
        with suppress(OSError):
            server.close()

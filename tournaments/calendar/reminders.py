"""Reminding a director, once, that a tournament's results are overdue."""

import datetime as dt
import logging
from contextlib import suppress

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, QuerySet
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from federation.database import Busy, lock, writing
from federation.mail import NotTaken, ServerDown, Unanswered, email_to, mail_server
from federation.models import Federation
from tournaments.models import Announcement

TRY_AGAIN_AFTER = dt.timedelta(minutes=10)

logger = logging.getLogger(__name__)


def remind_directors() -> None:
    """Send the reminders that are due, unless another worker is doing so.

    It stops at a failure, so that a mail server that is down holds up other mail only briefly.
    """
    if not settings.MAIL_URL or not _due().exists():
        return
    with suppress(Busy), lock("reminders", wait=False):
        while announcement := _due().first():
            is_sent = _send_reminder(announcement)
            # If it was moved or handed over meanwhile, it is owed a reminder of its own.
            same = Announcement.objects.filter(
                pk=announcement.pk,
                last_day=announcement.last_day,
                tournament__director=announcement.tournament.director,
            )
            with writing():
                same.update(**{"reminded_at" if is_sent else "reminder_failed_at": timezone.now()})
            if not is_sent:
                return


def _send_reminder(announcement: Announcement) -> bool:
    """One without an answer counts as sent, or a slow server would deliver one at every try."""
    try:
        with mail_server() as hand_over:
            hand_over(_reminder(announcement))
    except Unanswered:
        logger.warning("No answer to the reminder of tournament %s.", announcement.pk)
    except (ServerDown, NotTaken, ValueError) as error:
        logger.error("The reminder of tournament %s was not sent: %s.", announcement.pk, error)
        return False
    return True


def _due() -> QuerySet[Announcement]:
    overdue = Announcement.objects.overdue(Federation.today())
    return (
        overdue.filter(reminded_at=None, tournament__director__is_active=True)
        .exclude(tournament__director__email="")
        .exclude(reminder_failed_at__gt=timezone.now() - TRY_AGAIN_AFTER)
        .select_related("tournament__director", "tournament__pool")
        .order_by(F("reminder_failed_at").asc(nulls_first=True), "last_day")
    )


def _reminder(announcement: Announcement) -> EmailMessage:
    director = announcement.tournament.director
    assert director
    link = settings.SITE_URL and settings.SITE_URL + announcement.get_absolute_url()
    with override(Federation.current().language):
        context = {"announcement": announcement, "link": link}
        body = render_to_string("tournaments/calendar/reminder.txt", context)
        return email_to(director, f"{_('Overdue results')}: {announcement}", body)

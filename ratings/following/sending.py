"""Sending what is due, with its retries.

One worker sends at a time. It uses up a follow's day before it hands the message over, and notes
the results as told afterwards. So if it dies in between, or the server never answers, no second
message goes that day and nothing is lost: the next day's has those results, perhaps once more.
"""

import datetime as dt
import logging
import traceback
from contextlib import suppress
from typing import Any, NamedTuple

from django.core.mail import EmailMessage
from django.db.models import F, QuerySet
from django.utils import timezone

from federation.database import Busy, lock, snapshot, writing
from federation.mail import AddressRefused, NotTaken, ServerDown, Unanswered, mail_server
from federation.models import Federation
from ratings.following.due import mark_due
from ratings.following.letters import confirmation_letter, news_letter
from ratings.following.news import BeingRated, news_for
from ratings.models import Follow, Outbox

AT_ONCE = 50
"""After this many, the worker looks again, so that a confirmation waits behind no more."""
MOST_REFUSALS = 3
"""On so many days, since a server that is set up wrongly refuses good addresses too."""
WAIT_FOR_RUN = dt.timedelta(seconds=10)
SERVER_PAUSES = dt.timedelta(seconds=5), dt.timedelta(minutes=15)
MESSAGE_PAUSES = dt.timedelta(minutes=1), dt.timedelta(hours=6)
"""The first and the longest. Each pause is twice the one before."""

logger = logging.getLogger(__name__)


class _Owed(NamedTuple):
    letter: EmailMessage
    follows: list[Follow]
    """Those that it is for: several, if one address followed records that are now merged."""
    until: dt.datetime | None
    """The last approval that it covers. None for a confirmation."""


def send_due_mail() -> None:
    """Send some of what is due, unless another worker is doing so."""
    if not Follow.objects.exists():
        return
    zone = Federation.current().time_zone
    with suppress(Busy), lock("mail", wait=False), timezone.override(zone):
        outbox = Outbox.objects.first() or _new_outbox()
        mark_due(outbox)
        if outbox.paused_until and timezone.now() < outbox.paused_until:
            return
        due = Follow.objects.filter(due_at__lte=timezone.now())
        first = due.order_by(F("told_until").asc(nulls_first=True), "pk")[:AT_ONCE]
        try:
            for follow in first:
                _attend(follow)
        except ServerDown as error:
            pause = _pause(outbox.failures, *SERVER_PAUSES)
            logger.error("The mail server takes no mail: %s. Next try in %s.", error, pause)
            with writing():
                Outbox.objects.update(
                    failures=F("failures") + 1, paused_until=timezone.now() + pause
                )


@writing()
def _new_outbox() -> Outbox:
    return Outbox.objects.create(id=1)


def _attend(follow: Follow) -> None:
    try:
        if owed := _owed_to(follow):
            _deliver(owed)
    except BeingRated:
        _update([follow], due_at=timezone.now() + WAIT_FOR_RUN)
    except ServerDown:
        raise
    except Exception as error:
        # Not the error's text, which can quote the address.
        place = traceback.extract_tb(error.__traceback__)[-1]
        _put_off([follow], f"{type(error).__name__} in {place.filename}, line {place.lineno}")


def _owed_to(due: Follow) -> _Owed | None:
    """The message to send now. If there is none, the follow is put by until there may be."""
    with snapshot():
        follow = Follow.objects.filter(pk=due.pk, due_at__lte=timezone.now()).first()
        if not follow:
            return None
        if not follow.is_confirmed:
            return _Owed(confirmation_letter(follow), [follow], None)
        follows = list(Follow.objects.confirmed().of(follow.address, follow.player))
        had_one = any(each.told_on and each.told_on >= timezone.localdate() for each in follows)
        if not had_one and (news := news_for(follows)):
            return _Owed(news_letter(follow, news), follows, news.until)
    _update(follows, due_at=_tomorrow() if had_one else None)
    return None


def _deliver(owed: _Owed) -> None:
    follows, first = owed.follows, owed.follows[0]
    with mail_server() as hand_over:
        if not _claim(owed):
            return
        try:
            hand_over(owed.letter)
        except ServerDown:
            _update(follows, told_on=None, due_at=timezone.now())
            raise
        except AddressRefused as error:
            _note_refusal(owed, str(error))
        except NotTaken as error:
            _put_off(follows, str(error), told_on=None)
        except Unanswered:
            logger.warning("No answer to the mail of follow %s. Next try tomorrow.", first.pk)
        else:
            _note_sent(owed)


@writing()
def _claim(owed: _Owed) -> bool:
    """Use up the day, unless a follow has ended or changed since the message was written."""
    for each in owed.follows:
        as_read = {"due_at": each.due_at, "told_until": each.told_until}
        if not Follow.objects.filter(pk=each.pk, **as_read).exists():
            return False
    _update(owed.follows, due_at=_tomorrow(), told_on=timezone.localdate() if owed.until else None)
    return True


@writing()
def _note_sent(owed: _Owed) -> None:
    _update(owed.follows, due_at=None, failures=0, refusals=0)
    if owed.until:
        _stored(owed.follows).filter(told_until__lt=owed.until).update(told_until=owed.until)
    Outbox.objects.update(failures=0, paused_until=None)


@writing()
def _note_refusal(owed: _Owed, why: str) -> None:
    first = owed.follows[0]
    if owed.until and first.refusals + 1 < MOST_REFUSALS:
        _update(owed.follows, refusals=first.refusals + 1)
        outcome = "Next try tomorrow"
    else:
        _stored(owed.follows).delete()
        outcome = "It is deleted"
    logger.warning("The address of follow %s was refused with %s. %s.", first.pk, why, outcome)


def _put_off(follows: list[Follow], why: str, **values: Any) -> None:
    first = follows[0]
    pause = _pause(first.failures, *MESSAGE_PAUSES)
    logger.warning("The mail of follow %s was not sent: %s. Next try in %s.", first.pk, why, pause)
    _update(follows, failures=first.failures + 1, due_at=timezone.now() + pause, **values)


def _pause(failures: int, first: dt.timedelta, longest: dt.timedelta) -> dt.timedelta:
    return min(first * (1 << min(failures, 20)), longest)


def _tomorrow() -> dt.datetime:
    day = timezone.localdate() + dt.timedelta(days=1)
    return timezone.make_aware(dt.datetime.combine(day, dt.time()))


def _stored(follows: list[Follow]) -> QuerySet[Follow]:
    return Follow.objects.filter(pk__in=[each.pk for each in follows])


@writing()
def _update(follows: list[Follow], **values: Any) -> None:
    _stored(follows).update(**values)

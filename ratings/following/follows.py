"""Asking to follow a player, confirming that, and ending it."""

import datetime as dt
import re
from typing import Any

from django import forms
from django.core.validators import EmailValidator
from django.dispatch import receiver
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from federation.backups.signals import restored
from federation.database import writing
from federation.models import Player
from federation.refusals import Refused
from ratings.models import Follow, FollowRequest

PER_CLIENT_AN_HOUR = 20
BUSY_HOUR = 200
"""After so many in an hour, each client has one, so that a few cannot shut out all others."""
PER_SITE_AN_HOUR = 1000
PER_MAILBOX_A_DAY = 10
TIME_TO_CONFIRM = dt.timedelta(days=3)
"""The form's answer, the message and the privacy page say it in words."""
ASK_AGAIN_AFTER = dt.timedelta(minutes=10)
"""A request that is repeated sooner gets no second message."""

_HOUR, _DAY = dt.timedelta(hours=1), dt.timedelta(days=1)


class FollowForm(forms.Form):
    address = forms.EmailField(
        label=gettext_lazy("Your e-mail address"),
        max_length=254,
        widget=forms.EmailInput({"autocomplete": "email"}),
    )

    def clean_address(self) -> str:
        """Refuse quoting, routing and encoded words, which give one mailbox many spellings."""
        address: str = self.cleaned_data["address"].lower()
        if not re.fullmatch(r"[a-z0-9.#$&'*+/=^_~-]+@[^\[]+\.[^.]+", address):
            raise forms.ValidationError(EmailValidator.message)
        return address


@writing()
def ask_to_follow(player: Player, address: str, *, language: str, client: str) -> None:
    """Have the worker ask an address to confirm. The caller learns nothing about that address."""
    if not Player.objects.filter(pk=player.pk, erased=False).exists():
        raise Refused(_("This player can no longer be followed."))
    if not _count_request(address, client):
        return
    now = timezone.now()
    same = Follow.objects.of(address, player)
    if same.confirmed().exists() or same.filter(asked_at__gt=now - ASK_AGAIN_AFTER).exists():
        return
    asked = {"language": language, "asked_at": now, "due_at": now, "failures": 0}
    Follow.objects.update_or_create(asked, address=address, player=player)


def _count_request(address: str, client: str) -> bool:
    """Count a request, and say whether its mailbox may have another message."""
    now = timezone.now()
    # What follows a plus sign is a label, and leads to the same mailbox.
    client, mailbox = _hashed(client), _hashed(re.sub(r"\+[^@]*", "", address))
    recent = FollowRequest.objects.filter(at__gt=now - _HOUR)
    in_all = recent.count()
    share = PER_CLIENT_AN_HOUR if in_all < BUSY_HOUR else 1
    if in_all >= PER_SITE_AN_HOUR or recent.filter(client=client).count() >= share:
        raise Refused(_("Too many requests. Try again in an hour."))
    FollowRequest.objects.create(client=client, mailbox=mailbox)
    for_mailbox = FollowRequest.objects.filter(mailbox=mailbox, at__gt=now - _DAY)
    return for_mailbox.count() <= PER_MAILBOX_A_DAY


def _hashed(text: str) -> str:
    return salted_hmac("follow", text, algorithm="sha256").hexdigest()


def follow_of_link(token: str) -> Follow | None:
    follows = Follow.objects.exclude(told_until=None, asked_at__lt=_oldest_request())
    return follows.filter(token=token).select_related("player").first()


@writing()
def confirm_follow(follow: Follow) -> None:
    waiting = Follow.objects.unconfirmed().filter(pk=follow.pk)
    waiting.update(told_until=timezone.now(), due_at=None, failures=0)


@writing()
def end_follow(follow: Follow) -> None:
    Follow.objects.of(follow.address, follow.player).delete()


def discard_old_requests() -> None:
    """Delete the addresses that were not confirmed in time, and the counts that no limit needs."""
    for rows in (
        Follow.objects.unconfirmed().filter(asked_at__lt=_oldest_request()),
        FollowRequest.objects.filter(at__lt=timezone.now() - _DAY),
    ):
        if rows.exists():
            with writing():
                rows.delete()


def _oldest_request() -> dt.datetime:
    return timezone.now() - TIME_TO_CONFIRM


@receiver(restored)
def drop_owed_mail(**signal: Any) -> None:
    """Owe nobody a message. What a backup owes may have been sent since it was made."""
    Follow.objects.confirmed().update(told_until=timezone.now())
    Follow.objects.update(due_at=None)

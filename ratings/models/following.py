"""Who follows a player by mail, and how far the sending has come."""

from typing import Self

from django.db import models
from django.db.models import Q

from federation.models import Player
from tournaments.models.reports import new_token


class FollowQuerySet(models.QuerySet["Follow"]):
    def confirmed(self) -> Self:
        return self.exclude(told_until=None)

    def unconfirmed(self) -> Self:
        return self.filter(told_until=None)

    def of(self, address: str, player: Player) -> Self:
        """An address's follows of a person. A merge can leave several, which act as one."""
        return self.filter(address=address, player__in=player.survivor.with_merged())


class Follow(models.Model):
    """An address that is told of a player's results, or has been asked to confirm that."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="follows")
    """A merge leaves it on this record, so its undo has nothing to give back."""
    address = models.EmailField()
    """Never shown, and never logged."""
    language = models.CharField(max_length=8)
    token = models.CharField(max_length=32, unique=True, default=new_token)
    asked_at = models.DateTimeField()
    told_until = models.DateTimeField(null=True)
    """Results that were approved up to then are no news. None until the address is confirmed."""
    told_on = models.DateField(null=True)
    """The federation's day on which results were last handed to the mail server."""
    due_at = models.DateTimeField(null=True, db_index=True)
    """When the worker is to see whether there is a message to send."""
    failures = models.PositiveIntegerField(default=0)
    refusals = models.PositiveSmallIntegerField(default=0)
    """Both since the last message that went. A refusal is the mail server's of the address."""

    objects = FollowQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "player"], name="follow_once")]

    @property
    def is_confirmed(self) -> bool:
        return self.told_until is not None


class FollowRequest(models.Model):
    """One sending of the form, for the rate limits. It has keyed hashes, and no address."""

    client = models.CharField(max_length=64)
    mailbox = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True)


class Outbox(models.Model):
    """The one row that says how far the worker has read the log, and how the mail server is."""

    versions = models.JSONField(default=dict)
    """By pool, the rated version up to which followers have been made due."""
    failures = models.PositiveIntegerField(default=0)
    paused_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_outbox")]

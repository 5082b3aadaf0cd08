"""Entry lists: who is going to play, before there are results."""

import uuid
from typing import Self

from django.db import models
from django.urls import reverse

from federation.models import Player, Pool, User
from federation.names.folding import LONGEST_NAME
from tournaments.models.tournaments import Tournament


class EntryListQuerySet(models.QuerySet["EntryList"]):
    def open_to(self, user: User) -> Self:
        """An officer's are all. A director's are their own, and those of their tournaments."""
        if user.is_officer:
            return self.all()
        announced = models.Q(tournament__director=user)
        return self.filter(models.Q(director=user) | announced)


class EntryList(models.Model):
    """Those who have entered for an event. Their seeds are worked out whenever it is read."""

    key = models.UUIDField(default=uuid.uuid4, unique=True)
    """Of the form that made it, which can be sent twice."""
    director = models.ForeignKey(User, models.PROTECT, related_name="+")
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="entry_lists")
    tournament = models.ForeignKey(
        Tournament, models.SET_NULL, null=True, related_name="entry_lists"
    )
    """The announced one that it was made for."""
    name = models.CharField(max_length=LONGEST_NAME)
    day = models.DateField()
    cut_off = models.DateField(null=True)
    """Of the official list that gives the ratings. Without one, they are live."""
    rounds = models.PositiveSmallIntegerField(null=True)
    sizes = models.JSONField(default=list)
    """Of the divisions from the top. Those who are left over make the last."""
    version = models.PositiveIntegerField(default=0)
    """Raised by every edit of these details."""

    objects = EntryListQuerySet.as_manager()

    class Meta:
        ordering = ["-day", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("entry_list", args=[self.pk])


class EntryListName(models.Model):
    """Someone on an entry list: a player, or a name that is looked up whenever it is read."""

    of = models.ForeignKey(EntryList, models.CASCADE, related_name="names")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    """A merge leaves this as it is, and readers go on to the survivor."""
    name = models.CharField(max_length=LONGEST_NAME)
    """As it was given."""
    club = models.CharField(max_length=LONGEST_NAME, blank=True)
    """Of someone who is no player."""
    division = models.CharField(max_length=1, blank=True, default="")
    """The one that they were moved to by hand."""
    others = models.JSONField(default=list)
    """The keys of the players who have such a name, and are known to be other people."""
    written = models.JSONField(default=list)
    """Each name and rating that a download has given them, by which their results are known."""

    class Meta:
        ordering = ["id"]

"""Background work, and what it did to ratings that players had already seen."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.models import Change, Player, Pool, User
from ratings.engine.arithmetic import change_between
from ratings.models.lists import OfficialList


class RunQuerySet(models.QuerySet["Run"]):
    def routine(self) -> Self:
        """The live runs that only rated new results, and altered nobody's past."""
        causes = Change.objects.filter(
            pool=OuterRef("pool"),
            version__gt=OuterRef("from_version"),
            version__lte=OuterRef("to_version"),
        )
        return self.filter(
            ~Exists(Restatement.objects.filter(run=OuterRef("pk"))),
            ~Exists(causes.exclude(what=Change.What.APPROVAL)),
            kind=Run.Kind.LIVE,
            state=Run.State.DONE,
        )


class Run(models.Model):
    """One piece of background work."""

    class Kind(models.TextChoices):
        LIVE = "live", _("Live ratings")
        OFFICIAL = "official", _("Official recalculation")
        COMPARISON = "comparison", _("Comparison of systems")

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="runs")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.LIVE)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    percent = models.PositiveSmallIntegerField(default=0)
    started_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    from_version = models.PositiveIntegerField(default=0)
    to_version = models.PositiveIntegerField(default=0)
    """A live run takes the ratings from one version of the pool's inputs to another. Between
    those of an official run are the repairs that it made."""
    players_moved = models.PositiveIntegerField(null=True)
    """In an official run, those whose stored ratings were found wrong and were repaired."""

    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    official_list = models.OneToOneField(OfficialList, models.SET_NULL, null=True)
    request = models.JSONField(null=True)
    result = models.JSONField(null=True)
    """These two are a comparison's. An official run's request is the categories to renew."""

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    @property
    def is_open(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)

    @property
    def error_summary(self) -> str:
        """The line of a failure that says what it was."""
        return gettext(self.error.strip().rpartition("\n")[2])

    @property
    def causes(self) -> models.QuerySet[Change]:
        return Change.objects.filter(
            pool=self.pool_id, version__gt=self.from_version, version__lte=self.to_version
        ).order_by("version")

    @property
    def further_causes(self) -> int:
        return max(0, self.to_version - self.from_version - 1)

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at else None


class Heartbeat(models.Model):
    """When a worker last took a task."""

    at = models.DateTimeField(auto_now=True)


class Restatement(models.Model):
    """A note that a run altered a player's past ratings. There is one however many it altered."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="restatements")
    player = models.ForeignKey(Player, models.CASCADE, related_name="restatements")
    cause = models.ForeignKey(Change, models.CASCADE, related_name="+")
    before = models.FloatField(null=True)
    after = models.FloatField(null=True)
    """The live rating on either side of the run."""
    day = models.DateField()
    tournament_id = models.BigIntegerField(null=True)
    """The player's first that was altered, or one in that month. None if it was a set rating."""
    through = models.JSONField(default=list)
    """The players who brought the change into that tournament."""

    class Meta:
        ordering = ["-id"]

    @property
    def change(self) -> float | None:
        return change_between(self.before, self.after)

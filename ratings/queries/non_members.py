"""Who played rated games without being a member. Only officers may see this."""

import datetime as dt
from collections.abc import Iterator
from typing import Any

from django.db.models import Case, Exists, F, Max, Min, OuterRef, Q, QuerySet, Sum, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from federation.models import Membership
from tournaments.approval.rated_entries import IS_RATED
from tournaments.models import Entry


def entries_of_non_members(since: dt.date, until: dt.date) -> QuerySet[Entry]:
    """Their `day` is the one that the warning of non-members goes by."""
    start = Membership.objects.first_recorded_day() or dt.date.max
    day = Coalesce("section__date", "section__revision__start_date", "section__revision__date")
    entries = Entry.objects.filter(IS_RATED, player__unlisted=False, player__erased=False)
    entries = entries.alias(day=day, played=F("won") + F("drawn") + F("lost"))
    periods = Membership.objects.filter(
        Q(first_day=None) | Q(first_day__lte=OuterRef("day")),
        Q(last_day=None) | Q(last_day__gte=OuterRef("day")),
        player=OuterRef("player"),
    )
    return entries.filter(~Exists(periods), day__range=(max(since, start), until), played__gt=0)


def players_in(entries: QuerySet[Entry]) -> QuerySet[Any]:
    return entries.values_list("player", flat=True).order_by("player__key", "player").distinct()


def lines_of(entries: QuerySet[Entry]) -> QuerySet[Any]:
    """A line for each player and tournament. A player's matches without a name share one."""
    named = ~Q(section__revision__name="")
    lines = entries.values(
        "player",
        public_id=F("player__public_id"),
        name=F("player__name"),
        club=F("player__club__name"),
        event=F("section__revision__name"),
        tournament=Case(When(named, then="section__revision__tournament")),
    )
    lines = lines.annotate(first=Min("day"), last=Max("day"), games=Sum("played"))
    return lines.order_by("player__key", "player", "first", "tournament")


def report_rows(entries: QuerySet[Entry]) -> Iterator[list[object]]:
    yield ["id", "name", "club", "tournament", "first_day", "last_day", "games"]
    for line in lines_of(entries):
        line["event"] = line["event"] or _("Matches")
        yield [line[n] for n in ("public_id", "name", "club", "event", "first", "last", "games")]

"""Writes to a series: its rules, its classes and its events."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from django.db.models import RestrictedError
from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Player, Pool, User
from federation.names.folding import fold
from federation.players.records import assign_ids
from federation.refusals import ChangedMeanwhile, Refused
from ratings.models import Placing, Series, SeriesClass, SeriesEvent
from ratings.seasons.placings import TypedPlacing
from ratings.visibility import public_tournaments
from tournaments.leftovers import clear_away
from tournaments.models import Announcement

MOST_EVENTS = 200
MOST_OFFERED = 300


class Stale(Refused):
    """The series was edited after the page was opened."""


class Offer(NamedTuple):
    """A tournament that can be added to a series."""

    date: dt.date
    name: str
    tournament: int
    pool: str


@contextmanager
def editing(series: Series, version: int | None, what: str, *, by: User | None) -> Iterator[None]:
    """Write to a series, and log it. With a version, only if nobody has edited it since."""
    with writing():
        stored = stored_series(series)
        if stored.frozen_at:
            raise Refused(_("This table is frozen. Thaw it to change anything."))
        if version not in (None, stored.version):
            text = _(
                "The series was changed after you opened this page, so nothing was saved. Look at "
                "it in another tab, and send this again if it still holds."
            )
            raise Stale(text)
        series.version = stored.version + 1
        Series.objects.filter(pk=series.pk).update(version=series.version)
        log_edit(series, what, by)
        yield


@writing()
def save_series(series: Series, version: int | None, *, by: User | None) -> None:
    others = Series.objects.exclude(pk=series.pk).values_list("name", flat=True)
    if series.name.casefold() in map(str.casefold, others):
        raise Refused(_("There is already a series of this name."))
    if series.pk:
        with editing(series, version, _("Rules"), by=by):
            series.frozen_at = None
            series.save()
    else:
        series.save()
        log_edit(series, _("New series"), by)


def delete_series(series: Series, version: int, *, by: User | None) -> None:
    with editing(series, version, _("Delete"), by=by):
        series.delete()
        clear_away()


def save_class(of_class: SeriesClass, version: int, *, by: User | None) -> None:
    with editing(of_class.series, version, of_class.name, by=by):
        others = of_class.series.classes.exclude(pk=of_class.pk).values_list("name", flat=True)
        if of_class.name.casefold() in map(str.casefold, others):
            raise Refused(_("There is already a class of this name."))
        of_class.save()


def delete_class(of_class: SeriesClass, version: int, *, by: User | None) -> None:
    with editing(of_class.series, version, f"{_('Delete')}: {of_class}", by=by):
        try:
            of_class.delete()
        except RestrictedError:
            raise Refused(_("This class has events. Move or remove them first.")) from None


def offers_for(series: Series, first: dt.date, last: dt.date, pool: Pool | None) -> list[Offer]:
    """The public tournaments that end in these days and are not in the series, earliest first.

    One more than `MOST_OFFERED` says that there are too many.
    """
    own = series.events.exclude(tournament=None).values("tournament")
    revisions = public_tournaments().filter(date__range=(first, last)).order_by("date")
    announced = Announcement.objects.awaited().filter(last_day__range=(first, last))
    offers: list[Offer] = []
    for rows, day in ((revisions, "date"), (announced.order_by("last_day"), "last_day")):
        columns = day, "name", "tournament", "tournament__pool__name"
        within = rows.filter(tournament__pool=pool) if pool else rows
        found = within.exclude(tournament__in=own).values_list(*columns)
        offers += map(Offer._make, found[: MOST_OFFERED + 1])
    return sorted(offers)[: MOST_OFFERED + 1]


def add_tournaments(
    of_class: SeriesClass, offers: Iterable[Offer], divisions: str, *, by: User | None
) -> None:
    """Add tournaments, which were offered in this turn to write.

    One that was taken back and has come again gets its old events, with their classes.
    """
    series, offers = of_class.series, list(offers)
    with editing(series, None, ", ".join(each.name for each in offers), by=by):
        lost = series.events.filter(tournament=None, is_placings=False)
        gone: dict[tuple[str, dt.date], dict[str, SeriesEvent]] = defaultdict(dict)
        for each in lost:
            gone[fold(each.name), each.date][each.section] = each
        for date, name, tournament, _pool in offers:
            new = SeriesEvent(series=series, of_class=of_class, name=name, date=date)
            new.divisions = divisions
            for event in gone.pop((fold(name), date), {"": new}).values():
                event.tournament_id = tournament
                _save_within_limit(event)


def _save_within_limit(event: SeriesEvent) -> None:
    if not event.pk and event.series.events.count() >= MOST_EVENTS:
        raise Refused(_("The limit is %(limit)s events in a series.") % {"limit": MOST_EVENTS})
    event.save()


def save_event(
    event: SeriesEvent, more_sections: Iterable[str], version: int, *, by: User | None
) -> None:
    """Save how a tournament counts, and give these other sections of it an event each."""
    with editing(event.series, version, event.name, by=by):
        event.save(update_fields=["of_class", "divisions", "section"])
        for section in more_sections:
            other = copy(event)
            other.pk, other.section = None, section
            _save_within_limit(other)


def save_placings(
    event: SeriesEvent,
    placings: Sequence[tuple[TypedPlacing, Player]],
    version: int,
    *,
    by: User | None,
) -> None:
    """Store an event with these placings and no others. A new player goes with their last one."""
    with editing(event.series, version, event.name, by=by):
        same_day = event.series.events.filter(date=event.date).exclude(pk=event.pk)
        if event.name.casefold() in [each.name.casefold() for each in same_day]:
            raise Refused(_("The series already has an event of this name on this day."))
        known = [player.pk for _typed, player in placings if player.pk]
        records = Player.objects.select_related("merged_into").in_bulk(known)
        if len(records) < len(known):
            raise ChangedMeanwhile
        new = [player for _typed, player in placings if not player.pk]
        assign_ids(new)
        Player.objects.bulk_create(new)
        event.is_placings = True
        _save_within_limit(event)
        event.placings.all().delete()
        rows = []
        for typed, player in placings:
            record = records.get(player.pk, player)
            row = Placing(event=event, first=typed.first, last=typed.last)
            row.player, row.entered_as = record.survivor, record if record.merged_into_id else None
            row.game_points = typed.game_points
            rows.append(row)
        Placing.objects.bulk_create(rows)
        clear_away()


def remove_event(event: SeriesEvent, version: int, *, by: User | None) -> None:
    with editing(event.series, version, f"{_('Remove')}: {event}", by=by):
        event.delete()
        clear_away()


def stored_series(series: Series) -> Series:
    if stored := Series.objects.filter(pk=series.pk).first():
        return stored
    raise Refused(_("This series has been deleted."))


def log_edit(series: Series, what: str, by: User | None) -> None:
    log(Change.What.SERIES, by=by, reason=f"{series.name}: {what}")

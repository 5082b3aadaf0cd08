"""Which official lists an approval reaches back into: those from the first day that it alters.

The review page foretells that day and the change log keeps it, so both name the same lists.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef, Q

from federation.models import Player, Pool
from tournaments.formats.records import (
    Event,
    SectionRecord,
    Status,
    in_round_order,
    unplayed_counts,
)
from tournaments.models import Game, Revision, Section, Tournament
from tournaments.schedule import slot_of
from tournaments.storage import load_events


def rated_version(tournament: Tournament | None) -> Revision | None:
    return tournament.current if tournament and not tournament.withdrawn else None


def first_altered_day(pool: Pool, old: Event | None, new: Event) -> dt.date:
    """The earliest cut-off at which a list rests on something else once `new` replaces `old`."""
    if not old:
        return first_rated_end(pool, new)
    ageless = _ageless_juniors([old, new])
    before, after = (_rated_by_day(pool, each, ageless) for each in (old, new))
    altered = [day for day in before | after if before.get(day) != after.get(day)]
    return min(altered, default=dt.date.max)


def first_altered_days(pool: Pool, revisions: Sequence[Revision]) -> dict[int, dt.date]:
    """The same by revision, for some that are about to be approved.

    All of a new tournament is altered, so an import of many does not read their games back.
    """
    days = {revision.pk: dt.date.max for revision in revisions}
    games = Game.objects.filter(section=OuterRef("pk"))
    is_rated = Q(Exists(games.filter(status=Status.PLAYED)))
    if pool.counts_unplayed:
        is_rated |= Q(Exists(games), ~Exists(games.filter(status=Status.UNRATED)))
    sections = Section.objects.filter(is_rated, revision__in=revisions)
    for section in sections.select_related("revision"):
        days[section.revision_id] = min(days[section.revision_id], section.last_day)
    replacing = {each: rated for each in revisions if (rated := rated_version(each.tournament))}
    events = load_events([*replacing, *replacing.values()])
    for revision, rated in replacing.items():
        days[revision.pk] = first_altered_day(pool, events[rated.pk], events[revision.pk])
    return days


def first_rated_end(pool: Pool, event: Event) -> dt.date:
    """The same for a new event that is not stored yet."""
    first = dt.date.max
    for section in event.sections:
        if any(game.status is Status.PLAYED for game in section.games) or _unplayed(pool, section):
            first = min(first, section.date or event.date)
    return first


def _rated_by_day(
    pool: Pool, event: Event, ageless: Collection[str]
) -> dict[dt.date, list[object]]:
    """All that ratings take from an event, in order, by the day on which each section ends."""
    by_day: dict[dt.date, list[object]] = defaultdict(list)
    for section in event.sections:
        games, unplayed = _rated_games(section), _unplayed(pool, section)
        if games or unplayed:
            slot = slot_of(pool, event, section)
            juniors = {e.id for e in section.entrants.values() if e.junior and e.id in ageless}
            starts = {(section.entrants[n].id, *each[:2]) for n, each in section.starts().items()}
            by_day[slot.last_day].append((slot, event.kind, games, juniors, unplayed, starts))
    return by_day


def _rated_games(section: SectionRecord) -> list[object]:
    games: list[object] = []
    for game in in_round_order(section.games):
        if game.status is Status.PLAYED:
            games.append((section.ids_in(game), game.points, game.scores, game.abandoned))
    return games


def _unplayed(pool: Pool, section: SectionRecord) -> list[tuple[str, int]]:
    counts = unplayed_counts(section.games) if pool.counts_unplayed else {}
    return [(section.entrants[number].id, count) for number, count in counts.items()]


def _ageless_juniors(events: Sequence[Event]) -> set[str]:
    """Those who are juniors only by an entry's mark. Other marks follow from the birth year."""
    marked: set[str] = set()
    for event in events:
        for section in event.sections:
            marked.update(each.id for each in section.entrants.values() if each.junior)
    ageless = Player.objects.filter(public_id__in=marked, birth_year=None)
    return set(ageless.values_list("public_id", flat=True))

"""Withdrawing a tournament and reordering two, as alterations to preview."""

from ratings.previews.projection import Alteration
from tournaments.models import Entry, Revision, Tournament
from tournaments.schedule import first_rated_day


def preview_withdrawal(tournament: Tournament) -> Alteration:
    since = first_rated_day(tournament.pool, tournament.current)
    return Alteration(tournament.pool, since, without=[tournament.pk])


def preview_swap(one: Tournament, other: Tournament) -> Alteration:
    since = first_rated_day(one.pool, one.current, other.current)
    return Alteration(one.pool, since, places={one.pk: other.place or 0, other.pk: one.place or 0})


def players_of(*revisions: Revision) -> set[int]:
    entries = Entry.objects.filter(section__revision__in=revisions)
    return set(entries.values_list("player", flat=True))

"""A stored tournament with what another program's file needs beside its games."""

from collections.abc import Iterable
from dataclasses import replace

from federation.database import chunks
from federation.models import OutsideId, Player, Pool
from tournaments.formats.entrants import given
from tournaments.formats.records import Event
from tournaments.standings import section_table

FIDE, NATIONAL = "fide:", "national:"


def with_table_ranks(event: Event, pool: Pool) -> Event:
    """The event with the rank that its page shows for each entrant.

    Those without a game share the last, since pairing programs want one for everyone.
    """
    sections = []
    for section in event.sections:
        ranks = {row.entrant.id: row.rank for row in section_table(section, event, pool).rows}
        last = len(ranks) + 1
        entrants = {n: replace(e, rank=ranks.get(e.id, last)) for n, e in section.entrants.items()}
        sections.append(replace(section, entrants=entrants))
    return replace(event, sections=sections)


def outside_ids_of(public_ids: Iterable[str]) -> dict[str, str]:
    """By our id, each player's FIDE id or else national one."""
    outside_ids: dict[str, str] = {}
    for ids in chunks(public_ids):
        # A merge can leave a player with two. The record that was kept has the first.
        rows = OutsideId.objects.filter(player__public_id__in=ids)
        known = rows.values_list("player__public_id", "value", "entered_as")
        for id, value, _was in sorted(known, key=lambda r: (r[1].startswith(NATIONAL), bool(r[2]))):
            if value.startswith((FIDE, NATIONAL)):
                outside_ids.setdefault(id, value)
    return outside_ids


def with_private_details(event: Event) -> Event:
    """The event with birth years, and each player's FIDE id or else national one. For staff."""
    public_ids = {each.id for part in event.sections for each in part.entrants.values()}
    years, outside_ids = dict[str, int | None](), outside_ids_of(public_ids)
    for ids in chunks(public_ids):
        years.update(
            Player.objects.filter(public_id__in=ids).values_list("public_id", "birth_year")
        )
    sections = []
    for section in event.sections:
        entrants = {}
        for number, each in section.entrants.items():
            details = {**each.details, **given(birth_year=years[each.id])}
            outside_id = outside_ids.get(each.id, "")
            entrants[number] = replace(each, details=details, outside_id=outside_id)
        sections.append(replace(section, entrants=entrants))
    return replace(event, sections=sections)

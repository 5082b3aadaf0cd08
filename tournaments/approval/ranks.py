"""The arbiter's ranks and a tournament's own tie-breaks, from one version to the next."""

from dataclasses import replace

from tournaments.approval.differences import earlier_sections
from tournaments.formats.records import Event, SectionRecord
from tournaments.models import Tournament
from tournaments.standings import section_table
from tournaments.standings.ranks import outcomes


def with_ranks(sent: Event, stored: Event, tournament: Tournament) -> Event:
    """An event with the tie-breaks that it has here, and its ranks unless it brings others.

    Ranks that would change nothing in the table are not others. Those that stay the same while the
    results change are outdated, also if the file has them.
    """
    sent = replace(sent, tie_breaks=sent.tie_breaks or stored.tie_breaks)
    if not sent.has_ranks and not stored.has_ranks:
        return sent

    def shown(section: SectionRecord) -> dict[str, int]:
        rows = section_table(section, stored, tournament.pool).rows
        return {row.entrant.id: row.rank for row in rows}

    by_name = earlier_sections(stored, sent)
    sections = []
    for section in sent.sections:
        old, given = by_name.get(section.name), section.ranks()
        if old and (given or old.ranks()):
            is_changed = _outcomes(old) != _outcomes(section)
            if not given or given == old.ranks():
                section = _ranked_like(section, old, is_changed=is_changed)
            elif not is_changed and shown(section) == shown(old):
                section = _ranked_like(section, old, is_changed=False)
            elif is_changed and given == shown(old):
                section = replace(section, has_outdated_ranks=True)
        sections.append(section)
    return replace(sent, sections=sections)


def without_ranks(event: Event) -> Event:
    sections = [_ranked_like(each, SectionRecord(), is_changed=False) for each in event.sections]
    return replace(event, sections=sections)


def _outcomes(section: SectionRecord) -> object:
    return outcomes(section, lambda number: section.entrants[number].id)


def _ranked_like(section: SectionRecord, old: SectionRecord, *, is_changed: bool) -> SectionRecord:
    ranks = old.ranks()
    entrants = {n: replace(each, rank=ranks.get(each.id)) for n, each in section.entrants.items()}
    are_outdated = bool(ranks) and (is_changed or old.has_outdated_ranks)
    return replace(section, entrants=entrants, has_outdated_ranks=are_outdated)

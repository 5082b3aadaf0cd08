"""Striking starting ratings in an upload, before it is stored."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache

from tournaments.approval.differences import differences
from tournaments.approval.versions import digest
from tournaments.formats.records import Entrant, StartingRating
from tournaments.imports.planned import WITHDRAWN, ImportAction, PlannedEvent
from tournaments.storage import load_event


def strike_key(name: str, start: StartingRating) -> str:
    """What a checkbox sends. It goes by the name, since a new player's id is not settled yet."""
    return digest([name, start.rating.normalize()])


def strike_in_upload(items: Iterable[PlannedEvent], keys: Collection[str]) -> None:
    """Strike these wherever the events give them. A correction that was only that is skipped."""

    @cache  # Events share their entrants.
    def checked(entrant: Entrant) -> Entrant:
        if entrant.start and strike_key(entrant.name, entrant.start) in keys:
            return replace(entrant, start=None, struck=entrant.start)
        return entrant

    for item in items if keys else ():
        if item.action is ImportAction.SKIP:
            continue
        sections = []
        for section in item.event.sections:
            entrants = {number: checked(each) for number, each in section.entrants.items()}
            sections.append(replace(section, entrants=entrants))
        if sections == item.event.sections:
            continue
        item.event = replace(item.event, sections=sections)
        if item.stored:
            item.differences = differences(load_event(item.stored), item.event)
            if not item.differences and item.state_here != WITHDRAWN:
                item.skip(item.stored.tournament_id, item.state_here)

"""A plan's new players, while programs that send games keep adding their own.

Those take the next generated ids, and on a game site they can be the very same people.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from federation.models import Player
from federation.players.records import assign_ids
from tournaments.formats.records import Entrant, Event
from tournaments.imports.people import Person


def number_newcomers(people: Iterable[Person]) -> None:
    """Give the next free ids to the new players whom the file gives none."""
    new = [person for person in people if person.is_new]
    for person in new:
        person.player.public_id = person.entrant.id
    new.sort(key=lambda person: not person.entrant.outside_id)
    assign_ids([person.player for person in new])


def is_only_a_name(person: Person) -> bool:
    """Whether a new player would be matched without a word to whoever got their username."""
    entrant = person.entrant
    in_doubt = person.answer or person.candidates or person.namesakes or person.other_names
    return person.is_new and not (
        in_doubt or entrant.outside_id or entrant.details or entrant.is_newcomer
    )


def catch_up(
    people: Sequence[Person], arrived: Mapping[Person, Player], events: Iterable[Event]
) -> None:
    """Make those who have `arrived` these players, and number the other new ones afresh.

    The events' entrants follow.
    """
    planned = {person: person.player.public_id for person in people if person.is_new}
    stored = {planned[person]: player for person, player in arrived.items()}
    for person in people:  # Several can be one player.
        if player := stored.get(person.player.public_id):
            person.player, person.is_new = player, False
    number_newcomers(people)
    ids = {old: new for person, old in planned.items() if (new := person.player.public_id) != old}

    @cache  # Events share their entrants.
    def renumbered(entrant: Entrant) -> Entrant:
        return replace(entrant, id=ids[entrant.id])

    for event in events if ids else ():
        for section in event.sections:
            for number, entrant in section.entrants.items():
                if entrant.id in ids:
                    section.entrants[number] = renumbered(entrant)

"""A round-robin grid has no rounds or colours. Sent for a tournament that has, it takes those."""

from collections import defaultdict
from dataclasses import replace

from tournaments.formats.records import Event, GameRecord, SectionRecord, Status


def with_rounds(sent: Event, old: Event) -> Event:
    """The event with each game of a grid in its old round and seats, and the old first day."""
    if not any(section.is_grid for section in sent.sections):
        return sent
    by_name = {section.name: section for section in old.sections}
    sections = []
    for section in sent.sections:
        known = by_name.get(section.name)
        sections.append(_like(section, known) if section.is_grid and known else section)
    start = sent.start_date or (old.start_date if old.date == sent.date else None)
    return replace(sent, start_date=start, sections=sections)


def _like(grid: SectionRecord, old: SectionRecord) -> SectionRecord:
    """In the old order, with the old byes. Of two games between a pair, equal ones match first."""
    numbers = {entrant.id: number for number, entrant in grid.entrants.items()}
    waiting: dict[frozenset[int], list[GameRecord]] = defaultdict(list)
    for game in grid.games:
        waiting[frozenset(game.seats)].append(game)
    known = []
    for game in old.games:
        if all(id in numbers for id in old.ids_in(game)):
            known.append(game._replace(seats=tuple(numbers[id] for id in old.ids_in(game))))

    placed = {index: game for index, game in enumerate(known) if game.status is Status.BYE}
    for must_equal in (True, False):
        for index, game in enumerate(known):
            others = waiting[frozenset(game.seats)] if index not in placed else []
            for other in others:
                seated = other.reseated([other.seats.index(seat) for seat in game.seats])
                if not must_equal or _outcome(seated) == _outcome(game):
                    placed[index] = seated._replace(round=game.round)
                    others.remove(other)
                    break
    new = [game for games in waiting.values() for game in games]
    return replace(grid, games=[placed[index] for index in sorted(placed)] + new)


def _outcome(game: GameRecord) -> object:
    return game.points, game.scores, game.status.is_played

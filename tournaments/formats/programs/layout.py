"""A section as a line per player and a cell per round, for the writers of such formats."""

from dataclasses import replace

from federation.names.folding import tidy
from tournaments.formats import entrants, limits
from tournaments.formats.records import GameRecord, SectionRecord, Status, is_numbered


def fits(section: SectionRecord) -> bool:
    """Whether every game has a cell of its own on each of its two players' lines."""
    names = [tidy(entrant.name) for entrant in section.entrants.values()]
    if len(names) > limits.ENTRANTS or not all(names) or any(map(entrants.is_dummy, names)):
        return False
    cells = [(seat, game.round) for game in section.games for seat in game.seats]
    return bool(cells) and len(set(cells)) == len(cells) and all(map(_has_cell, section.games))


def without_gaps(section: SectionRecord) -> SectionRecord:
    """The section with its players numbered 1, 2, 3 … in their order, as other programs need."""
    places = {number: place for place, number in enumerate(sorted(section.entrants), 1)}
    return replace(
        section,
        entrants={place: section.entrants[number] for number, place in places.items()},
        games=[g._replace(seats=tuple(places[seat] for seat in g.seats)) for g in section.games],
    )


def lay_out(section: SectionRecord) -> dict[int, list[GameRecord | None]]:
    """Each start number's game in each round, or None where the player was absent."""
    rounds = max(int(game.round) for game in section.games)
    lines: dict[int, list[GameRecord | None]] = {
        number: [None] * rounds for number in sorted(section.entrants)
    }
    for game in section.games:
        for seat in game.seats:
            lines[seat][int(game.round) - 1] = game
    return lines


def _has_cell(game: GameRecord) -> bool:
    return (
        is_numbered(game.round)
        and 1 <= int(game.round) <= limits.ROUNDS
        and len(game.seats) == (1 if game.status is Status.BYE else 2)
        and not game.abandoned
    )

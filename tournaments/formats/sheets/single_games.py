"""The section of an event that is one row. A game site's history has hundreds of thousands."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

from tournaments.formats.entrants import given
from tournaments.formats.records import Entrant, GameRecord, SectionRecord
from tournaments.formats.sheets.game_rows import GameRow
from tournaments.formats.sheets.headings import SEATS
from tournaments.formats.sheets.people import SheetPlayer

_FIRST_SEATS = [SEATS[:count] for count in range(len(SEATS) + 1)]


def stands_alone(row: GameRow) -> bool:
    """Whether a row's people differ in name and in id, so that it takes no roster to seat them."""
    marks = [mark for person in row.people for mark in (person.key, person.id) if mark]
    return len(set(marks)) == len(marks)


class SingleGames:
    """Makes the sections. All of a person's games share one entrant, with their first line."""

    def __init__(self, rows: Iterable[GameRow]) -> None:
        self._entrants: dict[tuple[str, SheetPlayer], Entrant] = {}
        self._commonest: dict[tuple[str, str, str], str] = {}
        for person, _count in Counter(chain.from_iterable(r.people for r in rows)).most_common():
            self._commonest.setdefault((person.key, person.id, person.club), person.name)

    def section(self, row: GameRow) -> SectionRecord:
        line, occasion, round, people, scores, result, status, gave_up, _game_id = row
        entrants = {}
        for seat, person in enumerate(people, 1):
            key = occasion.source, person
            if not (entrant := self._entrants.get(key)):
                entrant = self._entrants[key] = self._entrant(person, line)
            entrants[seat] = entrant
        game = GameRecord(round, _FIRST_SEATS[len(people)], scores, result, status, gave_up, line)
        return SectionRecord(
            occasion.section, occasion.section_date, entrants, [game], occasion.source
        )

    def _entrant(self, person: SheetPlayer, line: int) -> Entrant:
        name = self._commonest[person.key, person.id, person.club]
        details = given(club=person.club)
        return Entrant(name, person.id, details=details, line=line, start=person.start)

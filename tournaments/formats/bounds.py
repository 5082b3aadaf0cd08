"""What no format may exceed: the same limits, whichever reader a record came from."""

from collections.abc import Iterable, Iterator

from federation.names.folding import ID_PATTERN, LONGEST_NAME
from tournaments.formats import limits
from tournaments.formats.problems import Problem, Unreadable
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.reading import Source
from tournaments.formats.records import Entrant, Event, ListedPlayer, SectionRecord


class BrokenFile(Exception):
    """Nothing more can be read from this file."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem


def check_size(source: Source) -> None:
    if len(source.content) > limits.FILE_BYTES:
        message = _("The file is larger than %(limit)s MB.")
        raise BrokenFile(Problem(message, {"limit": limits.FILE_BYTES // 2**20}, source.name))


def too_many_rows(source: str, limit: int) -> Problem:
    return Problem(_("There are more than %(limit)s rows."), {"limit": limit}, source)


def check_limits(
    event: Event, source: str, checked: set[object] | None = None
) -> Iterator[Problem]:
    """`checked` remembers the people who have been looked at, since a history has each often."""
    checked = set() if checked is None else checked
    for fault in _event_faults(event):
        first = event.sections[0] if event.sections else SectionRecord()
        yield fault.at(first.source or source, _first_line(first))
    for section in event.sections:
        for fault, line in _section_faults(section, checked):
            yield fault.at(section.source or source, line)


def check_listed(player: ListedPlayer, source: str) -> Iterator[Problem]:
    for fault in (*_person_faults(player.person), *too_long(player.aliases, LONGEST_NAME)):
        yield fault.at(source, player.person.line)


def _event_faults(event: Event) -> Iterator[Unreadable]:
    yield from too_long([event.name], LONGEST_NAME)
    yield from too_long([event.game_id], limits.GAME_ID)
    if event.start_date and event.start_date > event.date:
        yield Unreadable(
            _("The start date %(start)s is after the last day, %(last)s."),
            start=str(event.start_date),
            last=str(event.date),
        )
    if len(event.sections) > limits.SECTIONS:
        yield Unreadable(
            _("This tournament has more than %(limit)s sections."), limit=limits.SECTIONS
        )


def _section_faults(
    section: SectionRecord, checked: set[object]
) -> Iterator[tuple[Unreadable, int]]:
    start = _first_line(section)
    for fault in too_long([section.name], LONGEST_NAME):
        yield fault, start
    if len(section.entrants) > limits.ENTRANTS:
        message = _("This section has more than %(limit)s players.")
        yield Unreadable(message, limit=limits.ENTRANTS), start
    if len({game.round for game in section.games}) > limits.ROUNDS:
        yield (
            Unreadable(_("This section has more than %(limit)s rounds."), limit=limits.ROUNDS),
            start,
        )
    for entrant in section.entrants.values():
        if (person := (entrant.name, entrant.id, *entrant.details.items())) not in checked:
            checked.add(person)
            yield from ((fault, entrant.line) for fault in _person_faults(entrant))
    for game in section.games:
        if len(game.round) > limits.ROUND_NAME:
            yield next(too_long([game.round], limits.ROUND_NAME)), game.line
        for score in game.scores:
            if abs(score) > limits.SCORE:
                message = _("The score %(text)s is past the limit of %(limit)s.")
                yield Unreadable(message, text=score, limit=limits.SCORE), game.line


def _person_faults(person: Entrant) -> Iterator[Unreadable]:
    yield from too_long([person.name, person.details.get("club", "")], LONGEST_NAME)
    yield from too_long([person.details.get("country", "")], limits.COUNTRY)
    if person.id and not ID_PATTERN.fullmatch(person.id):
        yield Unreadable(
            _("“%(text)s” cannot be an id. Use up to 40 letters, digits, dots and hyphens."),
            text=person.id,
        )


def too_long(texts: Iterable[str], limit: int) -> Iterator[Unreadable]:
    for text in texts:
        if len(text) > limit:
            message = _("“%(text)s…” is longer than %(limit)s characters.")
            yield Unreadable(message, text=text[:30], limit=limit)


def _first_line(section: SectionRecord) -> int:
    return section.games[0].line if section.games else 0

"""Between a revision's rows and its plain `Event`, in bulk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db.models import QuerySet

from federation.database import chunks, insert_rows
from federation.models import Player
from tournaments.formats import records
from tournaments.formats.records import POINT, Entrant, Event, Kind, Result, Status
from tournaments.models import Entry, Game, Revision, Section

_SEATS = ("entry1_id", "entry2_id", "entry3_id", "entry4_id")
_SCORES = ("score1", "score2", "score3", "score4")
_COLUMNS = ("section_id", "round", "status", "result", "abandoned", *_SEATS, *_SCORES)
_COUNTS = ("won", "drawn", "lost")
_STATUSES = {status.value: status for status in Status}
_RESULTS = {result.value: result for result in Result}


def load_event(revision: Revision) -> Event:
    return load_events([revision])[revision.pk]


def load_events(revisions: Iterable[Revision]) -> dict[int, Event]:
    """Each revision's event, by the revision's id. Every entrant has their player's public id."""
    events = {
        each.pk: Event(each.name, each.date, each.time, each.start_date, Kind(each.kind))
        for each in revisions
    }
    for ids in chunks(events):
        rows = list(Section.objects.filter(revision__in=ids))
        for row, section in zip(rows, load_sections(rows), strict=True):
            events[row.revision_id].sections.append(section)
    return events


def load_sections(rows: Sequence[Section]) -> list[records.Section]:
    sections = {row.pk: records.Section(row.name, row.date) for row in rows}
    for ids in chunks(sections):
        numbers = {}
        entries = Entry.objects.filter(section__in=ids).values_list(
            *("pk", "section", "number", "player__name", "player__public_id", "player__country"),
            *("claimed_rating", "junior", "entered_as__public_id"),
        )
        for pk, section, number, name, id, country, rating, junior, entered_as in entries:
            numbers[pk] = number
            sections[section].entrants[number] = Entrant(
                name, id, country=country, rating=rating, junior=junior, entered_as=entered_as or ""
            )
        for section, game in load_games(ids, numbers):
            sections[section].games.append(game)
    return list(sections.values())


def load_games(
    section_ids: Sequence[int], seat_of: Mapping[int, int]
) -> Iterator[tuple[int, records.Game]]:
    """Games in rating order, each with its section. `seat_of` says what stands for an entry."""
    return read_games(Game.objects.filter(section__in=section_ids), _SEATS, seat_of.__getitem__)


def read_games(
    games: QuerySet[Game], seat_columns: Sequence[str], seat_of: Callable[[int], int] = int
) -> Iterator[tuple[int, records.Game]]:
    columns = (*_COLUMNS[:5], *seat_columns, *_SCORES)
    row: Any
    for row in games.order_by("section_id", "position").values_list(*columns).iterator(10_000):
        seats = tuple([seat_of(entry) for entry in row[5:9] if entry is not None])
        scores = () if row[9] is None else row[9 : 9 + len(seats)]
        abandoned = tuple(map(int, row[4])) if row[4] else ()
        result, status = _RESULTS.get(row[3]), _STATUSES[row[2]]
        yield row[0], records.Game(row[1], seats, scores, result, status, abandoned)


def store_event(revision: Revision, event: Event) -> None:
    """Save a new revision with the event's contents. Its entrants are stored players."""
    revision.name, revision.kind = event.name, event.kind
    revision.date, revision.time, revision.start_date = event.date, event.time, event.start_date
    revision.save()
    for position, section in enumerate(event.sections, 1):
        row = revision.sections.create(position=position, name=section.name, date=section.date)
        _store_contents(row, section)


def replace_contents(row: Section, section: records.Section) -> None:
    """Make a stored section hold exactly these entrants and games."""
    row.games.all().delete()
    row.entries.all().delete()
    _store_contents(row, section)


def _store_contents(row: Section, section: records.Section) -> None:
    ids = {id for each in section.entrants.values() for id in (each.id, each.entered_as)}
    players = dict(Player.objects.filter(public_id__in=ids).values_list("public_id", "pk"))
    outcomes = Counter(
        (seat, "won" if points == POINT else "drawn" if points else "lost")
        for game in section.games
        if game.status is Status.PLAYED
        for seat, points in zip(game.seats, game.points, strict=True)
    )
    insert_rows(
        Entry,
        (
            "section_id",
            "number",
            "player_id",
            "entered_as_id",
            "junior",
            "claimed_rating",
            *_COUNTS,
        ),
        (
            (
                *(row.pk, number, players[each.id], players.get(each.entered_as)),
                *(each.junior, each.rating, *(outcomes[number, kind] for kind in _COUNTS)),
            )
            for number, each in section.entrants.items()
        ),
    )
    entries = dict(row.entries.values_list("number", "pk"))
    empty = (None,) * 4
    insert_rows(
        Game,
        ("position", *_COLUMNS),
        (
            (
                position,
                row.pk,
                game.round,
                game.status.value,
                game.result.value if game.result else "",
                "".join(map(str, game.abandoned)),
                *(*[entries[seat] for seat in game.seats], *empty)[:4],
                *(*game.scores, *empty)[:4],
            )
            for position, game in enumerate(records.in_round_order(section.games))
        ),
    )

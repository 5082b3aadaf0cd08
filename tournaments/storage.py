"""Between a revision's rows and its plain `Event`, in bulk."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from federation.bulk_writes import insert_rows, reserve_ids
from federation.database import chunks, snapshot, writing
from federation.models import Player
from federation.refusals import Refused
from tournaments.formats.records import (
    NO_BONUS,
    USUAL_SCORING,
    Entrant,
    Event,
    GameRecord,
    Kind,
    Result,
    Scoring,
    SectionRecord,
    StartingRating,
    Status,
    Tally,
    in_round_order,
    rated_games,
    tally,
)
from tournaments.models import Entry, Game, PackedGames, Revision, Section
from tournaments.packing import pack

SEATS = ("entry1", "entry2", "entry3", "entry4")
SEATED_PLAYERS = tuple(f"{seat}__player" for seat in SEATS)

_SCORES = ("score1", "score2", "score3", "score4")
_SECTION_COLUMNS = (
    *("id", "revision_id", "position", "name", "date", "unrated"),
    *("scoring", "has_outdated_ranks", "city", "country"),
)
_GAME_COLUMNS = ("section_id", "round", "status", "result", "abandoned")
_START_COLUMNS = ("start_rating", "struck_rating", "start_games", "start_source")
_ENTRY_COLUMNS = (
    *("id", "section_id", "number", "player_id", "entered_as_id", "junior", "claimed_rating"),
    *("rank", "bonus"),
    *_START_COLUMNS,
    *Tally._fields,
)
_STATUSES = {status.value: status for status in Status}
_RESULTS = {result.value: result for result in Result}


def load_event(revision: Revision) -> Event:
    return load_events([revision])[revision.pk]


def load_events(revisions: Iterable[Revision]) -> dict[int, Event]:
    """Each revision's event, by the revision's id. Every entrant has their player's public id."""
    events = {}
    for each in revisions:
        events[each.pk] = Event(each.name, each.date, each.time, each.start_date, Kind(each.kind))
        events[each.pk].tie_breaks = tuple(each.tie_breaks)
    for ids in chunks(events):
        game_id = F("revision__tournament__game_id")
        rows = list(Section.objects.filter(revision__in=ids).annotate(game_id=game_id))
        for row, section in zip(rows, load_sections(rows), strict=True):
            events[row.revision_id].sections.append(section)
            events[row.revision_id].game_id = row.game_id
    return events


@snapshot()
def load_sections(rows: Sequence[Section]) -> list[SectionRecord]:
    """The sections' entrants and games, read at one moment since a save replaces both."""
    sections = {row.pk: _without_contents(row) for row in rows}
    for ids in chunks(sections):
        numbers = {}
        entries = Entry.objects.filter(section__in=ids).values_list(
            *("pk", "section", "number", "player__name", "player__public_id", "player__country"),
            *(
                "claimed_rating",
                "junior",
                "entered_as__public_id",
                "rank",
                "bonus",
                *_START_COLUMNS,
            ),
        )
        for pk, section, number, name, id, country, rating, junior, was, rank, *rest in entries:
            numbers[pk] = number
            bonus, start, struck, *about = rest
            sections[section].entrants[number] = Entrant(
                name,
                id,
                details={"country": country} if country else {},
                rating=rating,
                junior=junior,
                entered_as=was or "",
                start=StartingRating(start, *about) if start else None,
                struck=StartingRating(struck, *about) if struck else None,
                rank=rank,
                bonus=bonus or NO_BONUS,
            )
        games = Game.objects.filter(section__in=ids)
        for section, game in read_games(games, SEATS, numbers.__getitem__):
            sections[section].games.append(game)
    return list(sections.values())


def _without_contents(row: Section) -> SectionRecord:
    scoring = Scoring(*map(Decimal, row.scoring.split())) if row.scoring else USUAL_SCORING
    return SectionRecord(
        row.name,
        row.date,
        scoring=scoring,
        city=row.city,
        country=row.country,
        has_outdated_ranks=row.has_outdated_ranks,
    )


def read_games(
    games: QuerySet[Game],
    seat_columns: Sequence[str] = SEATED_PLAYERS,
    seat_of: Callable[[int], int] = int,
) -> Iterator[tuple[int, GameRecord]]:
    """Games as records, in rating order, each with its section's id.

    By default the seats are players' ids.
    """
    columns = (*_GAME_COLUMNS, *seat_columns, *_SCORES)
    row: Any
    for row in games.order_by("section_id", "position").values_list(*columns).iterator(10_000):
        seats = tuple([seat_of(entry) for entry in row[5:9] if entry is not None])
        scores = () if row[9] is None else row[9 : 9 + len(seats)]
        abandoned = tuple(map(int, row[4])) if row[4] else ()
        result, status = _RESULTS.get(row[3]), _STATUSES[row[2]]
        yield row[0], GameRecord(row[1], seats, scores, result, status, abandoned)


@writing()
def store_events(events: Sequence[tuple[Revision, Event]]) -> None:
    """Save new revisions, each with its event's contents. The entrants are stored players."""
    for revision, event in events:
        revision.name, revision.kind = event.name, event.kind
        revision.date, revision.time, revision.start_date = event.date, event.time, event.start_date
        revision.tie_breaks = list(event.tie_breaks)
    Revision.objects.bulk_create(revision for revision, _event in events)
    contents = [(revision.pk, event) for revision, event in events]
    sections = [section for _revision, event in events for section in event.sections]
    store_sections(contents, _player_rows(sections))


def store_sections(events: Sequence[tuple[int, Event]], players: Mapping[str, int]) -> None:
    """Give new revisions, by id, their events' contents. `players` has each public id's row."""
    ids = iter(reserve_ids(Section, sum([len(event.sections) for _pk, event in events])))
    rows, sections = [], {}
    for revision, event in events:
        for position, each in enumerate(event.sections, 1):
            sections[pk := next(ids)] = each
            unrated = event.kind is Kind.TOURNAMENT and each.is_unrated
            scoring = "" if each.scoring == USUAL_SCORING else " ".join(map(str, each.scoring))
            day = each.date and str(each.date)
            about = scoring, each.has_outdated_ranks, each.city, each.country
            rows.append((pk, revision, position, each.name, day, unrated, *about))
    insert_rows(Section, _SECTION_COLUMNS, rows)
    _store_contents(sections, players)


@writing()
def replace_contents(row: Section, section: SectionRecord) -> None:
    """Make a section that is not approved hold exactly these entrants and games."""
    if row.is_approved():
        raise Refused(_("This was submitted or approved meanwhile, so nothing was saved."))
    PackedGames.objects.filter(section=row).delete()
    QuerySet(Game).filter(section=row).delete()  # The model's own queryset refuses.
    row.entries.all().delete()
    row.has_outdated_ranks = section.has_outdated_ranks
    row.save(update_fields=["has_outdated_ranks"])
    _store_contents({row.pk: section}, _player_rows([section]))


def wrong_copies(rows: Sequence[Section]) -> list[Section]:
    """The sections whose packed games, or whose entries' game counts, differ from their games."""
    wrong = []
    for some in chunks(rows, 200):
        packs = dict(PackedGames.objects.filter(section__in=some).values_list("pk", "content"))
        tallies: dict[int, dict[int, Tally]] = defaultdict(dict)
        entries = Entry.objects.filter(section__in=some).order_by()
        for pk, number, *counts in entries.values_list("section", "number", *Tally._fields):
            tallies[pk][number] = Tally(*counts)
        for row, section in zip(some, load_sections(some), strict=True):
            has_wrong_pack = row.pk in packs and bytes(packs[row.pk]) != pack(section.games)
            if has_wrong_pack or tallies[row.pk] != _tallies(section):
                wrong.append(row)
    return wrong


@writing()
def rewrite_copies(row: Section) -> None:
    """Make a section's packed games, and its entries' game counts, again from its games."""
    [section] = load_sections([row])
    PackedGames.objects.filter(section=row).delete()
    if content := pack(section.games):
        PackedGames.objects.create(section=row, content=content)
    for number, counts in _tallies(section).items():
        row.entries.filter(number=number).update(**counts._asdict())


def _player_rows(sections: Iterable[SectionRecord]) -> dict[str, int]:
    entrants = (each for section in sections for each in section.entrants.values())
    named = chunks({id for each in entrants for id in (each.id, each.entered_as)})
    pks = Player.objects.order_by().values_list("public_id", "pk")
    return {id: pk for ids in named for id, pk in pks.filter(public_id__in=ids)}


def _store_contents(sections: Mapping[int, SectionRecord], players: Mapping[str, int]) -> None:
    ids = iter(reserve_ids(Entry, sum([len(each.entrants) for each in sections.values()])))
    entries = {pk: dict(zip(each.entrants, ids, strict=False)) for pk, each in sections.items()}
    insert_rows(
        Entry,
        _ENTRY_COLUMNS,
        (row for pk in sections for row in _entry_rows(pk, sections[pk], entries[pk], players)),
    )
    games = {pk: in_round_order(section.games) for pk, section in sections.items()}
    insert_rows(
        Game,
        ("position", *_GAME_COLUMNS, *(f"{seat}_id" for seat in SEATS), *_SCORES),
        (row for pk in sections for row in _game_rows(pk, games[pk], entries[pk])),
    )
    packed = ((pk, content) for pk in sections if (content := pack(games[pk])))
    insert_rows(PackedGames, ("section_id", "content"), packed)


def _entry_rows(
    section_id: int, section: SectionRecord, entries: Mapping[int, int], players: Mapping[str, int]
) -> Iterator[tuple[object, ...]]:
    tallies = _tallies(section)
    for number, each in section.entrants.items():
        who = players[each.id], players.get(each.entered_as), each.junior, each.rating, each.rank
        figures = each.bonus or None, *_start_cells(each), *tallies[number]
        yield entries[number], section_id, number, *who, *figures


def _start_cells(entrant: Entrant) -> tuple[object, ...]:
    if entrant.start:
        return entrant.start.rating, None, entrant.start.games, entrant.start.source
    return (None, *entrant.struck) if entrant.struck else (None, None, None, "")


def _tallies(section: SectionRecord) -> dict[int, Tally]:
    """By start number, the rated games that were won, drawn and lost."""
    points: dict[int, list[int]] = {number: [] for number in section.entrants}
    played = rated_games(section.games)
    seats = chain.from_iterable([game.seats for game in played])
    shares = chain.from_iterable([game.points for game in played])
    for seat, share in zip(seats, shares, strict=True):
        points[seat].append(share)
    return {number: tally(own) for number, own in points.items()}


def _game_rows(
    section_id: int, games: list[GameRecord], entries: Mapping[int, int]
) -> Iterator[tuple[object, ...]]:
    empty = (None,) * len(SEATS)
    for position, game in enumerate(games):
        yield (
            position,
            section_id,
            game.round,
            str(game.status),
            str(game.result or ""),
            "".join(map(str, game.abandoned)) if game.abandoned else "",
            *map(entries.__getitem__, game.seats),
            *empty[len(game.seats) :],
            *game.scores,
            *empty[len(game.scores) :],
        )

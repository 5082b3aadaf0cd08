"""Series and their season tables."""

import datetime as dt
from collections.abc import Iterator

from django.http import HttpRequest
from ninja import Query, Router
from ninja.errors import HttpError

from ratings import models
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.schemas import Out, PlayerRef
from ratings.seasons.arithmetic import SeasonLine, Verdict
from ratings.seasons.columns import Column, columns_of
from ratings.seasons.grid import grid_rows
from ratings.seasons.tables import season_table

router = Router(tags=["Series"])


class Series(Out):
    id: int
    name: str
    first_day: dt.date
    last_day: dt.date
    frozen_at: dt.datetime | None
    """Null while the table follows the results."""


class SeriesClass(Out):
    id: int
    name: str
    scale: list[float]
    """The points for each place. Empty where the game points themselves are given."""
    beyond: float
    """The points for each place after those."""
    best: int | None
    """How many of a player's results count. Null if all do."""


class SeriesEvent(Out):
    id: int
    class_id: int
    name: str
    date: dt.date
    tournament_id: int | None
    """Null for placings only, and for a tournament that is not public."""
    state: str
    """counted, awaited, cancelled, withdrawn, gone, undecided (its sections) or no_points."""
    divisions: str | None
    """How several sections count: run_on, each, league or one."""
    section: str | None
    """The one that counts."""


class SeriesDetail(Series):
    tied_places: str
    """What players must share to tie in an event: rank or points."""
    tie_rule: str
    """What orders equal totals: shared, countback, places or latest."""
    qualifying: int | None
    category: str | None
    members: str | None
    """If only members count, when they must be: at each event, or at the end."""
    places: str
    """Whether a place is overall, or among the eligible."""
    classes: list[SeriesClass]
    events: list[SeriesEvent]


class SeriesResult(Out):
    event_id: int
    place: int
    last_place: int
    """The last of the places that are shared."""
    points: float
    counts: bool
    """False if it is dropped."""


class SeriesRow(Out):
    rank: int
    player: PlayerRef
    total: float
    qualifies: Verdict | None
    """tied: level with others across the qualifying line. Null if there is no line."""
    results: list[SeriesResult]


@router.get("/series", response=Page[Series])
def all_series(request: HttpRequest, paging: Query[Paging]) -> Page[Series]:
    """Every series, the latest first."""
    found = models.Series.objects.public()
    return page_of(request, paging, found, lambda page: map(Series.model_validate, page))


@router.get("/series/{id}", response=SeriesDetail)
def series(request: HttpRequest, id: int) -> SeriesDetail:
    """One series, with its rules, classes and events."""
    found = _find(id)
    return SeriesDetail(
        **dict(Series.model_validate(found)),
        tied_places=found.tied_places,
        tie_rule=found.tie_rule,
        qualifying=found.qualifying,
        category=found.category.name if found.category else None,
        members=found.members or None,
        places=found.places,
        classes=[SeriesClass.model_validate(each) for each in found.classes.all()],
        events=[_show_event(each) for each in columns_of(found)],
    )


@router.get("/series/{id}/rows", response=Page[SeriesRow])
def series_rows(request: HttpRequest, id: int, paging: Query[Paging]) -> Page[SeriesRow]:
    """A series' season table, the best first."""
    table = season_table(_find(id))

    def show(lines: list[SeasonLine]) -> Iterator[SeriesRow]:
        for row in grid_rows(table, lines):
            results = [
                SeriesResult(
                    event_id=event,
                    place=first,
                    last_place=last,
                    points=float(points),
                    counts=counts,
                )
                for event, first, last, points, counts in filter(None, row.cells)
            ]
            yield SeriesRow(
                rank=row.line.rank,
                player=PlayerRef(id=row.player.public_id, name=row.player.name),
                total=float(row.line.total),
                qualifies=row.qualifies,
                results=results,
            )

    return page_of(request, paging, table.lines, show)


def _find(id: int) -> models.Series:
    if found := models.Series.objects.public().filter(pk=id).first():
        return found
    raise HttpError(404, "There is no such series.")


def _show_event(column: Column) -> SeriesEvent:
    event = column.event
    return SeriesEvent(
        id=event.pk,
        class_id=event.of_class_id,
        name=column.name,
        date=column.date,
        tournament_id=event.tournament_id if column.has_page else None,
        state=column.state.value,
        divisions=column.divisions.value or None,
        section=event.section if column.divisions == event.Divisions.ONE else None,
    )

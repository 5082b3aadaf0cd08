"""A series' events as the columns of its table: what each is called now, and what it counts."""

import datetime as dt
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from ratings.models import Series, SeriesEvent
from ratings.seasons.finishes import Order, Places, places_in, placings_in
from tournaments.models import Announcement, Revision

State = SeriesEvent.State
Divisions = SeriesEvent.Divisions


@dataclass
class Column:
    event: SeriesEvent
    name: str
    date: dt.date
    state: State
    has_page: bool = False
    """Whether its tournament is public."""
    divisions: Divisions = Divisions.UNDECIDED
    """How its sections count, where it has several."""
    places: Places | None = None
    orders: list[Order] = field(default_factory=list)
    """The lists of places that count."""
    number: int = 0

    @property
    def title(self) -> str:
        """With its section, if only one counts."""
        return f"{self.name}, {self.event.section}" if self.event.section else self.name

    @property
    def needs_officer(self) -> bool:
        return self.state in (State.GONE, State.UNDECIDED, State.NO_POINTS)

    @property
    def is_outside_dates(self) -> bool:
        return not self.event.series.first_day <= self.date <= self.event.series.last_day

    @property
    def remark(self) -> str:
        if self.state != State.COUNTED:
            return str(self.state.label)
        if self.divisions == Divisions.ONE:
            return only_section(self.event.section)
        if self.event.is_placings:
            return _("Placings only")
        return str(self.divisions.label) if self.divisions else ""


def only_section(name: str) -> str:
    return _("Only “%(section)s” counts") % {"section": name}


def columns_of(series: Series) -> list[Column]:
    """The events in the order of their last days, as they are now or as they were frozen."""
    events = list(series.events.select_related("of_class", "tournament__current"))
    tournaments = [each.tournament_id for each in events if each.tournament_id]
    public = Revision.objects.public().filter(tournament__in=tournaments)
    revisions = {each.tournament_id: each for each in public.select_related("tournament__pool")}
    announcements = Announcement.objects.in_bulk(tournaments)
    columns = []
    for event in events:
        pk = event.tournament_id or 0
        columns.append(_column(event, revisions.get(pk), announcements.get(pk)))
    if series.frozen_at:
        columns = list(map(_as_frozen, columns))
    else:
        rated = [each for each in revisions.values() if each.state == Revision.State.APPROVED]
        _count(columns, places_in(rated, series.tied_places))
    columns.sort(key=lambda each: (each.date, each.event.pk))
    for number, column in enumerate(columns, 1):
        column.number = number
    return columns


def _column(
    event: SeriesEvent, revision: Revision | None, announced: Announcement | None
) -> Column:
    """A column that counts nothing yet. It says nothing of a draft."""
    tournament = event.tournament
    if tournament and tournament.current and tournament.withdrawn:
        return Column(
            event, tournament.current.name, tournament.current.date, State.WITHDRAWN, True
        )
    if revision:
        return Column(event, revision.name, revision.date, State.AWAITED, True)
    if announced:
        state = State.CANCELLED if announced.cancelled else State.AWAITED
        return Column(event, announced.name, announced.last_day, state, True)
    state = State.AWAITED if tournament or event.is_placings else State.GONE
    return Column(event, event.name, event.date, state)


def _as_frozen(column: Column) -> Column:
    event = column.event
    state, divisions = State(event.frozen_state), Divisions(event.frozen_divisions)
    return Column(event, event.name, event.date, state, column.has_page, divisions)


def _count(columns: list[Column], places: dict[int, Places]) -> None:
    placings = placings_in(each.event for each in columns)
    divided = {each.event.tournament_id for each in columns if each.event.section}
    for column in columns:
        event = column.event
        column.places = places.get(event.tournament_id or 0)
        if order := placings.get(event.pk):
            if event.of_class.scale or order[0].game_points is not None:
                column.state, column.orders = State.COUNTED, [order]
            else:
                column.state = State.NO_POINTS
        elif column.places and event.tournament_id in divided and not event.section:
            column.state = State.UNDECIDED  # Joining results to an announcement can leave both.
        elif column.places:
            if counted := column.places.counted(event.divisions, event.section):
                column.state, (column.divisions, column.orders) = State.COUNTED, counted
                if column.divisions == Divisions.ONE:
                    column.date = column.places.days.get(event.section, column.date)
            else:
                column.state = State.UNDECIDED

"""The places that a series' events have given, from their standings or their placings."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from ratings.models import Placing, SeriesEvent
from ratings.seasons.arithmetic import Finish, placed, run_on
from tournaments.models import Entry, Revision
from tournaments.standings import Standings, league_table, section_table
from tournaments.storage import load_event

KEPT_STANDINGS = 800
"""More than a player's page can need, or each visit would push out what the next begins with."""

Divisions = SeriesEvent.Divisions
Order = Sequence[Finish]
"""One list of places, best first."""


class Places(NamedTuple):
    """All the lists of places that a tournament has."""

    sections: list[tuple[str, Order]]
    league: Order | None
    days: dict[str, dt.date]
    """Of the sections that have their own."""

    def counted(self, divisions: str, section: str) -> tuple[Divisions, list[Order]] | None:
        """The choice that applies and the lists that it counts, unless one has yet to be made."""
        orders = [order for _name, order in self.sections]
        if divisions == Divisions.ONE:
            named = [order for name, order in self.sections if name == section]
            return (Divisions.ONE, named) if named else None
        if len(orders) < 2:
            return Divisions.UNDECIDED, orders
        if self.league is not None:
            return (Divisions.LEAGUE, [self.league]) if divisions == Divisions.LEAGUE else None
        if divisions == Divisions.RUN_ON:
            return Divisions.RUN_ON, [run_on(orders)]
        return (Divisions.EACH, orders) if divisions == Divisions.EACH else None


def places_in(revisions: Sequence[Revision], tied_places: str) -> dict[int, Places]:
    """By tournament, the places in these approved revisions."""
    entries = Entry.objects.filter(section__revision__in=revisions).order_by()
    entered = defaultdict(list)
    for row in entries.values_list("section__revision", "pk", "player", "section__name"):
        entered[row[0]].append(row)
    places = {}
    for each in revisions:
        tie_breaks = tuple(each.tournament.pool.tie_breaks)
        version = each.approved_at, tie_breaks, hash(frozenset(entered[each.pk]))
        places[each.tournament_id] = _places(each, tied_places, version)
    return places


def placings_in(events: Iterable[SeriesEvent]) -> dict[int, list[Finish]]:
    """By event, the placings that were entered."""
    orders = defaultdict(list)
    rows = Placing.objects.filter(event__in=[each for each in events if each.is_placings])
    for event, player, first, last, points in rows.values_list(
        "event", "player", "first", "last", "game_points"
    ):
        game_points = None if points is None else Fraction(points)
        orders[event].append(Finish(player, first, last, game_points))
    return orders


@lru_cache(maxsize=KEPT_STANDINGS)
def _places(revision: Revision, tied_places: str, version: Hashable) -> Places:
    """Standings are slow, so they are kept. `version` is all that can change after approval."""
    event, pool = load_event(revision), revision.tournament.pool
    entries = Entry.objects.filter(section__revision=revision)
    players = dict(entries.values_list("player__public_id", "player"))

    def order_of(table: Standings) -> Order:
        levels = []
        for _level, rows in groupby(table.rows, attrgetter(tied_places)):
            levels.append([(players[row.entrant.id], row.points) for row in rows])
        return placed(levels)

    played = [each for each in event.sections if each.games]
    sections = [(each.name, order_of(section_table(each, event, pool))) for each in played]
    league = league_table(event, pool)
    days = {each.name: each.date for each in played if each.date}
    return Places(sections, order_of(league) if league else None, days)

"""What leaves Ratingdesk as rows: players, results and ratings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from federation.database import chunks
from federation.models import Player, Pool
from ratings.models import HistoryRow, pool_decimals, ranked
from tournaments.formats.records import Entrant, Event, Kind, ListedPlayer
from tournaments.schedule import rated_sections
from tournaments.storage import load_sections


def listed_players(pool: Pool | None) -> Iterator[ListedPlayer]:
    """Every player, with a row for each of their set ratings in the pool."""
    ratings = defaultdict(list)
    counts = {}
    if pool:
        for each in pool.set_ratings.all():
            ratings[each.player_id].append(each)
        # Written out even where none was set, so that the list can be imported before its games.
        rows = HistoryRow.objects.filter(pool=pool, section=None)
        counts = {row[:2]: row[2] for row in rows.values_list("player", "day", "games")}
    players = Player.objects.select_related("club").prefetch_related("aliases", "outside_ids")
    for player in players.order_by("pk").iterator(900):
        person = Entrant(
            player.name,
            player.public_id,
            "|".join(each.value for each in player.outside_ids.all()),
            player.club.name if player.club else "",
            player.country,
            player.birth_year,
        )
        listed = ListedPlayer(person, tuple(alias.name for alias in player.aliases.all()))
        if not ratings[player.pk]:
            yield listed
        for each in ratings[player.pk]:
            games = counts.get((player.pk, each.day), each.games)
            rating = each.rating.normalize()
            yield replace(listed, rating=rating, games=games, as_of=each.day, reason=each.reason)


def rated_events(pool: Pool) -> Iterator[Event]:
    """An event for each section, in rating order."""
    for rows in chunks((section for _slot, section in rated_sections(pool)), 200):
        for row, section in zip(rows, load_sections(rows), strict=True):
            of = row.revision
            yield Event(of.name, of.date, of.time, of.start_date, Kind(of.kind), [section])


def rating_rows(pool: Pool) -> Iterator[list[object]]:
    decimals = pool_decimals(pool)
    yield ["rank", "id", "player", "rating", "games"]
    for each in ranked(pool):
        rating = _stored(each.rating, decimals)
        yield [each.rank, each.player.public_id, each.player.name, rating, each.games]


def history_rows(pool: Pool) -> Iterator[list[object]]:
    """A row per player and section, in rating order. `games` is the count afterwards."""
    decimals = pool_decimals(pool)
    yield ["tournament", "section", "date", "id", "player", "before", "after", "games"]
    rows = HistoryRow.objects.filter(pool=pool).exclude(section=None)
    for name, section, own_day, last_day, *player, before, after, games in rows.order_by(
        "day", "order", "player__key", "player__public_id"
    ).values_list(
        *("section__revision__name", "section__name", "section__date", "section__revision__date"),
        *("player__public_id", "player__name", "before", "after", "games"),
    ):
        figures = [_stored(before, decimals), _stored(after, decimals), games]
        yield [name, section, own_day or last_day, *player, *figures]


def _stored(rating: float, decimals: int) -> Decimal:
    return Decimal(f"{rating:.{decimals}f}")

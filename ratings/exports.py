"""What leaves Ratingdesk as rows: players, results and ratings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from federation.database import chunks
from federation.models import Player, Pool
from ratings.engine.listing import rank
from ratings.models import HistoryRow, OfficialList, pool_decimals
from tournaments.formats.records import Entrant, Event, Kind, ListedPlayer
from tournaments.schedule import rated_sections
from tournaments.storage import load_sections

STORED_DECIMALS = 4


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
    players = (
        Player.objects.current().select_related("club").prefetch_related("aliases", "outside_ids")
    )
    for player in players.order_by("pk").iterator(900):
        person = Entrant(
            player.name,
            player.public_id,
            "|".join(each.value for each in player.outside_ids.all()),
            player.club.name if player.club else "",
            player.country,
            player.birth_year,
        )
        aliases = tuple(alias.name for alias in player.aliases.all())
        listed = ListedPlayer(person, aliases, unlisted=player.unlisted or None)
        if not ratings[player.pk]:
            yield listed
        for each in ratings[player.pk]:
            games = counts.get((player.pk, each.day), each.games)
            yield replace(
                listed,
                rating=each.rating.normalize(),
                games=games,
                as_of=each.day,
                reason=each.reason,
                deviation=Decimal(str(each.deviation)) if each.deviation else None,
            )


def rated_events(pool: Pool) -> Iterator[Event]:
    """An event for each section, in rating order."""
    for rows in chunks((section for _slot, section in rated_sections(pool)), 200):
        for row, section in zip(rows, load_sections(rows), strict=True):
            of = row.revision
            yield Event(of.name, of.date, of.time, of.start_date, Kind(of.kind), [section])


def rating_rows(pool: Pool) -> Iterator[list[object]]:
    """Every rated player, listed or not."""
    ratings = list(pool.live_ratings.select_related("player").order_by("player__key", "player"))
    ranked = rank((index, each.rating, each.games) for index, each in enumerate(ratings))
    players = (ratings[each.player].player for each in ranked)
    rows = (
        (r.rank, p.public_id, p.name, r.rating, r.games)
        for r, p in zip(ranked, players, strict=True)
    )
    yield from _list_rows(pool, rows)


def official_rows(official: OfficialList) -> Iterator[list[object]]:
    rows = official.rows.values_list("rank", "player__public_id", "name", "rating", "games")
    yield from _list_rows(official.pool, rows)


def _list_rows(pool: Pool, rows: Iterable[Sequence[Any]]) -> Iterator[list[object]]:
    decimals = pool_decimals(pool, most=STORED_DECIMALS)
    yield ["rank", "id", "player", "rating", "games"]
    yield from ([*row[:3], _stored(row[3], decimals), row[4]] for row in rows)


def history_rows(pool: Pool) -> Iterator[list[object]]:
    """A row per player and step, in rating order. `games` is the count afterwards."""
    decimals = pool_decimals(pool, most=STORED_DECIMALS)
    yield ["tournament", "section", "date", "id", "player", "before", "after", "games"]
    rows = HistoryRow.objects.filter(pool=pool).exclude(section=None)
    for *occasion, before, after, games in rows.order_by(
        "day", "order", "player__key", "player__public_id"
    ).values_list(
        *("section__revision__name", "section__name", "played"),
        *("player__public_id", "player__name", "before", "after", "games"),
    ):
        yield [*occasion, _stored(before, decimals), _stored(after, decimals), games]


def _stored(rating: float | None, decimals: int) -> Decimal | None:
    """An imported list can have more decimals than its pool."""
    if rating is None:
        return None
    rounded = Decimal(f"{rating:.{decimals}f}")
    return rounded if float(rounded) == rating else Decimal(str(rating))

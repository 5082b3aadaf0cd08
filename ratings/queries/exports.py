"""A pool's results, ratings and history as rows to export."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from django.db.models import Value
from django.utils.text import slugify

from federation.database import chunks
from federation.models import Pool
from ratings.engine.listing import rank
from ratings.engine.protocol import Period
from ratings.engine.systems import make_system
from ratings.models import HistoryRow, OfficialList, pool_decimals, traits_of
from ratings.queries.results import changes_in
from tournaments.exports import with_table_ranks
from tournaments.formats.records import Event, Kind
from tournaments.models import Revision
from tournaments.schedule import rated_sections
from tournaments.storage import load_sections

STORED_DECIMALS = 4


def rated_events(pool: Pool) -> Iterator[Event]:
    """An event for each section, in rating order."""
    for rows in chunks((section for _slot, section in rated_sections(pool)), 200):
        for row, section in zip(rows, load_sections(rows), strict=True):
            of = row.revision
            id = of.tournament.game_id
            yield Event(of.name, of.date, of.time, of.start_date, Kind(of.kind), [section], id)


def for_programs(revision: Revision, event: Event) -> Event:
    """A rated event with its ranks and, where its file gave none, the ratings from before it."""
    pool, rows = revision.tournament.pool, list(revision.sections.all())
    event, changes = with_table_ranks(event, pool), changes_in(pool, rows)
    for row, section in zip(rows, event.sections, strict=True):
        for number, each in section.entrants.items():
            rated = changes[row].get(each.id)
            if not each.rating and rated and rated.before and rated.before > 0:
                section.entrants[number] = replace(each, rating=int(rated.before + 0.5))
    return event


def file_name(revision: Revision) -> str:
    return slugify(f"{revision} {revision.date}", allow_unicode=True)


def rating_rows(pool: Pool) -> Iterator[list[object]]:
    """A row for every rated player, listed or not, under a row of headings."""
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
    """A row per player and step, in rating order. `games` is the count afterwards.

    Further columns name a step that is a month, and give the deviation of a system that has one.
    """
    decimals, traits = pool_decimals(pool, most=STORED_DECIMALS), traits_of(pool)
    is_monthly, system = traits.period is Period.MONTH, make_system(pool.system, {})
    headings: list[object] = ["tournament", "section", "date", "id", "player"]
    further = ["month"] * is_monthly + ["deviation"] * traits.has_deviation
    yield [*headings, "before", "after", "games", *further]
    rows = HistoryRow.objects.filter(pool=pool).exclude(section=None)
    for *occasion, before, after, games, day, state in rows.order_by(
        "day", "order", "player__key", "player__public_id"
    ).values_list(
        *("section__revision__name", "section__name", "played"),
        *("player__public_id", "player__name", "before", "after", "games", "day"),
        "state" if traits.has_deviation else Value(""),
    ):
        row = [*occasion, _stored(before, decimals), _stored(after, decimals), games]
        if is_monthly:
            row.append(day.isoformat()[:7])
        if state:
            row.append(Decimal(f"{system.deviation(system.state_type(*state)):.2f}"))
        yield row


def _stored(rating: float | None, decimals: int) -> Decimal | None:
    """A rating with the pool's decimals, or with more where an imported list gave more."""
    if rating is None:
        return None
    rounded = Decimal(f"{rating:.{decimals}f}")
    return rounded if float(rounded) == rating else Decimal(str(rating))

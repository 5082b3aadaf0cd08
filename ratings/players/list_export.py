"""Every player as a row of a player list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import zip_longest

from federation.models import DETAILS, Membership, Player, PlayerCategory, Pool
from ratings.models import HistoryRow
from tournaments.formats.records import Entrant, ListedPlayer, Period


def listed_players(pool: Pool | None) -> Iterator[ListedPlayer]:
    """Every player, with a row for each of their set ratings in the pool and their periods."""
    ratings = defaultdict(list)
    counts = {}
    if pool:
        for each in pool.set_ratings.all():
            ratings[each.player_id].append(each)
        # Written out even where none was set, so that the list can be imported before its games.
        rows = HistoryRow.objects.filter(pool=pool, section=None)
        counts = {row[:2]: row[2] for row in rows.values_list("player", "day", "games")}
    periods: dict[int, list[Period | None]] = defaultdict(list)
    for pk, first, last in Membership.objects.in_order().values_list(
        "player", "first_day", "last_day"
    ):
        periods[pk].append(Period(first, last))
    categories = defaultdict(list)
    for pk, name in PlayerCategory.objects.values_list("player", "category__name"):
        categories[pk].append(name)
    players = (
        Player.objects.current().select_related("club").prefetch_related("aliases", "outside_ids")
    )
    for player in players.order_by("pk").iterator(900):
        person = Entrant(
            player.name,
            player.public_id,
            "|".join(each.value for each in player.outside_ids.all()),
            {each.name: player.plain_detail(each.name) for each in DETAILS},
        )
        aliases = tuple(alias.name for alias in player.aliases.all())
        listed = ListedPlayer(person, aliases, unlisted=player.unlisted or None)
        listed = replace(listed, categories=tuple(sorted(categories[player.pk])))
        own_periods = dict.fromkeys(periods[player.pk] or [None])
        for rating, period in zip_longest(ratings[player.pk], own_periods):
            listed = replace(listed, membership=period)
            if not rating:
                yield listed
                continue
            games = counts.get((player.pk, rating.day), rating.games)
            yield replace(
                listed,
                rating=rating.rating.normalize(),
                games=games,
                as_of=rating.day,
                reason=rating.reason,
                deviation=Decimal(str(rating.deviation)) if rating.deviation else None,
            )

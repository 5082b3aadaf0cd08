"""Every player as a row of a player list."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from federation.models import DETAILS, Player, Pool
from ratings.models import HistoryRow
from tournaments.formats.records import Entrant, ListedPlayer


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
            {each.name: player.plain_detail(each.name) for each in DETAILS},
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

"""What merging and moving share: giving entries to another player."""

import datetime as dt
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from django.db.models import F, Min, QuerySet
from django.db.models.functions import Coalesce

from federation.models import Player, Pool
from ratings.engine import history as engine
from ratings.engine.history import RatedSection, Start, added_up
from ratings.models import SetRating
from tournaments.approval.rated_entries import IS_RATED
from tournaments.juniors import aged, is_junior, mark_juniors
from tournaments.models import Entry, Revision, Section

NEW_PLAYER = -1
"""Stands for a player who is not stored yet."""


def first_days(entries: QuerySet[Entry], set_ratings: QuerySet[SetRating]) -> dict[Pool, dt.date]:
    """For each pool, the first day that depends on any of these."""
    sections = Section.objects.filter(pk__in=entries.filter(IS_RATED).values("section"))
    days = [(each.pool, each.day) for each in set_ratings.select_related("pool")]
    return earliest([*days, *first_days_of(sections).items()])


def first_days_of(sections: QuerySet[Section]) -> dict[Pool, dt.date]:
    """For each pool, the first day on which it rates any of these sections."""
    by_pool = sections.order_by().values_list("revision__tournament__pool")
    days = {}
    for pk, first_day, last_day in by_pool.annotate(**_earliest_ends("")):
        pool = Pool.objects.get(pk=pk)
        days[pool] = first_day if pool.order == Pool.Order.FIRST_DAY else last_day
    return days


def first_days_by_player(players: Collection[Player]) -> dict[int, dict[Pool, dt.date]]:
    """By each player's id, the `first_days` of their entries and set ratings."""
    pools = Pool.objects.in_bulk()
    days: dict[int, list[tuple[Pool, dt.date]]] = {each.pk: [] for each in players}
    set_ratings = SetRating.objects.filter(player__in=players)
    for player, pk, day in set_ratings.values_list("player", "pool", "day"):
        days[player].append((pools[pk], day))
    entries = Entry.objects.filter(IS_RATED, player__in=players).order_by()
    by_pool = entries.values_list("player", "section__revision__tournament__pool")
    for player, pk, first_day, last_day in by_pool.annotate(**_earliest_ends("section__")):
        pool = pools[pk]
        days[player].append((pool, first_day if pool.order == Pool.Order.FIRST_DAY else last_day))
    return {player: earliest(own) for player, own in days.items()}


def _earliest_ends(path: str) -> dict[str, Min]:
    """The earliest first day and the earliest last day of the sections at this path."""
    own, start, end = (path + each for each in ("date", "revision__start_date", "revision__date"))
    return {"first": Min(Coalesce(own, start, end)), "last": Min(Coalesce(own, end))}


def earliest(days: Iterable[tuple[Pool, dt.date]]) -> dict[Pool, dt.date]:
    return dict(sorted(days, key=lambda pair: pair[1], reverse=True))


def outdate_drafts(entries: QuerySet[Entry]) -> None:
    revisions = Revision.objects.open().filter(pk__in=entries.values("section__revision"))
    revisions.update(version=F("version") + 1)


def remark_juniors(entries: QuerySet[Entry]) -> None:
    """Mark moved entries as a junior's or not, by their new player's birth year."""
    mark_juniors(aged(entries), afresh=True)


def logged_ids(source: Player, target: Player) -> str:
    return f"{source.public_id} → {target.public_id}"


def with_games_moved(
    history: engine.History, source: Player, target: Player, where: Callable[[RatedSection], bool]
) -> engine.History:
    """The history with one player's games given to another, who may not be stored yet."""
    new = {source.pk: target.pk or NEW_PLAYER}

    def given(section: RatedSection) -> RatedSection:
        if source.pk not in section.players():
            return section
        games = []
        for game in section.games:
            if source.pk in game.players:
                game = game._replace(players=tuple(new.get(each, each) for each in game.players))
            games.append(game)
        juniors = section.juniors - {source.pk}
        if is_junior(target.birth_year, section.last_day):
            juniors |= {new[source.pk]}
        starts = [Start(new.get(player, player), rating, n) for player, rating, n in section.starts]
        unplayed = added_up((new.get(player, player), n) for player, n in section.unplayed)
        return replace(section, games=games, juniors=juniors, starts=starts, unplayed=unplayed)

    return replace(history, sections=[given(s) if where(s) else s for s in history.sections])

"""Each thing that an officer or admin can do to a pool's past, as an alteration to preview."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import replace

from federation.models import Player, Pool
from ratings.engine import history as engine
from ratings.models import SetRating
from ratings.people.merging import first_days
from ratings.previews.projection import Alteration
from tournaments.models import Entry, Tournament
from tournaments.schedule import first_rated_day, stored_slot


def withdrawing(tournament: Tournament) -> Alteration:
    since = first_rated_day(tournament.pool, tournament.current)
    return Alteration(tournament.pool, since, without=[tournament.pk])


def swapping(one: Tournament, other: Tournament) -> Alteration:
    since = first_rated_day(one.pool, one.current, other.current)
    return Alteration(one.pool, since, places={one.pk: other.place or 0, other.pk: one.place or 0})


def setting(rating: SetRating, *, removed: bool = False) -> Alteration:
    # As in `keep_game_counts`, later set ratings keep a game count that came from a removed one.
    rows = rating.player.history.filter(pool=rating.pool, section=None, day__gt=rating.day)
    counts = dict(rows.values_list("day", "games"))

    def edit(history: engine.History) -> engine.History:
        own = engine.SetRating(rating.player_id, rating.day, rating.rating, rating.games)
        others = [each for each in history.set_ratings if each != own]
        if not removed:
            return replace(history, set_ratings=[*others, own])
        kept = [
            replace(each, games=counts.get(each.day))
            if each.player == own.player and each.games is None and own.games is not None
            else each
            for each in others
        ]
        return replace(history, set_ratings=kept)

    return Alteration(rating.pool, rating.day, edit=edit)


def ruling(pool: Pool, since: dt.date, settings: Mapping[str, object] | None) -> Alteration:
    """With these settings from a day on, or without the rules of that day."""

    def edit(history: engine.History) -> engine.History:
        rules = [each for each in history.rules if each.since != since]
        rules += [] if settings is None else [engine.Rules(since, settings)]
        return replace(history, rules=sorted(rules, key=lambda each: each.since))

    return Alteration(pool, since, edit=edit)


def merging(source: Player, target: Player) -> list[Alteration]:
    def edit(history: engine.History) -> engine.History:
        days = {each.day for each in history.set_ratings if each.player == target.pk}
        set_ratings = [
            replace(each, player=target.pk) if each.player == source.pk else each
            for each in history.set_ratings
            if each.player != source.pk or each.day not in days
        ]
        moved = _giving(history, source, target, lambda section: True)
        return replace(moved, set_ratings=set_ratings)

    days = first_days(source.entries.all(), source.set_ratings.all())
    return [Alteration(pool, since, edit=edit) for pool, since in days.items()]


def moving(entry: Entry, target: Player) -> Alteration:
    pool = entry.section.revision.tournament.pool
    return Alteration(
        pool,
        stored_slot(pool, entry.section).day,
        edit=lambda history: _giving(
            history, entry.player, target, lambda s: s.id == entry.section_id
        ),
    )


def _giving(
    history: engine.History, source: Player, target: Player, where: Callable[[engine.Section], bool]
) -> engine.History:
    """The history with one player's games given to another, who may not be stored yet."""
    new = {source.pk: target.pk or -1}

    def given(section: engine.Section) -> engine.Section:
        games = [
            game._replace(players=tuple(new.get(player, player) for player in game.players))
            if source.pk in game.players
            else game
            for game in section.games
        ]
        juniors = frozenset(new.get(player, player) for player in section.juniors)
        return replace(section, games=games, juniors=juniors)

    return replace(history, sections=[given(s) if where(s) else s for s in history.sections])

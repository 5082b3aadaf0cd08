"""Each thing that an officer or admin can do to a pool's past, as an alteration to preview."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from federation.models import Player, Pool
from ratings.engine import history as engine
from ratings.inputs import stored_sections
from ratings.models import HistoryRow, SetRating
from ratings.people.merging import first_days
from ratings.previews.projection import Alteration
from ratings.previews.undo_plan import UndoPlan
from tournaments.juniors import is_junior
from tournaments.models import Entry, Tournament
from tournaments.schedule import first_rated_day, stored_slot

NEW_PLAYER = -1
"""Stands for a player who is not stored yet."""


def withdrawing(tournament: Tournament) -> Alteration:
    since = first_rated_day(tournament.pool, tournament.current)
    return Alteration(tournament.pool, since, without=[tournament.pk])


def swapping(one: Tournament, other: Tournament) -> Alteration:
    since = first_rated_day(one.pool, one.current, other.current)
    return Alteration(one.pool, since, places={one.pk: other.place or 0, other.pk: one.place or 0})


def setting(rating: SetRating) -> Alteration:
    own = engine.SetRating(
        rating.player_id, rating.day, rating.rating, rating.games, rating.deviation
    )
    return Alteration(
        rating.pool,
        rating.day,
        edit=lambda history: replace(history, set_ratings=[*history.set_ratings, own]),
    )


def unsetting(rating: SetRating) -> Alteration:
    return Alteration(
        rating.pool, rating.day, edit=lambda history: _without(history, rating.pool, [rating])
    )


def _without(history: engine.History, pool: Pool, going: Sequence[SetRating]) -> engine.History:
    """As in `keep_game_counts`, later set ratings keep a game count that came from these."""
    gone = {(each.player_id, each.day) for each in going}
    counted = [each for each in going if each.games is not None]
    counted_from = {each.player_id: each.day for each in reversed(counted)}
    rows = HistoryRow.objects.filter(pool=pool, section=None).values_list("player", "day", "games")
    counts = {
        (player, day): games
        for player, day, games in rows
        if day > counted_from.get(player, dt.date.max)
    }
    kept = [
        replace(each, games=counts.get((each.player, each.day))) if each.games is None else each
        for each in history.set_ratings
        if (each.player, each.day) not in gone
    ]
    return replace(history, set_ratings=kept)


def undoing(plan: UndoPlan) -> list[Alteration]:
    remarked: dict[int, set[int]] = defaultdict(set)
    entries = plan.remarked_entries()
    for entry in entries:
        remarked[entry.section_id].add(entry.player_id)
    days = plan.first_days()
    for entry in entries:
        pool = entry.section.revision.tournament.pool
        days[pool] = min(days.get(pool, dt.date.max), stored_slot(pool, entry.section).day)

    def of_pool(pool: Pool, since: dt.date) -> Alteration:
        rated = [each for each in plan.rated if each.revision.tournament.pool == pool]
        back = [
            (stored_slot(pool, section), section)
            for each in rated
            if each.previous and not each.leaves_withdrawn
            for section in each.previous.sections.all()
        ]

        def edit(history: engine.History) -> engine.History:
            sections = [
                replace(each, juniors=each.juniors ^ remarked[each.id]) for each in history.sections
            ]
            going = [each for each in plan.set_ratings if each.pool_id == pool.pk]
            return replace(_without(history, pool, going), sections=sections)

        return Alteration(
            pool,
            since,
            added=list(zip((slot for slot, _row in back), stored_sections(back), strict=True)),
            without={each.revision.tournament_id for each in rated},
            edit=edit,
        )

    return [of_pool(pool, since) for pool, since in days.items()]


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
    new = {source.pk: target.pk or NEW_PLAYER}

    def given(section: engine.Section) -> engine.Section:
        games = [
            game._replace(players=tuple(new.get(player, player) for player in game.players))
            if source.pk in game.players
            else game
            for game in section.games
        ]
        juniors = section.juniors - {source.pk}
        if games != section.games and is_junior(target.birth_year, section.last_day):
            juniors |= {new[source.pk]}
        return replace(section, games=games, juniors=juniors)

    return replace(history, sections=[given(s) if where(s) else s for s in history.sections])

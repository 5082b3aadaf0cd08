"""Small histories for the engine's tests. Players are letters."""

import datetime as dt
from decimal import Decimal

from ratings.engine.history import History, RatedGame, RatedSection, Rules, SetRating
from ratings.engine.replay import explain, replay

DAY = dt.date(2020, 6, 1)


def beats(winner, loser):
    return RatedGame((winner, loser), (12, 0))


def draws(one, other):
    return RatedGame((one, other), (6, 6))


def section(games, day=DAY, id=1, is_match=False):
    return RatedSection(id, day, day, day, games, is_match)


def history(system, players, sections, **settings):
    """`players` maps each to a rating and a game count from before everything else."""
    set_ratings = [
        SetRating(player, dt.date(1990, 1, 1), Decimal(str(rating)), games)
        for player, (rating, games) in players.items()
    ]
    return History(system, [Rules(dt.date.min, settings)], set_ratings, sections)


def final(history):
    return {row.player: row.after for row in replay(history)}


def rate(system, players, games, day=DAY, is_match=False, **settings):
    return final(history(system, players, [section(games, day, is_match=is_match)], **settings))


def working(system, players, games, day=DAY, is_match=False, **settings):
    earlier = {row.player: row for row in replay(history(system, players, [], **settings))}
    sections = [section(games, day, is_match=is_match)]
    explained = explain(history(system, {}, sections, **settings), earlier)
    return {player: shown for player, (_row, shown) in explained.items()}


FIELD = {"A": (1700, 30), "B": (1600, 30), "C": (1550, 30), "D": (1450, 30)}
ROUND_ROBIN = [
    beats("B", "A"), beats("A", "C"), beats("A", "D"),
    beats("B", "C"), draws("B", "D"), beats("C", "D"),
]  # fmt: skip

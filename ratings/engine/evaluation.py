"""How well a system foretells a history's games, each from the ratings that stood before it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import log
from statistics import fmean
from typing import Any

from ratings.engine.history import History, RatedGame
from ratings.engine.protocol import Step, System
from ratings.engine.replay import ReplayRow, Rulebook, replay
from ratings.engine.systems import SYSTEMS
from tournaments.formats.problems import gettext_noop as _
from tournaments.formats.records import POINT

CLIP = 0.005
"""For log loss, a forecast is held this far from 0 and 1: half a step of the expectancy table."""
BINS = 10
TOP = 10

Forecast = tuple[RatedGame, Sequence[tuple[float, float]]]


@dataclass
class Evaluation:
    obstacle: str = ""
    """Why the system cannot rate this history, untranslated."""
    games: int = 0
    """How many it foretold."""
    winners: float | None = None
    """The share of decided games that the favourite won. Joint favourites get a part each."""
    brier: float | None = None
    log_loss: float | None = None
    share_error: float | None = None
    """For a system that foretells shares of the score: its mean absolute error."""
    calibration: list[tuple[float, float, int]] = field(default_factory=list)
    """By bins of the favourite's forecast: its mean, the mean outcome, and the number of games."""
    drift: list[tuple[int, float]] = field(default_factory=list)
    """Each year, with the mean closing rating of those who played in it."""
    top: list[tuple[int, float]] = field(default_factory=list)


def obstacle(history: History) -> str:
    traits = SYSTEMS[history.system].traits
    games = [game for section in history.sections for game in section.games]
    if not games:
        return _("There are no games to rate.")
    if any(len(game.players) > traits.most_seats for game in games):
        return _("It rates two players at a time, and some games here have more.")
    if traits.needs_scores and not all(game.scores for game in games):
        return _("It needs every game's scores, and some games here have none.")
    is_any_given = history.set_ratings or any(section.starts for section in history.sections)
    if traits.needs_set_ratings and not is_any_given:
        return _("It rates nobody until some ratings are set, and this pool has none.")
    return ""


def forecasts(history: History) -> tuple[list[Forecast], list[ReplayRow]]:
    """Each game with what was foretold of it, and the replay's rows."""
    foretold: list[Forecast] = []

    def observe(step: Step, system: System[Any], states: Mapping[int, Any]) -> None:
        for section in step.sections:
            for game in section.games:
                seated = [step.state_in(section, player, states) for player in game.players]
                foretold.append((game, system.forecast(seated, game)))

    return foretold, list(replay(_game_by_game(history), observe=observe))


def _game_by_game(history: History) -> History:
    """The same history, with a step for each game wherever the system rates them in turn."""
    rulebook = Rulebook(history)
    sections = []
    for section in history.sections:
        if rulebook.on(section.day).in_turn(section):
            starts = {each.player: each for each in section.starts}
            for game in section.games:
                own = [starts.pop(player) for player in game.players if player in starts]
                sections.append(replace(section, games=[game], starts=own))
        else:
            sections.append(section)
    return replace(history, sections=sections)


def evaluate(history: History) -> Evaluation:
    if why := obstacle(history):
        return Evaluation(why)
    everything, rows = forecasts(history)
    foretold = [(game, seats) for game, seats in everything if seats]
    if not foretold:
        return Evaluation(_("No game here is between two players whom it would have rated."))
    result = Evaluation(games=len(foretold), drift=list(_drift(rows)))
    hits = [_hit(game, seats) for game, seats in foretold if POINT in game.points]
    result.winners = fmean(hits) if hits else None
    if SYSTEMS[history.system].traits.forecasts_wins:
        pairs = [max(seats, key=lambda seat: seat[0]) for _game, seats in foretold]
        result.brier = fmean((chance - got) ** 2 for chance, got in pairs)
        result.log_loss = fmean(_log_loss(min(chance, 1 - CLIP), got) for chance, got in pairs)
        result.calibration = _calibration(pairs)
    else:
        errors = (abs(due - got) for _game, seats in foretold for due, got in seats)
        result.share_error = fmean(errors)
    final = {row.player: row.after for row in rows}
    rated = [(player, rating) for player, rating in final.items() if rating is not None]
    result.top = sorted(rated, key=lambda pair: -pair[1])[:TOP]
    return result


def _hit(game: RatedGame, seats: Sequence[tuple[float, float]]) -> float:
    best = max(due for due, _got in seats)
    favourites = [seat for seat, (due, _got) in enumerate(seats) if due == best]
    return fmean(game.points[seat] > 0 for seat in favourites)


def _log_loss(chance: float, got: float) -> float:
    return -(got * log(chance) + (1 - got) * log(1 - chance))


def _calibration(pairs: list[tuple[float, float]]) -> list[tuple[float, float, int]]:
    bins: list[list[tuple[float, float]]] = [[] for _bin in range(BINS)]
    for chance, got in pairs:
        # At even chances nobody is the favourite, so the game says nothing about either seat.
        outcome = 0.5 if chance == 0.5 else got
        bins[min(int(round((chance - 0.5) * 2 * BINS, 9)), BINS - 1)].append((chance, outcome))
    points = []
    for filled in filter(None, bins):
        chances, outcomes = zip(*filled, strict=True)
        points.append((fmean(chances), fmean(outcomes), len(filled)))
    return points


def _drift(rows: list[ReplayRow]) -> Iterator[tuple[int, float]]:
    for year, of_year in groupby(rows, lambda row: row.day.year):
        closing = {row.player: row.after for row in of_year if row.section is not None}
        if ratings := [rating for rating in closing.values() if rating is not None]:
            yield year, fmean(ratings)

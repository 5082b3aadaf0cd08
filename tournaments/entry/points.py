"""Points that are typed where scores go."""

from collections.abc import Mapping, Sequence

from federation.models import Pool
from tournaments.formats.records import GameRecord, Result
from tournaments.standings import has_scores

POINTS: Mapping[tuple[int, ...], Result] = {(1, 0): Result.WIN, (0, 1): Result.LOSS}


def as_result(game: GameRecord) -> GameRecord:
    """The game without its scores, if they only say who got the point."""
    if game.scores in POINTS:
        return game._replace(scores=(), result=game.result or POINTS[game.scores])
    if game.result and set(game.scores) <= {0, 1}:
        return game._replace(scores=())
    return game


def settle_points(
    games: list[GameRecord], pool: Pool, before: Sequence[GameRecord] = ()
) -> list[GameRecord]:
    """A section's games as they are stored: where no score is above 1, the scores are points.

    The games that it had `before` stay as they are, unless a score that is now gone had made
    their points pass for scores.
    """
    if pool.needs_scores or has_scores(games):
        return games
    settled = set() if has_scores(before) else set(before)
    return [game if game in settled else as_result(game) for game in games]

"""A section's played games as a run of numbers, which reads several times faster than its rows.

Only a plain section is packed: two seats that share each point, nobody gave up, and scores in all
games or none.
"""

import struct
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat

from tournaments.formats.records import POINT, GameRecord, rated_games

Played = tuple[tuple[int, ...], tuple[int, ...], tuple[int, ...], tuple[int, ...]]
"""A game's seats, points, scores, and the seats that gave up."""

_SHARES = {points: (points, POINT - points) for points in (0, POINT // 2, POINT)}


def pack(games: Iterable[GameRecord]) -> bytes | None:
    """A section's played games as bytes, or None unless it is plain.

    First comes how many numbers a game has, then each game: two start numbers, points, and any
    scores.
    """
    played = rated_games(games)
    width = 5 if played and played[0].scores else 3
    numbers = [width]
    for game in played:
        points = game.points
        if points != _SHARES.get(points[0]) or game.abandoned or len(game.scores) != width - 3:
            return None
        numbers += *game.seats, points[0], *game.scores
    return struct.pack(f"<{len(numbers)}i", *numbers)


def unpack(
    packed: bytes | memoryview, seat_of: Mapping[int, int], *, with_scores: bool = True
) -> Iterator[Played]:
    """The games in a packed copy. `seat_of` says what stands for each start number."""
    numbers = struct.unpack(f"<{len(packed) // 4}i", packed)
    one, other, points, *scores = (numbers[n :: numbers[0]] for n in range(1, numbers[0] + 1))
    seats = zip(map(seat_of.__getitem__, one), map(seat_of.__getitem__, other), strict=True)
    scored = zip(*scores, strict=True) if scores and with_scores else repeat(())
    return zip(seats, map(_SHARES.__getitem__, points), scored, repeat(()))

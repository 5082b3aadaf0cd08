import pytest

from ratings.engine.history import RatedGame
from ratings.engine.protocol import BadSettings
from ratings.engine.systems.betapet import Betapet
from tests.ratings.engine.histories import rate

VETERAN = (1500, 100)


def changes(scores, players, abandoned=(), **settings):
    seats = tuple(range(len(scores)))
    game = RatedGame(seats, (0,) * len(seats), scores, abandoned)
    after = rate("betapet", dict(enumerate(players)), [game], **settings)
    return [after[seat] - rating for seat, (rating, _) in enumerate(players)]


@pytest.mark.parametrize(
    ("scores", "players", "abandoned", "expected"),
    [
        ((400, 300), [(1000, 0), (1000, 0)], (), [42, -42]),
        ((400, 300), [(1200, 10), (1100, 40)], (), [25, -13]),
        ((360, 340), [(1800, 100), (1200, 100)], (), [-13, 9]),
        ((100, -5), [VETERAN] * 2, (), [75, -75]),
        ((-3, -10), [VETERAN] * 2, (), [75, -75]),
        ((0, 0), [(1600, 100), (1400, 100)], (), [-5, 5]),
        ((400, 300), [VETERAN] * 2, (1,), [0, 0]),
        ((400, 300), [VETERAN] * 2, (2,), [21, -21]),
        ((250, 200, 150), [VETERAN] * 3, (), [25, -2, -23]),
        ((250, 200, 150), [VETERAN] * 3, (3,), [25, 0, -23]),
        ((210, 180, -4, 150), [(1100, 0), (1000, 5), (1300, 60), (900, 20)], (), [63, 21, -39, 2]),
    ],
)
def test_examples(scores, players, abandoned, expected):
    assert changes(scores, players, abandoned) == expected


def test_constants_are_settings():
    # (0.64 − 0.5) × 1000 × (0.2 + 0.3 × e⁰)
    assert changes((400, 300), [(1000, 7)] * 2, base=0.2, boost=0.3, decay=0) == [70, -70]


def test_rating_stays_positive():
    assert changes((0, 300), [(2, 0), (1, 0)], base=0.5, boost=0.49) == [-1, 1]
    assert changes((0, 300), [(1, 0), (1, 0)], base=0.5, boost=0.4999999) == [0, 1]


def test_base_and_boost_must_stay_below_one():
    with pytest.raises(BadSettings):
        Betapet(base=0.5, boost=0.5)

from hypothesis import given
from hypothesis import strategies as st

from tournaments.formats.records import GameRecord, Result, Status
from tournaments.packing import pack, unpack

PLAIN = (None, Result.WIN, Result.DRAW, Result.LOSS)
SCORES = st.integers(-1_000_000, 1_000_000)


@st.composite
def games(draw):
    seats = tuple(draw(st.permutations([1, 2, 3, 3000]))[: draw(st.sampled_from([2] * 9 + [3]))])
    scores = draw(st.just(()) | st.tuples(*[SCORES] * len(seats)))
    results = st.sampled_from(Result)
    result = draw(st.none() | results if scores else results) if len(seats) == 2 else None
    return GameRecord(
        "1",
        seats,
        scores or (() if result else (1, 2, 3)),
        result,
        draw(st.sampled_from([Status.PLAYED] * 5 + [Status.FORFEIT])),
        draw(st.sampled_from([()] * 9 + [(1,)])),
    )


@given(st.lists(games(), max_size=4))
def test_section_is_packed_whole_or_not_at_all(section):
    played = [game for game in section if game.status is Status.PLAYED]
    is_plain = len({len(game.scores) for game in played}) < 2 and not any(
        len(game.seats) > 2 or game.abandoned or game.result not in PLAIN for game in played
    )
    packed = pack(section)
    assert (packed is not None) == is_plain
    if packed:
        assert list(unpack(packed, {number: -number for number in (1, 2, 3, 3000)})) == [
            (tuple(-seat for seat in game.seats), game.points, game.scores, ()) for game in played
        ]


def test_stored_form_is_little_endian_numbers_of_four_bytes():
    stored = bytes.fromhex("05000000 01000000 2c010000 0c000000 9c010000 fbffffff")
    assert pack([GameRecord("1", (1, 300), (412, -5))]) == stored
    assert list(unpack(stored, {1: 7, 300: 8})) == [((7, 8), (12, 0), (412, -5), ())]

import datetime as dt
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from federation.names.folding import tidy
from tests.tournaments.formats.programs.samples import (
    BYE,
    DRAW,
    FORFEIT,
    LOSS,
    NEITHER,
    NO_OPTIONS,
    PLAYED,
    WIN,
)
from tournaments.formats.programs import tou, tou_writer, trf, trf_writer
from tournaments.formats.records import Entrant, Event, GameRecord, Scoring, SectionRecord, Status

DAY = dt.date(2024, 3, 4)
PEOPLE = {
    1: Entrant(
        "Alund, Vera",
        "77",
        "fide:9900011",
        {"club": "Oak", "country": "SWE", "birth_year": 1990},
        2105,
        rank=1,
    ),
    2: Entrant("Brisk, Otto"),
    5: Entrant("Corvin, Ida"),
}
GAME = GameRecord("1", (2, 1), (350, 410))
TEXT = st.builds(
    "V{}".format, st.text(max_size=45) | st.text("a \n\r\t*+@19\u0301\u2028", max_size=6)
)


def event(*games, people=PEOPLE):
    return Event("Harbour Open", DAY, sections=[SectionRecord("", None, people, list(games))])


@st.composite
def sections(draw, name, statuses):
    numbers = draw(st.lists(st.integers(1, 9999), min_size=2, max_size=6, unique=True))
    games = []
    for round in sorted(draw(st.sets(st.integers(1, 12), min_size=1, max_size=4))):
        waiting = list(draw(st.permutations(numbers)))
        while waiting:
            status = draw(st.sampled_from([*statuses, BYE, None] if waiting[1:] else [BYE, None]))
            seats = (waiting.pop(),) if status in (BYE, None) else (waiting.pop(), waiting.pop())
            scores = draw(st.tuples(*[st.integers(0, 900)] * 2)) if status is PLAYED else ()
            results = [WIN, DRAW, LOSS, NEITHER if status is FORFEIT else None]
            if status:
                result = draw(st.sampled_from(results))
                games.append(GameRecord(str(round), seats, scores, result, status))
    people = {
        number: Entrant(f"{draw(TEXT)}x{number}", details={"country": draw(TEXT)[:3]})
        for number in sorted(numbers)
    }
    return SectionRecord(name, None, people, games)


def outcomes(section, *, with_scores):
    """The games by each player's place in the list, since a format may renumber them."""
    places = {number: place for place, number in enumerate(section.entrants)}
    return sorted(
        (
            game.round,
            [places[seat] for seat in game.seats],
            game.status,
            game.points,
            game.scores if with_scores else (),
        )
        for game in section.games
        if game.status is not BYE or game.points[0]  # Other programs know that as an absence.
    )


@settings(derandomize=True, max_examples=80, deadline=None)
@given(TEXT, sections("", [PLAYED, FORFEIT]))
def test_trf_reads_back_the_same(name, section):
    written = Event(name, DAY, start_date=dt.date(2024, 3, 1), sections=[section])
    assume(trf_writer.fits(written))
    reading = trf.read("out.trf", trf_writer.write(written), NO_OPTIONS)
    assume(outcomes(section, with_scores=False))
    assert reading.problems == []
    (back,) = reading.events
    assert (back.name, back.start_date, back.date) == (tidy(name), written.start_date, DAY)
    assert [one.name for one in back.sections[0].entrants.values()] == [
        tidy(one.name)[:33].strip() for _number, one in sorted(section.entrants.items())
    ]
    assert outcomes(back.sections[0], with_scores=False) == outcomes(section, with_scores=False)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(TEXT, sections("Top\n*", [PLAYED]), sections("2", [PLAYED]))
def test_tou_reads_back_the_same(name, top, second):
    written = Event(name, DAY, sections=[top, second])
    assume(tou_writer.fits(written))
    reading = tou.read("out.tou", tou_writer.write(written), NO_OPTIONS)
    assume(outcomes(top, with_scores=False))
    assert reading.problems == []
    (back,) = reading.events
    assert (back.name, back.date) == (tidy(name), DAY)
    for ours, theirs in zip(written.sections, back.sections, strict=True):
        assert theirs.name == tidy(ours.name)
        assert all(one.name.isascii() for one in theirs.entrants.values())
        assert outcomes(theirs, with_scores=True) == outcomes(ours, with_scores=True)


def test_trf_has_each_value_in_its_columns():
    text = trf_writer.write(event(GAME, GameRecord("2", (1,), result=DRAW, status=BYE)))
    line = text.splitlines()[-3]
    columns = [(1, 3), (5, 8), (15, 47), (49, 52), (54, 56), (58, 68), (70, 79), (81, 84), (86, 89)]
    assert [line[first - 1 : last].strip() for first, last in columns] == [
        *["001", "1", "Alund, Vera", "2105", "SWE", "9900011", "1990/00/00", "1.5", "1"]
    ]
    assert line[91:] == "   2 b 1  0000 - H"


def test_trf_leaves_no_start_number_out():
    people = {**PEOPLE, 5: replace(PEOPLE[5], bonus=Decimal(1))}
    lines = trf_writer.write(event(GameRecord("1", (5, 1), result=WIN), people=people)).splitlines()
    assert [(line[4:8], line[91:]) for line in lines[-4:-1]] == [
        ("   1", "   3 b 0"),
        ("   2", "0000 - Z"),
        ("   3", "   1 w 1"),
    ]
    assert lines[-1] == "299           1.0  000 0003"


def test_trf_gives_its_own_points_in_both_usual_records():
    written = event(GAME)
    assert "XXS" not in trf_writer.write(written)
    written.sections[0].scoring = Scoring(*map(Decimal, ("3", "2", "1", "0", "1.5")))
    assert trf_writer.write(written).splitlines()[-2:] == [
        "162  W 3.0    D 2.0    L 1.0    A 0.0    P 1.5",
        "XXS W=3.0 D=2.0 WL=1.0 BL=1.0 FL=0.0 ZPB=0.0 PAB=1.5 FPB=1.5",
    ]


def test_tou_numbers_players_by_their_lines():
    assert tou_writer.write(event(GAME, GameRecord("1", (5,), status=BYE))).split("\n") == [
        "*M04.03.2024 Harbour Open",
        "*A",
        "                                      0",
        "Vera Alund           2410   2",
        "Otto Brisk            350  +1",
        "Ida Corvin           2001   3",
        "*** END OF FILE ***",
        "",
    ]


@pytest.mark.parametrize(
    ("written", "as_trf", "as_tou"),
    [
        (event(GAME), True, True),
        (event(), False, False),
        (replace(event(GAME), name=""), False, False),
        (event(GAME, GameRecord("1", (1, 5), (300, 200))), False, False),
        (event(GAME._replace(round="Final")), False, False),
        (event(GAME._replace(abandoned=(1,))), False, False),
        (event(GameRecord("1", (1, 2, 5), (3, 2, 1))), False, False),
        (event(GAME, people={**PEOPLE, 2: Entrant("Bye")}), False, False),
        (event(GAME, people={**PEOPLE, 2: Entrant("*Otto")}), True, False),
        (event(GAME, people={**PEOPLE, 2: Entrant("Otto 1961")}), True, False),
        (event(GAME, people={**PEOPLE, 10_000: Entrant("Una")}), True, True),
        (event(GameRecord("1", (1, 2), result=WIN)), True, False),
        (event(GameRecord("1", (1, 2), (100, 0), WIN, FORFEIT)), True, False),
        (event(GAME._replace(scores=(1200, 1000))), True, False),
        (event(GAME._replace(scores=(-5, 410))), True, False),
        (event(GAME._replace(scores=(350, 1000))), True, False),
        (event(GAME._replace(scores=(0, 999))), True, True),
        (event(GAME._replace(result=NEITHER)), True, False),
        (event(GAME, people={**PEOPLE, 2: Entrant("Véra Ålund")}), True, False),
        (event(GAME, people={**PEOPLE, 2: Entrant("Корвин, Ида")}), True, True),
        (
            event(GAME, people={**PEOPLE, 2: Entrant("Цорвин, Ида"), 5: Entrant("Ida Tsorvin")}),
            True,
            False,
        ),
        (event(GAME._replace(scores=(901, 901))), True, False),
        (event(GAME._replace(scores=(-100, -120))), True, False),
        (
            Event("Open", DAY, sections=[SectionRecord(n, None, PEOPLE, [GAME]) for n in "AB"]),
            False,
            True,
        ),
    ],
)
def test_what_fits(written, as_trf, as_tou):
    assert (trf_writer.fits(written), tou_writer.fits(written)) == (as_trf, as_tou)


@pytest.mark.parametrize("result", [WIN, DRAW, LOSS])
def test_unrated_game_never_comes_back_as_rated(result):
    friendly = event(GAME._replace(result=result, status=Status.UNRATED))
    assert not tou_writer.fits(friendly)
    [game] = trf.read("a", trf_writer.write(friendly), NO_OPTIONS).events[0].sections[0].games
    assert (game.result, game.status) == (result, FORFEIT)

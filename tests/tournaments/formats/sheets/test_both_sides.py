import re

from tests.tournaments.formats.sheets.samples import assert_problems, games, read_one

NAMES = ["Ann", "Bo", "Cy", "Di"]
PAIRINGS = [(1, 0, 1), (1, 2, 3), (2, 0, 2), (2, 1, 3), (3, 0, 3), (3, 1, 2)]


def both_sides(pairings, won="W", lost="L"):
    rows = [f"{round},{NAMES[a]},{NAMES[b]},{won}" for round, a, b in pairings]
    rows += [f"{round},{NAMES[b]},{NAMES[a]},{lost}" for round, a, b in pairings]
    return "\n".join(["Round,Player,Opponent,Result", *rows])


def test_games_given_from_both_sides_count_once():
    reading = read_one(both_sides(PAIRINGS))
    assert_problems(reading, (8, "both sides"), warning=True)
    assert [game[:2] for game in games(reading)] == [
        (str(round), (NAMES[a], NAMES[b])) for round, a, b in PAIRINGS
    ]


def test_equal_scores_show_it_under_any_headings():
    text = both_sides(PAIRINGS[:2], "412:377", "377:412").replace("Player,Opponent", "Home,Away")
    assert len(games(read_one(text))) == 2


def test_return_games_are_games_of_their_own():
    drawn = both_sides(PAIRINGS, "D", "D")
    for text in (
        both_sides(PAIRINGS, "W", "W"),
        drawn.replace("Player,Opponent", "White,Black"),
        drawn.replace("Result", "Result,Status"),
        re.sub(r"(?m)^\d", "Final", drawn),
    ):
        assert len(games(read_one(text))) == 12


def test_sides_that_disagree_are_an_error():
    reading = read_one(both_sides(PAIRINGS).removesuffix("L") + "W")
    assert [(each.line, "row 7" in each.text()) for each in reading.errors] == [(13, True)]

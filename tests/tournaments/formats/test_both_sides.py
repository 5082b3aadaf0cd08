from .sheets import assert_problems, games, read_one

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


def test_equal_scores_need_fewer_games_to_show_it():
    assert len(games(read_one(both_sides(PAIRINGS[:2], "412:377", "377:412")))) == 2


def test_double_rounds_are_two_games_each():
    assert len(games(read_one(both_sides(PAIRINGS, "W", "W")))) == 12
    assert len(games(read_one(both_sides(PAIRINGS[:5])))) == 10


def test_sides_that_disagree_are_an_error():
    twice = [(round + later, a, b) for later in (0, 3) for round, a, b in PAIRINGS]
    reading = read_one(both_sides(twice).removesuffix("L") + "W")
    assert [(each.line, "row 13" in each.text()) for each in reading.errors] == [(25, True)]

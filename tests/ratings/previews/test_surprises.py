"""Results that are too improbable for a rating, and entrants who are far from their field."""

import pytest

from tests.office import make_pool, send, send_players

CHILDREN = ["Ada", "Bruno", "Cleo", "Dario", "Edith"]
WITH_ID = "tournament,date,round,player1,id1,player2,result"


def warnings(system, wins, *, rating=2400, children_games=3, namesake=False):
    """What is said when the player with the id 1 meets five children rated about 350."""
    pool = make_pool(system)
    rows = [f"1,Ivo Lind,{rating},300"] + ["2,Ivo Lind,340,4"] * namesake
    rows += [f"{n},{name},{n + 335},{children_games}" for n, name in enumerate(CHILDREN, 11)]
    listed = "\n".join(["id,name,rating,games", *rows])
    send_players(listed, "--pool", system, "--as-of", "2019-12-31")
    results = ["1-0"] * wins + ["0-1"] * (5 - wins)
    games = zip(range(1, 6), CHILDREN, results, strict=True)
    rows = [f"Cup,2020-01-05,{round},Ivo Lind,1,{child},{result}" for round, child, result in games]
    return send(pool, "\n".join(rows), "--dry-run", header=WITH_ID).err


@pytest.mark.parametrize("system", ["elo", "screlo", "glicko2"])
@pytest.mark.parametrize("children_games", [0, 50])
def test_master_who_loses_three_of_five_to_children_is_doubted(db, system, children_games):
    said = warnings(system, 2, children_games=children_games)
    assert "Ivo Lind did far worse than a rating of 2400 suggests" in said


def test_one_upset_or_a_poor_day_among_equals_is_no_warning(db):
    assert "suggests" not in warnings("elo", 4, children_games=50)
    assert "suggests" not in warnings("screlo", 0, rating=350, children_games=50)


@pytest.mark.parametrize(
    ("rating", "namesake", "is_doubted"),
    [(2400, True, True), (2400, False, False), (700, True, False)],
)
def test_entrant_far_from_the_field_is_doubted_if_they_have_a_namesake(
    db, rating, namesake, is_doubted
):
    said = warnings("elo", 5, rating=rating, namesake=namesake)
    assert ("far from all the others and has a namesake" in said) == is_doubted

import pytest
from django.urls import reverse

from tests.office import decide, draft, make_pool, ratings, round_address, save_round, text_of
from tests.tournaments.entry.round_pages import RoundPage, start_with, stored
from tournaments.models import Section

FORFEIT = ("1", "+", "2", "-")
FORFEIT_50 = ("1", "50", "2", "0", {"outcome": "forfeit"})
ON_TIME = ("1", "400", "2", "300", {"outcome": "0-1"})
UNRATED = ("1", "400", "2", "300", {"outcome": "unrated"})
WIN = ("1", "1-0", "2")


@pytest.fixture
def revision(director, pool):
    return start_with(director, pool, ["Ann", "Bo", "Cy", "Di"])


def table(user, revision):
    return user.client.get(revision.get_absolute_url()).context["table"]


def points(user, revision):
    return {row.entrant.name: row.points for row in table(user, revision).rows}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("1", "0", "bye"), "Ann, 0–1, bye"),
        (("1", "", "bye", "0"), "Ann, 0–1, bye"),
        (("bye", "", "1", "0"), "Ann, 0–1, bye"),
        (("bye", "1", "1", "0"), "Ann, 0–1, bye"),
        (("bye", "1-0", "1"), "Ann, 0–1, bye"),
        (("1", "½", "bye"), "Ann, ½–½, bye"),
        (("bye", "", "1", "0,5"), "Ann, ½–½, bye"),
        (("1", "1", "bye"), "Ann, bye"),
        (("1", "1", "bye", "0"), "Ann, bye"),
        (("bye", "0-1", "1"), "Ann, bye"),
        (("1", "0", "bye", {"outcome": "bye"}), "Ann, bye"),
        (("1", "50", "bye", "0"), "Ann 50, bye"),
        (("bye", "", "1", "75"), "Ann 75, bye"),
    ],
)
def test_bye_earns_what_is_typed(director, revision, row, expected):
    save_round(director, revision, "1", row)
    assert stored(revision) == [expected]


@pytest.mark.parametrize(
    ("saved", "typed", "expected"),
    [
        (FORFEIT, {"score1": "400", "score2": "300"}, "Ann 400 – Bo 300"),
        (FORFEIT, {"score1": "0-1"}, "Ann – Bo, 0–1"),
        (FORFEIT, {"player2": "3"}, "Ann – Cy, 1–0, forfeit"),
        (FORFEIT_50, {"score1": "400", "score2": "300"}, "Ann 400 – Bo 300"),
        (FORFEIT_50, {"score2": "300"}, "Ann 50 – Bo 300"),
        (FORFEIT_50, {"score1": "75"}, "Ann 75 – Bo 0, forfeit"),
        (FORFEIT_50, {"score1": "-/+"}, "Ann – Bo, 0–1, forfeit"),
        (WIN, {"score1": "0-1"}, "Ann – Bo, 0–1"),
        (WIN, {"score1": "0", "score2": "1"}, "Ann – Bo, 0–1"),
        (WIN, {"score1": "="}, "Ann – Bo, ½–½"),
        (WIN, {"score1": "300", "score2": "400"}, "Ann 300 – Bo 400"),
        (WIN, {"outcome": "draw"}, "Ann – Bo, ½–½"),
        (("1", "0-1", "2"), {"player2": "bye"}, "Ann, bye"),
        (("1", "400", "2", "300"), {"score1": "0-1"}, "Ann – Bo, 0–1"),
        (("1", "400", "2", "300"), {"score1": "377:412"}, "Ann 377 – Bo 412"),
        (("1", "400", "2", "300", {"outcome": "1-0"}), {"score1": "200"}, "Ann 200 – Bo 300"),
        (ON_TIME, {"score1": "410"}, "Ann 410 – Bo 300, 0–1"),
        (ON_TIME, {"player1": "3"}, "Cy 400 – Bo 300, 0–1"),
        (ON_TIME, {"score1": "410", "score2": "310"}, "Ann 410 – Bo 310"),
        (
            ON_TIME,
            {"player1": "2", "score1": "300", "player2": "1", "score2": "400"},
            "Bo 300 – Ann 400, 1–0",
        ),
        (UNRATED, {"score1": "410", "score2": "310"}, "Ann 410 – Bo 310, unrated"),
        (UNRATED, {"score1": "0-1"}, "Ann – Bo, 0–1, unrated"),
        (UNRATED, {"player1": "3"}, "Cy 400 – Bo 300, unrated"),
        (UNRATED, {"player1": "3", "score1": "1-0", "player2": "4"}, "Cy – Di, 1–0"),
        (UNRATED, {"outcome": ""}, "Ann 400 – Bo 300"),
        (("1", "0", "bye"), {"score1": "1-0", "player2": "2"}, "Ann – Bo, 1–0"),
        (("1", "50", "bye"), {"score1": "40", "player2": "2", "score2": "30"}, "Ann 40 – Bo 30"),
        (("1", "0", "bye"), {"score1": "1"}, "Ann, bye"),
        (("1", "50", "bye"), {"score1": "0"}, "Ann, 0–1, bye"),
        (("1", "=", "bye"), {"player1": "2"}, "Bo, ½–½, bye"),
        (("1", "50", {"outcome": "bye draw"}), {"score1": "25"}, "Ann 25, ½–½, bye"),
        (FORFEIT, {"score1": "4", "score2": "3", "outcome": "0-1"}, "Ann 4 – Bo 3, 0–1"),
        # The page showed "As scored" for the new scores, and the user chose the forfeit again.
        (FORFEIT_50, {"score1": "0", "score2": "50", "shown": ""}, "Ann 0 – Bo 50, forfeit"),
    ],
)
def test_what_is_typed_over_a_saved_game(director, revision, saved, typed, expected):
    save_round(director, revision, "1", saved)
    RoundPage(director, revision).type(1, **typed).save()
    assert stored(revision) == [expected]


def test_old_scores_do_not_become_the_spread_of_a_bye(director, revision):
    save_round(director, revision, "1", ("1", "400", "2", "300"))
    page = RoundPage(director, revision).type(1, player2="bye").save()
    assert "Row 1: A bye has one score at most" in text_of(page)


def test_points_typed_beside_a_mistyped_score_become_points_once_it_is_mended(director, revision):
    save_round(director, revision, "1", ("1", "11", "2", "0"), ("3", "1", "4", "0"))
    save_round(director, revision, "2", ("1", "0", "3", "1"))
    RoundPage(director, revision).type(1, score1="1").save()
    assert stored(revision) == ["Ann – Bo, 1–0", "Cy – Di, 1–0", "Ann – Cy, 0–1"]


def test_one_and_nought_are_scores_among_other_low_scores(director, revision):
    save_round(director, revision, "1", ("1", "3", "2", "1"), ("3", "1", "4", "0"))
    assert stored(revision) == ["Ann 3 – Bo 1", "Cy 1 – Di 0"]


def test_one_and_nought_are_scores_where_the_pool_needs_them(director):
    revision = start_with(director, make_pool("betapet"))
    save_round(director, revision, "1", ("1", "1", "2", "0"))
    assert stored(revision) == ["Ann 1 – Bo 0"]


def test_nought_all_made_a_forfeit_keeps_no_scores_and_gives_no_points(director, revision):
    save_round(director, revision, "1", ("1", "0", "2", "0"))
    save_round(director, revision, "2", ("3", "0", "4", "0", {"outcome": "forfeit"}))
    revision.refresh_from_db()
    address = reverse("make_forfeit", args=[revision.pk, 0, 0])
    director.client.post(address, {"version": revision.version})
    assert stored(revision) == ["Ann – Bo, 0–0, forfeit", "Cy – Di, 0–0, forfeit"]


def test_sheet_with_points_as_scores_has_no_spread_and_shows_no_scores(director, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,1,Bo,0\nOpen,2020-01-05,1,Cy,0,Di,1")
    page = text_of(director.client.get(reverse("review", args=[revision.pk])))
    assert "Buchholz" in page
    assert not any(text in page for text in ("Spread", "1:0", "and the scores"))


def test_unrated_game_counts_in_the_standings_only(officer, pool, client):
    revision = start_with(officer, pool)
    save_round(officer, revision, "1", WIN)
    review = reverse("review", args=[revision.pk])
    assert "marks an unrated game" not in text_of(officer.client.get(review))
    RoundPage(officer, revision).type(2, "3", "0", "4", "1", outcome="unrated").save()
    RoundPage(officer, revision).save()
    assert points(officer, revision) == {"Ann": 1, "Bo": 0, "Cy": 0, "Di": 1}
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}
    page = text_of(client.get(revision.get_absolute_url()))
    assert "marks an unrated game" in page
    assert page.count("*") == 3


def test_round_says_that_its_section_is_unrated(director, revision):
    said = "This section is unrated"
    assert said not in text_of(director.client.get(round_address(revision)))
    Section.objects.update(unrated=True)
    assert said in text_of(director.client.get(round_address(revision)))


@pytest.mark.parametrize(
    ("scores", "expected"),
    [((400, 300), [0, 1]), ((250, 200, 150), [0, 1, 0]), ((210, 180, 180, 150), [0, 0.5, 0.5, 0])],
)
def test_best_of_the_others_wins_when_the_leader_gives_up(officer, scores, expected):
    pool = make_pool("betapet")
    revision = start_with(officer, pool)
    row = [cell for seat, score in enumerate(scores, 1) for cell in (str(seat), str(score))]
    save_round(officer, revision, "1", (*row, {"abandoned1": "on"}))
    assert [won for _name, won in sorted(points(officer, revision).items())] == expected
    decide(officer, revision, "submit-and-approve")
    leader, *others = (rating for _name, rating in sorted(ratings(pool).items()))
    assert leader == 1000
    assert others == [1000] if len(scores) == 2 else min(others) == 1000


def test_table_too_large_for_a_new_pool_is_refused_until_it_is_mended(director, pool):
    revision = start_with(director, make_pool("betapet"))
    save_round(director, revision, "1", ("1", "250", "2", "200", "3", "150"))
    stale = RoundPage(director, revision, "2").type(1, "4", "9", "5", "8", player3="6", score3="7")
    details = {"name": "Open", "date": "2020-01-05", "pool": pool.pk}
    director.client.post(reverse("draft_details", args=[revision.pk]), details)
    assert "Row 1: Di 9 – Ed 8 – Flo 7. This game has 3 players" in text_of(stale.save())

    assert 'value="3 Cy"' in director.client.get(round_address(revision)).text
    page = RoundPage(director, revision).type(2, "4", "400", "5", "300")
    assert "Row 1: Ann 250 – Bo 200 – Cy 150. This game has 3 players" in text_of(page.save())
    assert stored(revision) == ["Ann 250 – Bo 200 – Cy 150"]
    page.type(1, player3="", score3="").save()
    assert stored(revision) == ["Ann 250 – Bo 200", "Di 400 – Ed 300"]


@pytest.mark.parametrize("typed", ["Jan Novak", "novak jan", "Novák, Jan"])
def test_exact_name_wins_over_a_longer_one(director, pool, typed):
    revision = start_with(director, pool, ["Jan Novakova", "Jan Novak", "Bo"])
    save_round(director, revision, "1", (typed, "1-0", "bo"))
    assert stored(revision) == ["Jan Novak – Bo, 1–0"]

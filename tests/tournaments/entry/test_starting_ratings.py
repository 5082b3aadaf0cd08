"""A typed starting rating, and all that it has to outlast."""

from decimal import Decimal

import pytest
from django.urls import reverse

from federation.models import Player
from tests.club_nights import Page, save_evening
from tests.office import (
    command,
    decide,
    draft,
    make_pool,
    press,
    ratings,
    round_address,
    round_data,
    save_round,
    send,
    sheet,
    text_of,
    upload,
)
from tests.starting_ratings import standing_starts, start_address, type_start
from tournaments.models import Batch, Revision

GAME = "Open,2020-01-05,1,Ann,400,Bo,300"
ANN = ("Ann", 1800, 40, "Northern list")


@pytest.fixture
def typed(pool, director):
    revision = draft(director, pool, GAME)
    type_start(director, revision, "Ann", 1800, 40)
    return revision


def page_of(user, revision, position=1):
    return user.client.get(reverse("draft_section", args=[revision.pk, position]))


def test_it_is_rated_from_after_a_return_and_a_second_submission(pool, typed, director, officer):
    assert "Starting rating: 1800 (Ann) · Northern list" in text_of(page_of(director, typed))
    decide(director, typed, "submit")
    decide(officer, typed, "return", reason="Check round 1")
    save_round(director, typed, "1", ("Ann", 410, "Bo", 300))
    decide(director, typed, "submit")
    decide(officer, typed, "approve")
    # 250 points apart, Ann expects 0.81. Her K is 15, and Bo's 25.
    assert ratings(pool) == {"Ann": 1803, "Bo": 1545}


def test_round_that_was_opened_before_it_was_typed_keeps_it(pool, director, officer):
    revision = draft(director, pool, GAME)
    address = round_address(revision, "2")
    opened = round_data(director, address, ("Bo", 350, "Ann", 340))
    type_start(officer, revision, "Ann", 1800, 40)
    director.client.post(address, opened)
    assert (revision.sections.get().games.count(), standing_starts()) == (2, [ANN])


def test_form_shows_what_is_saved_and_can_change_or_remove_it(typed, director):
    page = Page.at(director, start_address(typed, "Ann"))
    assert [page.fields[name] for name in ("rating", "games", "source")] == list(map(str, ANN[1:]))
    page.send(rating="1750.5", games="")
    assert standing_starts() == [("Ann", Decimal("1750.5"), None, "Northern list")]
    page.send(remove="", rating="")
    assert standing_starts() == []


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"rating": "18OO"}, "Enter a number."),
        ({"rating": "NaN"}, "Enter a number."),
        ({"rating": "0"}, "greater than or equal to 1."),
        ({"rating": "180000"}, "less than or equal to 99999."),
        ({"rating": "1.850"}, "no more than 2 decimal places"),
        ({"games": "-3"}, "greater than or equal to 0."),
        ({"source": " "}, "This field is required."),
    ],
)
def test_bad_value_is_refused_and_changes_nothing(typed, director, wrong, said):
    page = Page.at(director, start_address(typed, "Ann")).send(**wrong)
    assert (said in text_of(page.response), standing_starts()) == (True, [ANN])


def test_it_cannot_be_typed_once_submitted_or_for_one_who_is_not_entered(typed, director):
    Player.objects.create(name="Cy", public_id="9")
    assert "The entrants changed" in text_of(type_start(director, typed, "Cy", 1700))
    decide(director, typed, "submit")
    assert "nothing was saved" in text_of(type_start(director, typed, "Ann", 2200))
    assert standing_starts() == [ANN]


def test_it_is_offered_only_beside_those_without_a_rating_by_then(pool, director):
    send(pool, "Cup,2019-06-01,1,Bo,400,Cy,300\nGala,2020-06-01,1,Ann,400,Cy,300")
    command("recalculate")
    revision = draft(director, pool, GAME)
    page = page_of(director, revision).text
    assert [start_address(revision, name) in page for name in ("Ann", "Bo")] == [True, False]
    page = type_start(director, revision, "Bo", 1900)
    assert "1900 (Bo) · Northern list Idle: already has a rating" in text_of(page)


def test_one_under_the_floor_is_called_idle(db, director):
    revision = draft(director, make_pool("fide"), GAME)
    assert "too low" not in text_of(type_start(director, revision, "Ann", 1400))
    assert "Idle: too low for this system" in text_of(type_start(director, revision, "Ann", 1399))


def test_it_goes_with_the_games_to_whoever_really_played_them(typed, director):
    Player.objects.create(name="Anne", public_id="9")
    replacing = {"player": "9", "replace": "1:P1"}
    director.client.post(reverse("entrants", args=[typed.pk, 1]), replacing)
    assert standing_starts() == [("Anne", *ANN[1:])]


def test_next_stage_takes_it_over_only_for_one_who_has_not_played(typed, director):
    Player.objects.create(name="Cy", public_id="9")
    director.client.post(reverse("entrants", args=[typed.pk, 1]), {"player": "9"})
    type_start(director, typed, "Cy", 1700)
    stage = {"name": "Second", "date": "2020-02-05"}
    director.client.post(reverse("new_section", args=[typed.pk]), stage)
    assert [each[0] for each in standing_starts()] == ["Ann", "Cy", "Cy"]


def test_club_nights_game_keeps_it_when_its_row_is_mended(pool, director):
    evening = save_evening(director, pool, ("Ann", 400, "Bo", 300))
    type_start(director, Revision.objects.get(), "Ann", 1800, 40)
    page = Page.at(director, reverse("evening", args=[evening.key]))
    page.type(("Bo", 310, "Ann", 400), at=0).send()
    assert (Revision.objects.get().version, standing_starts()) == (2, [ANN])


def test_file_that_replaces_the_draft_keeps_it_and_so_does_the_undo(pool, typed, director):
    rows = "Open,2020-01-05,A,1,Cy,400,Bo,300\nOpen,2020-01-05,B,1,Ann,400,Di,300"
    header = "tournament,date,section,round,player1,score1,player2,score2"
    address = upload(director, pool, sheet(rows, header))
    Page.at(director, address).press("read", replace="on").press("import")
    assert (Revision.objects.get().sections.count(), standing_starts()) == (2, [ANN])
    command("undo_import", Batch.objects.first().pk)
    assert (Revision.objects.get().sections.count(), standing_starts()) == (1, [ANN])


def test_same_file_again_is_unchanged(pool, typed, director):
    page = press(director, upload(director, pool, sheet(GAME)), "read")
    assert "Already here, unchanged" in text_of(page)

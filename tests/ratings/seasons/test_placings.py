"""Events that are entered as placings only."""

import pytest
from django.urls import reverse

from federation.models import Player
from tests.office import send_players, text_of
from tests.ratings.seasons.steps import new_series, placings, post, questions, states, totals


@pytest.fixture
def series(officer):
    send_players("id,name\n1,Ann Ash\n2,Bo Birch\n3,Cy Cedar\n4,Cy Cedar")
    return new_series(officer)


def test_placings_give_points_and_a_public_page_and_move_no_rating(officer, series, pool, client):
    version = pool.version
    assert client.get("/players/1/").status_code == 404
    placings(officer, series, "2 ash, ann\n2 Bo Birch\n4 Cy Cedar (4)")
    assert totals(series) == {"Ann Ash": 4.5, "Bo Birch": 4.5, "Cy Cedar": 1}
    assert "Tour Rank: 1–2 · Total: 4.5" in text_of(client.get("/players/1/"))
    pool.refresh_from_db()
    assert pool.version == version


def test_namesakes_typos_and_an_id_beside_another_name_are_asked_about(officer, series):
    lines = "1 Cy Cedar\n2 Bo Brich\n3 Ann Ash (2)\n4 Cy Cedar"
    asked = questions(placings(officer, series, lines))
    assert list(asked.values()) == [["3", "4", "+"], ["2", "+"], ["2", "1", "+"], ["3", "4", "+"]]
    assert not series.events.exists()
    twice = placings(officer, series, lines, **dict(zip(asked, "3213", strict=True)))
    assert "Line 4: Cy Cedar is on line 1 too." in text_of(twice)
    placings(officer, series, lines, **dict(zip(asked, "4213", strict=True)))
    entered = series.events.get().placings.values_list("player__public_id", flat=True)
    assert "".join(entered) == "4213"


def test_name_in_another_script_is_asked_about(officer, series):
    send_players("id,name\n9,Вера Ольховникова")
    assert list(questions(placings(officer, series, "1 Vera Olkhovnikova")).values()) == [
        ["9", "+"]
    ]


def test_newcomer_is_confirmed_first_and_goes_with_their_last_placing(officer, series):
    lines = "1 <b>Dunn</b>, Di\n2 Ann Ash"
    page = placings(officer, series, lines)
    assert "<b>Dunn" not in page.text
    [field] = questions(page)
    assert page.context["form"][field].value() == "+"
    assert Player.objects.count() == 4
    placings(officer, series, lines, **{field: "+"})
    assert totals(series) == {"Di <b>Dunn</b>": 10, "Ann Ash": 6}
    placings(officer, series, "1 Ann Ash", series.events.get())
    assert Player.objects.count() == 4


def test_placings_come_back_as_lines_that_save_unchanged(officer, series):
    placings(officer, series, "1 Cy Cedar (3) 5,5\n3-5 Ann Ash 4")
    event = series.events.get()
    form = officer.client.get(reverse("edit_series_event", args=[series.pk, event.pk])).context[
        "form"
    ]
    assert form["lines"].value() == "1 Cy Cedar (3) 5.5\n3–5 Ann Ash (1) 4"
    assert placings(officer, series, form["lines"].value(), event).redirect_chain
    assert totals(series) == {"Cy Cedar": 10, "Ann Ash": pytest.approx((3 + 1 + 0) / 3)}


def test_placings_sent_twice_are_one_event(officer, series):
    series.refresh_from_db()
    seen = series.version
    for version in (seen, seen, seen + 1):
        placings(officer, series, "1 Ann Ash", seen=version)
    assert totals(series) == {"Ann Ash": 10}


def test_class_of_game_points_needs_them(officer, series):
    placings(officer, series, "1 Ann Ash")
    post(officer, "edit_series_class", series, series.classes.get().pk, name="Q", gives="games")
    assert (states(series), totals(series)) == (["no_points"], {})
    event = series.events.get()
    assert "end each line with them" in text_of(placings(officer, series, "1 Ann Ash", event))
    placings(officer, series, "1 Ann Ash 6½", event)
    assert totals(series) == {"Ann Ash": 6.5}


def test_deleting_a_series_leaves_nothing(officer, series):
    [field] = questions(placings(officer, series, "1 Di Dunn"))
    placings(officer, series, "1 Di Dunn", **{field: "+"})
    assert Player.objects.count() == 5
    assert "There is no series yet" in text_of(post(officer, "manage_series", series, do="delete"))
    assert Player.objects.count() == 4

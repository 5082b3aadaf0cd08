import re

import pytest
from django.urls import reverse

from federation.models import Player
from ratings.views.staff import review
from tests.office import (
    decide,
    draft,
    make_pool,
    ratings,
    round_address,
    round_data,
    save_round,
    send,
    send_players,
    text_of,
    typed_draft,
)
from tournaments.formats.records import GameRecord, Result, Status
from tournaments.models import Revision
from tournaments.storage import load_event

NAMES = ["Ann Lee", "Bo Ek", "Cy Young", "Anna Åberg"]


def start(director, pool):
    send_players("id,name\n" + "\n".join(f"{n},{name}" for n, name in enumerate(NAMES, 11)))
    return typed_draft(director, pool, range(11, 15))


@pytest.fixture
def revision(director, pool):
    return start(director, pool)


def games(revision):
    return load_event(revision).sections[0].games


def test_search_finds_players_by_any_word_without_accents(director, revision):
    send_players("id,name,aliases\n20,Örjan Ljung,Orre")
    address = reverse("entrants", args=[revision.pk, 1])
    for text in ("ljung orj", "orre", "020"):
        assert "Örjan Ljung" in text_of(director.client.get(address, {"q": text}))
    assert "Bo Ek" not in text_of(director.client.get(address, {"q": "ek"}))


def test_mistyped_name_offers_its_player_but_enter_does_not_take_them(director, revision):
    send_players("id,name\n20,Örjan Ljung")
    address = reverse("entrants", args=[revision.pk, 1])
    assert "Örjan Ljung" in text_of(director.client.get(address, {"q": "Orjan Ljugn"}))
    director.client.post(address, {"q": "Orjan Ljugn"})
    assert len(load_event(revision).sections[0].entrants) == 4


def test_search_that_enter_cannot_settle_keeps_the_text_and_who_is_replaced(director, revision):
    send_players("id,name\n20,Örjan Ljung\n21,Eva Ljung")
    address = reverse("entrants", args=[revision.pk, 1])
    page = director.client.post(address, {"q": "ljung", "replace": "2:12"}, follow=True)
    assert 'value="ljung"' in page.content.decode()
    assert "Who really played the games of Bo Ek?" in text_of(page)


def test_entrant_is_created_on_the_spot_and_stays_private_with_the_draft(
    director, revision, client
):
    director.client.post(reverse("new_entrant", args=[revision.pk, 1]), {"name": "Di New"})
    assert load_event(revision).sections[0].entrants[5].name == "Di New"
    assert client.get(Player.objects.get(name="Di New").get_absolute_url()).status_code == 404
    assert client.get(revision.tournament.get_absolute_url()).status_code == 404


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (("1", "412", "bo", "−8"), GameRecord("1", (1, 2), (412, -8))),
        (("lee, ann", "1", "aberg", "0"), GameRecord("1", (1, 4), (), Result.WIN)),
        (("3 Cy Young", "½", "2", "0,5"), GameRecord("1", (3, 2), (), Result.DRAW)),
        (("1", "0:1", "2", ""), GameRecord("1", (1, 2), (), Result.LOSS)),
        (
            ("1", "400", "2", "300", {"outcome": "0-1"}),
            GameRecord("1", (1, 2), (400, 300), Result.LOSS),
        ),
        (("1", "-", "2", "+"), GameRecord("1", (1, 2), (), Result.LOSS, Status.FORFEIT)),
        (("1", "+/-", "2", ""), GameRecord("1", (1, 2), (), Result.WIN, Status.FORFEIT)),
        (("1", "-", "2", "-"), GameRecord("1", (1, 2), (), Result.NEITHER, Status.FORFEIT)),
        (("1", "377:412", "2", ""), GameRecord("1", (1, 2), (377, 412))),
        (("1", "50", "Bye", ""), GameRecord("1", (1,), (50,), None, Status.BYE)),
        (("1", {"outcome": "bye draw"}), GameRecord("1", (1,), (), Result.DRAW, Status.BYE)),
    ],
)
def test_row_is_stored_as_meant_and_shown_again_so_that_it_saves_the_same(
    director, revision, row, expected
):
    save_round(director, revision, "1", row)
    assert games(revision) == [expected]
    [shown] = director.client.get(round_address(revision)).context["rows"].initial
    save_round(director, revision, "1", (shown,))
    assert games(revision) == [expected]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("1", "400", "1", "300"), "Ann Lee is entered as their own opponent"),
        (("an", "400", "2", "300"), "“an” could be 1 Ann Lee, 4 Anna Åberg"),
        (("9", "400", "2", "300"), "No entrant matches “9”"),
        (("1", "4oo", "2", "300"), "The score “4oo” is not a whole number"),
        (("1", "400", "2", ""), "Player 2 has no score"),
        (("1", "", "2", ""), "Give the scores, or choose a result"),
        (("1", "400", "", ""), "A player is missing"),
        (("1", "1-0", "2", "", {"outcome": "0-1"}), "The two sides of this game disagree"),
        (("1", "0", "2", "1", {"outcome": "1-0"}), "The two sides of this game disagree"),
    ],
)
def test_mistake_names_its_row_and_keeps_everything_typed(director, revision, row, message):
    page = save_round(director, revision, "1", ("3", "377", "4", "366"), row)
    assert f"Row 2: {message}" in text_of(page)
    assert 'value="377"' in page.content.decode()
    assert games(revision) == []


def test_game_is_taken_out_by_emptying_its_boxes(director, revision):
    save_round(director, revision, "1", ("1", "1-0", "2"), ("3", "0-1", "4"))
    save_round(director, revision, "1", ({"outcome": "1-0"},), ("3", "", "4", {"outcome": "0-1"}))
    assert games(revision) == [GameRecord("1", (3, 4), (), Result.LOSS)]


def test_table_of_four_with_an_abandoned_seat(director):
    revision = start(director, make_pool("betapet"))
    row = ("1", "210", "2", "180", "3", "-4", "4", "150", {"abandoned3": "on"})
    save_round(director, revision, "1", row)
    assert games(revision) == [GameRecord("1", (1, 2, 3, 4), (210, 180, -4, 150), abandoned=(3,))]
    assert "scores are missing" in text_of(save_round(director, revision, "2", ("1", "1-0", "2")))


def test_two_people_can_save_different_rounds(director, officer, revision):
    address = round_address(revision, "Final")
    final = round_data(officer, address, ("3", "300", "4", "400"))
    save_round(director, revision, "10", ("1", "412", "2", "388"))
    officer.client.post(address, final)
    save_round(director, revision, "02", ("1", "412", "3", "388"))
    assert [game.round for game in games(revision)] == ["2", "10", "Final"]


def test_round_saved_after_approval_changes_nothing(director, officer, revision):
    save_round(director, revision, "1", ("1", "412", "2", "388"))
    address = round_address(revision)
    late = round_data(director, address, ("1", "300", "2", "400"))
    decide(officer, revision, "submit-and-approve")
    assert "submitted or approved meanwhile" in text_of(director.client.post(address, late))
    assert games(revision)[0].scores == (412, 388)


def test_entrant_with_games_can_be_replaced_but_not_removed(director, revision):
    save_round(director, revision, "1", ("1", "412", "2", "388"))
    address = reverse("entrants", args=[revision.pk, 1])
    for seen in ("1:11", "3:13"):
        director.client.post(address, {"remove": seen})
    director.client.post(address, {"player": "13", "replace": "1:11"})
    entrants = load_event(revision).sections[0].entrants
    assert {n: each.name for n, each in entrants.items()} == {
        1: "Cy Young", 2: "Bo Ek", 4: "Anna Åberg",
    }  # fmt: skip
    assert games(revision)[0].seats == (1, 2)


def test_same_name_and_date_cannot_be_started_twice(director, revision, pool):
    details = {"name": "OPEN", "date": "2020-01-05", "pool": pool.pk}
    assert "already entered" in text_of(director.client.post(reverse("new_tournament"), details))


def match(user, pool, *scores, **details):
    data = {"date": "2020-01-05", "time": "19:00", "player1": "Ann Lee (11)", "player2": "ek, bo"}
    data |= {"games-TOTAL_FORMS": len(scores), "games-INITIAL_FORMS": 0, **details}
    for index, pair in enumerate(scores):
        data |= {f"games-{index}-score1": pair[0], f"games-{index}-score2": pair[1]}
    return user.client.post(reverse("new_match", args=[pool.slug]), data)


def test_matches_are_rated_by_time_of_day_and_stay_off_the_tournament_lists(officer, client):
    pool = make_pool("elo")
    send_players("id,name\n11,Ann Lee\n12,Bo Ek")
    for scores, time in [(("0", "1"), "20:00"), (("1", "0"), "19:00")]:
        match(officer, pool, scores, time=time)
        decide(officer, Revision.objects.latest("pk"), "submit-and-approve")
    # +12.5 rounds to 13. Then, 26 ahead, she expects 0.54 and loses 13.5, which rounds to 14.
    assert ratings(pool) == {"Bo Ek": 1551, "Ann Lee": 1549}
    assert "Ann Lee – Bo Ek" in text_of(client.get("/players/11/"))
    assert "No tournaments yet" in text_of(client.get("/tournaments/"))
    assert "already entered" in text_of(match(officer, pool, ("1", "0")))


def test_match_adds_an_unknown_name_only_when_told_to(director, pool):
    send_players("id,name\n11,Ann Lee")
    assert "We have no player called “ek, bo”" in text_of(match(director, pool, ("1", "0")))
    match(director, pool, ("400", "300"), ("", ""), ("310", "320"), add_new="on")
    assert [game.round for game in games(Revision.objects.get())] == ["1", "2"]
    assert Player.objects.count() == 2


def test_discarded_draft_is_gone(director, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    director.client.post(reverse("discard_draft", args=[revision.pk]))
    assert not pool.tournaments.exists()


def hidden_version(page):
    return re.search(r'name="version" value="(\d+)"', page.content.decode())[1]


def test_draft_that_changed_is_refused_once_and_shown_with_its_new_warning(
    director, officer, revision
):
    save_round(director, revision, "1", ("1", "412", "2", "388"))
    address = reverse("review", args=[revision.pk])
    seen = hidden_version(director.client.get(address))
    save_round(officer, revision, "2", ("1", "50", "3", "0"))
    page = director.client.post(address, {"do": "submit", "version": seen})
    assert "changed after you opened it" in text_of(page)
    assert "looks like a forfeit" in text_of(page)
    decide(director, revision, "submit", version=hidden_version(page))
    assert revision.state == "submitted"


def test_change_during_a_submission_is_on_the_page_that_refuses_it(
    director, officer, revision, monkeypatch
):
    save_round(director, revision, "1", ("1", "412", "2", "388"), ("3", "400", "4", "300"))
    revision.refresh_from_db()

    def interrupted(revision):
        monkeypatch.undo()
        checked = review._review(revision)
        save_round(officer, revision, "2", ("1", "50", "3", "0"))
        return checked

    monkeypatch.setattr(review, "_review", interrupted)
    data = {"do": "submit", "version": revision.version}
    page = text_of(director.client.post(reverse("review", args=[revision.pk]), data))
    assert "changed after you opened it" in page
    assert "Ann Lee 50 – Cy Young 0" in page


@pytest.mark.parametrize(
    ("action", "state"), [("return", "returned"), ("take-back", "draft"), ("approve", "approved")]
)
def test_deciding_on_a_submission_replays_nothing(officer, revision, monkeypatch, action, state):
    save_round(officer, revision, "1", ("1", "412", "2", "388"))
    decide(officer, revision, "submit")
    monkeypatch.delattr(review, "preview")
    data = {"do": action, "version": revision.version, "reason": "Round 2 is missing"}
    officer.client.post(reverse("review", args=[revision.pk]), data)
    assert Revision.objects.get().state == state


def test_next_stage_shows_only_its_own_rating_changes(officer, pool):
    header = "tournament,date,section,section_date,player1,score1,player2,score2"
    send(pool, "League,2020-01-05,January,2020-01-05,Ann,400,Bo,300", header=header)
    stage = "League,2020-02-05,February,2020-02-05,Cy,400,Di,300"
    send(pool, stage, "--replace", header=header, approve=False)
    page = text_of(officer.client.get(reverse("review", args=[Revision.objects.latest("pk").pk])))
    changes = page.partition("Rating changes")[2].partition("Standings and games")[0]
    assert "Cy New here 1550 +13 1563" in changes
    assert "Ann" not in changes

"""Typing a club night."""

import datetime as dt

import pytest
from django.urls import reverse

from federation.models import Federation, Player
from ratings.players.erase import erase_player
from tests.club_nights import Page, bundle_page, new_evening, save_evening, stored_games
from tests.office import command, make_pool, send_players, text_of
from tournaments.models import Batch, Revision
from tournaments.storage import load_event

ANN_BO = ("Ann Ash", 400, "Bo Birch", 300)
BO_CY = ("Bo Birch", 350, "Cy Clover", 360)
EMPTY = ("", "", "", "")


@pytest.fixture(autouse=True)
def members(db):
    send_players("id,name,aliases\n1,Ann Ash,Annie Ash\n2,Bo Birch,\n3,Cy Clover,")


def reopen(user, batch):
    return Page.at(user, reverse("evening", args=[batch.key]))


def at(time, row=BO_CY):
    return (*row, {"time": time})


def moments():
    """Each game's day of the month and time, in the order in which they were typed."""
    return [f"{each.date.day} {each.time:%H:%M}" for each in Revision.objects.order_by("pk")]


def test_each_row_is_a_single_game_and_a_pair_can_play_twice(director, pool):
    rows = [("ash, ann", "1-0", "2", ""), ("Annie Ash", "1", "Bo Birch (2)", "0"), EMPTY]
    batch = save_evening(director, pool, *rows, ("1", "=", "3", "", {"outcome": "unrated"}))
    assert stored_games(batch=batch, state="draft", author=director, date="2020-03-05") == [
        "Ann Ash – Bo Birch, 1–0",
        "Ann Ash – Bo Birch, 1–0",
        "Ann Ash – Cy Clover, ½–½, unrated",
    ]
    assert all(load_event(each).is_single_game for each in Revision.objects.all())
    assert "The checks found nothing" in text_of(bundle_page(director, batch).response)


def test_tables_of_three_are_taken_where_the_pool_rates_them(director, pool):
    row = (*ANN_BO, "Cy Clover", 200)
    refused = new_evening(director, pool).type(row).send()
    assert "This game has 3 players" in text_of(refused.response)
    refused.send(change_pool=make_pool("betapet").pk).send()
    assert stored_games(tournament__pool__slug="betapet") == [
        "Ann Ash 400 – Bo Birch 300 – Cy Clover 200"
    ]


def test_new_name_is_shown_as_new_before_it_becomes_one_player(director, pool):
    rows = ("Dagny Ek", 400, "Ann Ash", 300), ("Bo Birch", 1, "dagny ek", 2)
    asked = new_evening(director, pool).type(*rows).send()
    assert "New player “Dagny Ek”" in text_of(asked.response)
    assert (Player.objects.count(), Revision.objects.count()) == (3, 0)
    asked.send()
    assert Player.objects.get(name="Dagny Ek", tentative=True).entries.count() == 2


def test_near_name_must_be_chosen_or_declined(director, pool):
    asked = new_evening(director, pool).type(("Cy Clovr", 400, "Ann Ash", 300)).send()
    [(question, choices)] = asked.choices.items()
    assert choices == ["id/3", "new"]
    assert asked.send().choices, "Saving again must not pass for an answer."
    asked.send(**{question: "id/3"})
    assert stored_games() == ["Cy Clover 400 – Ann Ash 300"]


def test_two_spellings_of_a_new_name_can_be_one_player(director, pool):
    rows = ("Dagny Ekholm", 400, "Ann Ash", 300), ("Dagny Ekhlom", 1, "Bo Birch", 2)
    asked = new_evening(director, pool).type(*rows).send()
    first, second = asked.choices
    assert second not in asked.fields
    asked.send(**{second: first})
    assert Player.objects.get(tentative=True).entries.count() == 2


def test_namesakes_are_asked_about_and_a_plus_makes_another(director, pool):
    send_players("id,name\n4,Ann Ash")
    asked = new_evening(director, pool).type(("Ann Ash", 400, "+Bo Birch", 300)).send()
    assert list(asked.choices.values()) == [["id/1", "id/4", "new"], ["id/2", "new"]]
    assert not asked.choices.keys() & asked.fields.keys()
    asked.send(**dict(zip(asked.choices, ["id/4", "new"], strict=True)))
    [section] = load_event(Revision.objects.get()).sections
    assert [(each.id, each.name) for each in section.entrants.values()] == [
        ("4", "Ann Ash"),
        ("P1", "Bo Birch"),
    ]


def test_usernames_match_exactly_but_for_case(director):
    pool = make_pool("elo", names="usernames")
    send_players("id,name\n7,Vasya_77")
    asked = (
        new_evening(director, pool).type(("VASYA_77", 4, "Vasya-77", 3), ("7", 1, "2", 5)).send()
    )
    assert [each.name for each in asked.response.context["questions"]] == ["Vasya-77", "7", "2"]
    assert "id/7" in next(iter(asked.choices.values()))
    asked.send(**dict.fromkeys(asked.choices, "new"))
    assert stored_games() == ["Vasya_77 4 – Vasya-77 3", "7 1 – 2 5"]
    assert Player.objects.get(public_id="7").entries.count() == 1


@pytest.mark.parametrize(
    ("row", "error"),
    [
        (("Ann Ash", 400, "", 300), "Row 2: A player is missing."),
        (("Ann Ash", "", "Bo Birch", ""), "Row 2: Give the scores, or choose a result."),
        (("Ann Ash", 400, "1", 300), "Row 2: Ann Ash is entered as their own opponent."),
        (("Ann Ash", 400, "x" * 151, 300), "Row 2: A name is too long."),
        ((*BO_CY, {"time": "late"}), "Row 2: Enter a valid time."),
    ],
)
def test_mistake_is_marked_and_all_typing_stays(director, pool, row, error):
    page = new_evening(director, pool).type((*ANN_BO, {"time": "23:30"}), row)
    answer = page.send()
    assert error in text_of(answer.response)
    typed = {name: str(value) for name, value in page.fields.items() if name.startswith("games-")}
    assert {name: answer.fields[name] for name in typed} == typed
    assert not Batch.objects.exclude(evening=None)


def test_day_to_come_is_refused(director, pool):
    answer = new_evening(director, pool, "2999-01-01").type(ANN_BO).send()
    assert "This day has not come yet." in text_of(answer.response)


def test_game_without_a_time_is_not_rated_before_the_one_above(director, pool):
    save_evening(director, pool, ANN_BO, (*BO_CY, {"time": "19:00"}), ANN_BO)
    times = list(Revision.objects.order_by("pk").values_list("time", flat=True))
    assert times == [None, dt.time(19), dt.time(19)]


def test_form_that_is_sent_twice_saves_once_and_one_that_went_on_adds_the_rest(director, pool):
    page = new_evening(director, pool).type(ANN_BO, ANN_BO, ("+Cy Clover", 5, "Dagny", 6)).send()
    page.fields |= dict.fromkeys(page.choices, "new")
    page.send()
    page.send()
    assert (len(stored_games()), Player.objects.count()) == (3, 5)
    page.type(ANN_BO).send()
    assert stored_games()[2:] == ["Cy Clover 5 – Dagny 6", "Ann Ash 400 – Bo Birch 300"]
    assert Batch.objects.exclude(evening=None).count() == 1


def test_reopened_evening_is_mended_and_continued(director, pool):
    batch = save_evening(director, pool, ("1", "1-0", "2", ""), ("Dagyn", 1, "3", 2), BO_CY)
    page = reopen(director, batch)
    page.send()
    assert set(Revision.objects.values_list("version", flat=True)) == {0}
    page.type(ANN_BO).type(({"score1": "0-1"},), ({"player1": "Ann Ash"},), EMPTY, at=0).send()
    assert stored_games() == [
        "Ann Ash – Bo Birch, 0–1",
        "Ann Ash 1 – Cy Clover 2",
        "Ann Ash 400 – Bo Birch 300",
    ]
    assert not Player.objects.filter(name="Dagyn")


def test_pool_and_day_can_be_mended_until_a_game_is_submitted(director, pool):
    other = make_pool("screlo")
    batch = save_evening(director, pool, ANN_BO, ("1", 100, "2", 0))
    reopen(director, batch).send(pool=other.pk, day="2020-03-06")
    assert len(stored_games(tournament__pool=other, date="2020-03-06")) == 2
    bundle_page(director, batch).press("submit")
    refused = reopen(director, batch).send(day="2020-03-07")
    assert "its pool and day stay" in text_of(refused.response)


def test_two_pages_keep_each_others_games_and_are_told_of_a_clash(director, officer, pool):
    batch = save_evening(director, pool, ANN_BO, BO_CY)
    mine, theirs = reopen(director, batch), reopen(officer, batch)
    theirs.type(("3", 7, "1", 8)).type(({"score1": 401},), ({"score1": 351},), at=0).send()
    told = mine.type(("2", 5, "1", 6)).type(({"score1": 402},), at=0).send()
    assert "Row 1: Someone has saved this meanwhile as “Ann Ash 401" in text_of(told.response)
    told.send()
    assert stored_games(author=director) == [
        "Ann Ash 402 – Bo Birch 300",
        "Bo Birch 351 – Cy Clover 360",
        "Cy Clover 7 – Ann Ash 8",
        "Bo Birch 5 – Ann Ash 6",
    ]


def test_submitted_evening_is_closed_until_it_is_returned(trusted, officer, pool):
    batch = save_evening(trusted, pool, ANN_BO)
    stale = reopen(trusted, batch).type(BO_CY)
    bundle_page(trusted, batch).press("submit")
    assert reopen(trusted, batch).address == reverse("review_batch", args=[batch.pk])
    refused = stale.send()
    assert "submitted or approved meanwhile" in text_of(refused.response)
    bundle_page(officer, batch).press("return", reason="One is missing")
    assert "One is missing" in text_of(refused.send().response)
    assert len(stored_games(state="returned")) == 2
    bundle_page(trusted, batch).press("approve")
    assert not stored_games(state="approved")


@pytest.mark.parametrize("how", ["emptied", "discarded", "undone"])
def test_evening_that_is_taken_back_leaves_nothing(director, officer, pool, how):
    batch = save_evening(director, pool, ("Dagny", 400, "Ann Ash", 300))
    reopen(director, batch).type(("Edvin", 1, "Dagny", 2)).send().send()
    assert Player.objects.count() == 5
    if how == "emptied":
        reopen(director, batch).type(EMPTY, EMPTY, at=0).send()
    elif how == "discarded":
        bundle_page(director, batch).press("discard")
    else:
        bundle_page(officer, batch).press("approve")
        assert len(stored_games(state="approved")) == 2
        page = officer.client.get(reverse("undo_import", args=[batch.pk]))
        assert "<h1>Undo a club night" in page.text
        command("undo_import", batch.pk)
    assert (Player.objects.count(), pool.tournaments.count()) == (3, 0)
    assert not Batch.objects.filter(undone_at=None).exclude(evening=None)


def test_save_that_is_refused_in_part_stores_none_of_it(director, officer, pool):
    batch = save_evening(director, pool, ANN_BO)
    bundle_page(director, batch).press("submit")
    refused = reopen(officer, batch).type(BO_CY).type(EMPTY, at=0).send()
    assert "A submission cannot be discarded" in text_of(refused.response)
    assert stored_games() == ["Ann Ash 400 – Bo Birch 300"]


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["23:30", "00:10", ""], ["5 23:30", "6 00:10", "6 00:10"]),
        (["23:30", "00:10", "23:50", "00:20"], ["5 23:30", "6 00:10", "5 23:50", "6 00:20"]),
        (["13:00", "05:00", "07:00"], ["5 13:00", "6 05:00", "6 07:00"]),
        (["22:00", "09:30"], ["5 22:00", "5 09:30"]),
        (["00:20", "00:10"], ["5 00:20", "5 00:10"]),
    ],
)
def test_game_after_midnight_is_of_the_next_day(director, pool, times, expected):
    batch = save_evening(director, pool, *map(at, times))
    assert moments() == expected
    page = reopen(director, batch)
    assert page.fields["games-INITIAL_FORMS"] == str(len(times))
    page.send()
    assert moments() == expected
    assert "Club night, 5 Mar 2020 5 Mar 2020" in text_of(director.client.get(reverse("desk")))


def test_night_is_mended_and_moved_with_its_games_after_midnight(director, pool):
    batch = save_evening(director, pool, at("23:30"), at("23:40"), at("00:10"))
    reopen(director, batch).type(EMPTY, ({"time": "00:05"},), at=0).send()
    assert moments() == ["6 00:05", "6 00:10"]
    reopen(director, batch).type(({"time": "23:55"},), at=0).send(day="2020-03-08")
    assert moments() == ["8 23:55", "9 00:10"]


def test_time_that_was_mistyped_as_night_is_mended_to_that_morning(director, pool):
    batch = save_evening(director, pool, at("14:00"), at("01:00"))
    assert moments() == ["5 14:00", "6 01:00"]
    reopen(director, batch).type(({"time": "10:00"},), at=1).send()
    assert sorted(moments()) == ["5 10:00", "5 14:00"]


def test_night_that_is_given_the_day_on_which_it_ended_is_told_so(director, pool):
    page = new_evening(director, pool, Federation.today()).type(at("23:30"), at("00:10"))
    assert "Row 2: This game is after midnight" in text_of(page.send().response)
    assert not Revision.objects.exists()


def test_partly_approved_evening_goes_on_after_its_last_game(trusted, pool):
    batch = save_evening(trusted, pool, at("19:00", ("1", 100, "2", 0)), at("23:00", ANN_BO))
    bundle_page(trusted, batch).press("approve")
    page = reopen(trusted, batch)
    assert "Ann Ash 400 – Bo Birch 300" in text_of(page.response)
    page.type(BO_CY, at("00:15", ("3", 7, "1", 8))).send()
    page.send()
    assert moments() == ["5 19:00", "5 23:00", "5 23:00", "6 00:15"]


def test_second_press_repeats_no_game_of_a_partly_approved_evening(trusted, pool):
    batch = save_evening(trusted, pool, ("1", 100, "2", 0), at("21:00", ANN_BO))
    bundle_page(trusted, batch).press("approve")
    page = reopen(trusted, batch).type(BO_CY)
    page.send()
    page.send()
    assert len(stored_games()) == 3


def test_old_page_does_not_take_back_a_mended_pool_or_day(director, officer, pool):
    other = make_pool("screlo")
    batch = save_evening(director, pool, ANN_BO)
    old = reopen(director, batch)
    reopen(officer, batch).send(pool=other.pk, day="2020-03-06")
    old.type(BO_CY).send()
    assert len(stored_games(tournament__pool=other, date="2020-03-06")) == 2


def test_old_page_does_not_bring_an_erased_name_back(director, pool):
    batch = save_evening(director, pool, ANN_BO)
    old = reopen(director, batch)
    erase_player(Player.objects.get(name="Ann Ash"), [], {}, by=None)
    assert not old.type(BO_CY).send().choices
    assert stored_games() == ["Erased player 400 – Bo Birch 300", "Bo Birch 350 – Cy Clover 360"]


def test_approved_evening_takes_more_games_after_its_last(trusted, pool):
    batch = save_evening(trusted, pool, at("21:00", ANN_BO))
    done = bundle_page(trusted, batch).press("approve")
    assert reverse("evening", args=[batch.key]) in done.response.text
    reopen(trusted, batch).type(BO_CY).send(next="").press("approve")
    assert (len(stored_games(batch=batch, state="approved")), moments()) == (2, ["5 21:00"] * 2)


def test_a_games_own_page_leads_back_to_its_evening(director, pool):
    batch = save_evening(director, pool, ANN_BO)
    page = director.client.get(reverse("review", args=[Revision.objects.get().pk]))
    assert f'href="{reverse("review_batch", args=[batch.pk])}' in page.text

import re

import pytest

from federation.models import Player
from tests.office import save_round, send_players, text_of
from tests.tournaments.entry.round_pages import RoundPage, change_entrants, start_with, stored
from tournaments.models import Section

CLASH = "Someone else saved this round"
FIRST, SECOND = "Ann 400 – Bo 300", "Cy 410 – Di 310"


@pytest.fixture
def revision(director, pool):
    revision = start_with(director, pool)
    save_round(director, revision, "1", ("1", "400", "2", "300"), ("3", "410", "4", "310"))
    return revision


@pytest.fixture
def early(director, revision):
    return RoundPage(director, revision)


@pytest.fixture
def late(officer, revision):
    return RoundPage(officer, revision)


def choice(page, name):
    return {name: re.search(rf'name="{name}" value="(\w+)"', page.text)[1]}


def test_boards_added_by_both_are_kept(revision, early, late):
    early.type(3, "7", "1", "8", "2").save()
    late.type(3, "5", "3", "6", "4").save()
    assert stored(revision) == [FIRST, SECOND, "Gus 1 – Hal 2", "Ed 3 – Flo 4"]


def test_boards_mended_by_each_keep_their_places(revision, early, late):
    early.type(2, score1="411").save()
    late.type(1, score2="301").save()
    assert stored(revision) == ["Ann 400 – Bo 301", "Cy 411 – Di 310"]


def test_removals_on_either_side_stand(revision, early, late):
    early.empty(1).save()
    late.empty(2).type(3, "5", "3", "6", "4").save()
    assert stored(revision) == ["Ed 3 – Flo 4"]


def test_same_board_typed_by_both_is_stored_once(revision, early, late):
    early.type(3, "5", "3", "6", "4").save()
    late.type(3, "7", "1", "8", "2").type(4, "ed", "3", "flo", "4").save()
    assert stored(revision) == [FIRST, SECOND, "Ed 3 – Flo 4", "Gus 1 – Hal 2"]


@pytest.mark.parametrize(
    ("button", "kept"), [("keep_mine", "Ann 402 – Bo 300"), ("keep_theirs", "Ann 401 – Bo 300")]
)
def test_clash_stays_until_it_is_decided_and_spares_the_other_boards(
    revision, early, late, button, kept
):
    early.type(1, score1="401").type(3, "7", "1", "8", "2").save()
    page = late.type(1, score1="402").type(3, "5", "3", "6", "4").save()
    for again in ({}, {"next": ""}, {"look": ""}):
        page = late.save(seen=page.context["seen"], **again)
        assert "Theirs Ann 401 – Bo 300 Yours Ann 402 – Bo 300" in text_of(page)
    assert stored(revision) == ["Ann 401 – Bo 300", SECOND, "Gus 1 – Hal 2"]
    late.save(**choice(page, button))
    assert stored(revision) == [kept, SECOND, "Gus 1 – Hal 2", "Ed 3 – Flo 4"]


def test_clash_is_shown_beside_a_mistake_in_another_row(early, late):
    early.type(1, score1="401").save()
    page = text_of(late.type(1, score1="402").type(3, "5", "3").save())
    assert CLASH in page
    assert "Row 3: A player is missing" in page


def test_mending_what_the_other_took_out_is_a_clash(revision, early, late):
    early.empty(1).save()
    assert "Theirs taken out Yours Ann 402" in text_of(late.type(1, score1="402").save())
    assert stored(revision) == [SECOND]


def test_one_player_paired_differently_is_a_clash(revision, early, late):
    early.type(3, "5", "3", "6", "4").save()
    assert CLASH in text_of(late.type(3, "5", "3", "7", "4").save())
    assert stored(revision) == [FIRST, SECOND, "Ed 3 – Flo 4"]


def test_giving_way_on_a_new_pairing_loses_neither_old_board(revision, early, late):
    early.type(1, score1="401").save()
    page = late.type(1, player2="4").type(2, player2="2").save()
    late.save(**choice(page, "keep_theirs"))
    assert stored(revision) == ["Ann 401 – Bo 300", SECOND]


def test_decision_does_not_cover_what_was_saved_after_it_was_asked(director, revision, early, late):
    early.type(1, score1="401").save()
    page = late.type(1, score1="402").save()
    RoundPage(director, revision).type(1, score1="403").save()
    assert "Theirs Ann 403" in text_of(late.save(**choice(page, "keep_mine")))
    assert stored(revision)[0] == "Ann 403 – Bo 300"


def test_form_that_does_not_say_what_it_was_opened_with_replaces_nothing(revision, late):
    assert CLASH in text_of(late.type(1, score1="402").empty(2).save(seen="0123456789abcdef"))
    assert stored(revision) == [FIRST, SECOND]


def test_untouched_board_goes_to_the_entrant_who_replaced_its_player(director, revision, late):
    send_players("id,name\n30,Ivy")
    change_entrants(director, revision, player="30", replace="1:11")
    late.type(3, "5", "3", "6", "4").save()
    assert stored(revision) == ["Ivy 400 – Bo 300", SECOND, "Ed 3 – Flo 4"]


@pytest.mark.parametrize("typed", ["8", "08", "8 Hal"])
def test_start_number_that_now_means_someone_else_is_refused(director, revision, late, typed):
    send_players("id,name\n30,Ivy")
    change_entrants(director, revision, player="30", replace="8:18")
    page = late.type(3, "7", "1", typed, "2").save()
    page = late.save(seen=page.context["seen"])
    assert "Row 3: “8 Hal” was removed or replaced meanwhile" in text_of(page)
    assert stored(revision) == [FIRST, SECOND]
    late.type(3, player2="ivy").save()
    assert stored(revision)[2] == "Gus 1 – Ivy 2"


def test_name_that_was_mended_meanwhile_is_the_same_player(revision, late):
    Player.objects.filter(name="Ann").update(name="Anne")
    late.type(1, score1="402").save()
    assert stored(revision)[0] == "Anne 402 – Bo 300"


def test_section_made_unrated_is_nobodys_change_to_a_board(revision, early, late):
    Section.objects.update(unrated=True)
    early.type(1, outcome="unrated").type(2, outcome="unrated").save()
    late.type(1, score1="402").save()
    assert stored(revision) == ["Ann 402 – Bo 300, unrated", f"{SECOND}, unrated"]


def test_looking_saves_nothing_and_says_whether_there_is_anything_to_save(revision, early, late):
    late.type(1, score1="401")
    assert "data-unsaved" in late.save(look="").text
    assert stored(revision) == [FIRST, SECOND]
    early.type(1, score1="401").empty(2).save()
    assert "data-unsaved" not in late.save(look="").text

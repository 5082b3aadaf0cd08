import datetime as dt

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Federation
from tests.office import (
    HEADER,
    command,
    decide,
    draft,
    make_pool,
    ratings,
    send,
    send_players,
    text_of,
)
from tournaments.models import Revision

WITH_RESULT = f"{HEADER},result"


def six_games(name, date):
    return "\n".join(f"{name},{date},{n},Ann,{400 + n},Bo,{300 + n}" for n in range(1, 7))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            'Open,2020-01-05,1,Ann Lee,400,"Lee, Ann",300,',
            "Ann Lee is entered as their own opponent",
        ),
        ("Open,2020-01-05,1,Ann,,Bo,,1-0", "The scores are missing"),
        ("Open,2099-01-05,1,Ann,400,Bo,300,", "games in the future"),
        ("Open,2020-02-30,1,Ann,400,Bo,300,", "2020-02-30"),
    ],
)
def test_error_refuses_a_file_and_names_its_row(db, row, message):
    with pytest.raises(CommandError, match=f"row 2: .*{message}"):
        send(make_pool("betapet"), row, header=WITH_RESULT)
    assert not Revision.objects.exists()


def test_table_of_three_needs_a_system_that_rates_it(pool):
    with pytest.raises(CommandError, match="has 3 players, and Elo rates at most 2"):
        send(pool, "Open,2020-01-05,1,Ann,4,Bo,3,Cy,2", header=f"{HEADER},player3,score3")


def test_error_blocks_a_typed_draft_too(director, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    details = {"name": "Open", "date": "2099-01-05", "pool": pool.pk}
    director.client.post(reverse("draft_details", args=[revision.pk]), details)
    assert "games in the future" in text_of(decide(director, revision, "submit"))
    assert revision.state == "draft"


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,Ann,390,Cy,380,", "Ann plays more than once in Round 1"),
        ("2,Ann,390,Cy,380,0-1", "The result goes against the scores"),
        ("2,Ann,50,Cy,0,", "This looks like a forfeit"),
        ("2,Ann,0,Cy,0,", "This looks like a forfeit"),
        ("2,Cy,390,N/A,380,", "“N/A” does not look like a person"),
        (
            ",Bo,300,Ann,400,\nOpen,2020-01-05,3,Cy,390,Ann,380,",
            "This game is entered more than once",
        ),
        ("2,Ann,3900,Cy,380,", "A score looks like a typing mistake"),
        ("2,Ann,39,Cy,380,", "A score looks like a typing mistake"),
    ],
)
def test_approving_import_prints_a_warning_and_goes_on(pool, row, message):
    rows = f"Open,2020-01-05,1,Ann,400,Bo,300,\nOpen,2020-01-05,{row}"
    assert f"row 3: {message}" in send(pool, rows, header=WITH_RESULT).err
    assert "Cy" in ratings(pool)


def test_ordinary_results_give_no_warning(pool):
    assert send(pool, six_games("Open", "2020-01-05")).err == ""
    assert send(pool, "Cup,2020-01-06,1,Ann,1,Bo,0\nCup,2020-01-06,2,Ann,3,Bo,0").err == ""


def test_warning_must_be_acknowledged_and_is_shown_to_the_officer(director, officer, pool):
    revision = draft(director, pool, "Open,2020-01-05,1,Ann,50,Bo,0")
    address = reverse("review", args=[revision.pk])
    page = director.client.post(address, {"do": "submit", "version": revision.version})
    assert "tick this box" in text_of(page)
    decide(director, revision, "submit")
    assert "Ann 50 – Bo 0. Round 1 Checked by the director" in text_of(officer.client.get(address))


def test_one_click_turns_a_score_into_a_forfeit(officer, pool):
    revision = draft(
        officer, pool, "Open,2020-01-05,1,Ann,400,Bo,300\nOpen,2020-01-05,2,Cy,50,Ann,0"
    )
    address = reverse("make_forfeit", args=[revision.pk, 0, 1])
    assert address in officer.client.get(reverse("review", args=[revision.pk])).content.decode()
    officer.client.post(address, {"version": revision.version})
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


@pytest.mark.parametrize("system", ["elo", "betapet"])
def test_performance_far_from_the_rating_is_a_warning(db, system):
    pool = make_pool(system)
    listed = "name,rating\nAnn,900\nBo,2000"
    send_players(listed, "--pool", system, "--as-of", "2019-12-31", "--games", "99")
    assert (
        "Ann did far better than a rating of 900" in send(pool, six_games("Open", "2020-01-05")).err
    )


def test_same_games_under_another_name_are_left_as_a_draft(pool):
    send(pool, six_games("Open", "2020-01-05"))
    before = ratings(pool)
    printed = send(pool, six_games("Winter Open", "2020-05-01"))
    assert "6 of its 6 games are already entered, as Open (2020-01-05)" in printed.err
    assert Revision.objects.get(name="Winter Open").state == "draft"
    assert ratings(pool) == before


def test_duplicate_within_one_file_is_found_too(pool):
    send(pool, six_games("Open", "2020-01-05") + "\n" + six_games("Copy", "2020-01-05"))
    assert [row["games"] for row in command("export_ratings", "--pool", "elo").rows] == ["6", "6"]


def test_one_equal_game_on_another_day_is_no_duplicate(pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    assert send(pool, "Cup,2020-01-12,1,Ann,400,Bo,300").err == ""


@pytest.mark.parametrize(
    ("first", "second", "opponent", "warned"),
    [
        ("", "", "Ann", True),
        (" 10:00", "", "Ann", True),
        (" 10:00", " 15:00", "Ann", False),
        ("", "", "Di", False),
    ],
)
def test_same_day_warns_only_with_shared_players_and_no_times(
    pool, first, second, opponent, warned
):
    send(pool, f"Open,2020-01-05{first},1,Ann,400,Bo,300")
    printed = send(pool, f"Cup,2020-01-05{second},1,Cy,410,{opponent},310")
    assert ("shares its day and players with Open" in printed.err) is warned


def test_files_own_warnings_reach_the_officer(director, officer, pool):
    send_players("id,name\n3,Cy Dahl")
    header = "tournament,date,player1,id1,score1,player2,score2"
    revision = draft(director, pool, "Open,2020-01-05,Pat Visitor,3,400,Bo,300", header)
    decide(director, revision, "submit")
    page = text_of(officer.client.get(revision.get_absolute_url()))
    assert (
        "The id 3 belongs to Cy Dahl, and the file says “Pat Visitor”. In the file Checked" in page
    )


def test_games_of_today_are_taken_and_those_of_tomorrow_are_not(pool):
    today = Federation.today()
    send(pool, f"Open,{today},1,Ann,400,Bo,300")
    with pytest.raises(CommandError, match="has games in the future"):
        send(pool, f"Cup,{today + dt.timedelta(days=1)},1,Ann,410,Bo,300")


def test_one_score_among_points_looks_like_a_typing_mistake(pool):
    said = send(pool, "Open,2020-01-05,1,Ann,11,Bo,0\nOpen,2020-01-05,1,Cy,1,Di,0").err
    assert "A score looks like a typing mistake: Ann 11 – Bo 0" in said

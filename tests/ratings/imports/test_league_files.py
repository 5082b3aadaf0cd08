"""A league from a file: one table, games rated on their days, and a sheet that grows."""

import datetime as dt

import pytest
from django.urls import reverse

from tests.office import command, make_pool, press, ratings, send, sheet, text_of, upload, with_file
from tournaments.models import Tournament

HEADER = "tournament,date,player1,score1,player2,score2"
JANUARY = "Liga,2020-01-05,Ann,400,Bo,300\nLiga,2020-01-12,Cy,410,Di,300"
FEBRUARY = "Liga,2020-02-02,Bo,420,Cy,300\nLiga,2020-02-09,Ann,430,Cy,300"


def table(client):
    [league] = Tournament.objects.all()
    rows = client.get(f"/api/v1/tournaments/{league.pk}").json()["league"]
    return {row["player"]["name"]: row["points"] for row in rows}


def test_table_is_there_before_anyone_has_played_twice(pool, client):
    send(pool, JANUARY, "--league", header=HEADER)
    assert table(client) == {"Ann": 1, "Cy": 1, "Bo": 0, "Di": 0}


@pytest.mark.parametrize("rows", [f"{JANUARY}\n{FEBRUARY}", FEBRUARY], ids=["longer", "next"])
def test_later_sheet_adds_its_days(pool, client, rows):
    send(pool, JANUARY, "--league", header=HEADER)
    send(pool, rows, "--league", "--replace", header=HEADER)
    assert table(client) == {"Ann": 2, "Cy": 1, "Bo": 1, "Di": 0}


def test_sheet_of_one_game_can_grow(pool, client):
    send(pool, JANUARY.split("\n")[0], "--league", header=HEADER)
    send(pool, JANUARY, "--league", "--replace", header=HEADER)
    assert table(client) == {"Ann": 1, "Cy": 1, "Bo": 0, "Di": 0}


def test_longer_sheet_can_correct_an_earlier_day(pool, client):
    send(pool, JANUARY, "--league", header=HEADER)
    rows = f"{JANUARY.replace('400', '200')}\n{FEBRUARY}"
    send(pool, rows, "--league", "--replace", "--reason", "Misread", header=HEADER)
    assert table(client) == {"Ann": 1, "Cy": 1, "Bo": 2, "Di": 0}


def test_games_are_rated_on_their_own_days(pool):
    league, loose = pool, make_pool("elo", "loose")
    between = "Cup,2020-01-20,Di,400,Ann,300"
    send(league, f"{JANUARY}\n{FEBRUARY}", "--league", header=HEADER)
    send(league, between, header=HEADER)
    send(loose, f"{JANUARY}\n{between}\n{FEBRUARY}", "--separate-games", header=HEADER)
    command("recalculate")
    assert len(ratings(league)) == 4
    assert ratings(league) == ratings(loose)


def test_season_is_offered_as_a_league_and_has_one_page_and_download(officer, pool, client):
    days = [dt.date(2020, 1, 1) + dt.timedelta(n) for n in range(300)]
    rows = "\n".join(f"Liga,{day},Ann,{400 + n},Bo,300" for n, day in enumerate(days))
    address = upload(officer, pool, sheet(rows, HEADER))
    assert "This looks like a league." in text_of(officer.client.get(address))
    page = officer.client.post(address, {"do": "read", "grouping": "league"})
    press(officer, address, "approve", grouping="league", shown=page.context["shown"])
    assert table(client) == {"Ann": 300, "Bo": 0}

    league = Tournament.objects.get()
    text = text_of(client.get(league.get_absolute_url()))
    assert "All stages Standings" in text
    assert "Days of play 300" in text
    assert text.index("Ann 699 – Bo 300") < text.index("Ann 400 – Bo 300")
    download = client.get(reverse("export_tournament", args=[league.pk, "csv"])).getvalue()
    for flags in [], ["--league"]:
        printed = with_file("import_results", download.decode(), "--pool", pool.slug, *flags)
        assert "already here, unchanged" in printed.out


MARCH = "Liga,2020-03-01,Di,440,Bo,300"


@pytest.mark.parametrize(
    "rows",
    [
        f"Liga,2020-01-20,Di,450,Ann,300\n{MARCH}",
        f"Liga,2020-02-09,Ann,430,Cy,300\nLiga,2020-02-09,Di,450,Ann,300\n{MARCH}",
    ],
    ids=["a day that was reported late", "the last day again"],
)
def test_weeks_sheet_leaves_the_other_days(pool, client, rows):
    send(pool, f"{JANUARY}\n{FEBRUARY}", "--league", header=HEADER)
    send(pool, rows, "--league", "--replace", header=HEADER)
    assert table(client) == {"Ann": 2, "Di": 2, "Cy": 1, "Bo": 1}


def test_whole_sheet_can_move_a_day(pool, client):
    send(pool, f"{JANUARY}\n{FEBRUARY}", "--league", header=HEADER)
    moved = JANUARY.replace("01-05", "01-06")
    send(pool, f"{moved}\n{FEBRUARY}", "--league", "--replace", header=HEADER)
    assert table(client) == {"Ann": 2, "Cy": 1, "Bo": 1, "Di": 0}


def test_league_of_one_name_a_year_later_is_another_season(pool):
    send(pool, f"{JANUARY}\n{FEBRUARY}", "--league", header=HEADER)
    send(pool, JANUARY.replace("2020", "2021"), "--league", header=HEADER)
    assert Tournament.objects.count() == 2


def test_staff_see_one_table_and_a_list_of_the_days(officer, pool):
    days = [dt.date(2020, 1, 1) + dt.timedelta(n) for n in range(30)]
    rows = "\n".join(f"Liga,{day},Ann,{400 + n},Bo,300" for n, day in enumerate(days))
    send(pool, rows, "--league", header=HEADER, approve=False)
    revision = Tournament.objects.get().revisions.get()
    review = officer.client.get(reverse("review", args=[revision.pk]))
    assert review.text.count('class="table standings"') == 1
    for words in ("1 Ann 30", "Day by day", "Days of play: 30", "Ann 429 – Bo 300"):
        assert words in text_of(review)
    draft = officer.client.get(reverse("draft", args=[revision.pk]))
    assert "2020-01-01 + Section or stage Days of play: 30" in text_of(draft)


def test_later_days_join_a_league_that_is_not_yet_approved(pool, client):
    send(pool, JANUARY, "--league", header=HEADER, approve=False)
    send(pool, FEBRUARY, "--league", "--replace", header=HEADER)
    assert table(client) == {"Ann": 2, "Cy": 1, "Bo": 1, "Di": 0}


def test_part_of_a_day_warns_of_the_games_that_it_would_delete(pool):
    season = f"{JANUARY}\nLiga,2020-01-12,Ann,440,Bo,300\n{FEBRUARY}"
    send(pool, season, "--league", header=HEADER)
    late = "Liga,2020-01-12,Di,450,Bo,300"
    printed = send(pool, late, "--league", "--replace", "--dry-run", header=HEADER)
    assert "fewer games on 2020-01-12 than are here" in printed.err

"""Separate games from a file, by command and by page, and back out again."""

from django.urls import reverse

from federation.models import Federation, Player, Pool
from tests.office import command, press, ratings, send, sheet, text_of, upload, with_file
from tests.tournaments.formats.programs.pgn_games import online
from tournaments.models import Revision, Tournament

HEADER = "date,game_id,player1,score1,player2,score2"
GAMES = (
    "2020-03-05T22:00:00Z,007,Vasya_77,400,lena,300\n2020-03-05T18:00:00Z,=g2,Vasya-77,350,LENA,360"
)


def test_page_says_what_it_chose_and_reads_by_the_pool_and_the_federation(officer, pool):
    Pool.objects.update(names=Pool.Names.USERNAMES)
    federation = Federation.current()
    federation.time_zone = "Europe/Moscow"
    federation.save()
    address = upload(officer, pool, sheet(f"{GAMES}\n2020-03-07,g3,lena,390,Lena_,380", HEADER))
    page = officer.client.get(address)
    assert ("Read as separate games" in text_of(page), page.context["warnings"]) == (True, [])
    overruled = officer.client.post(address, {"do": "read", "grouping": "tournaments"})
    assert "The name of the tournament is missing." in text_of(overruled)

    press(officer, address, "approve")
    stored = Revision.objects.rated().values_list("tournament__game_id", "date", "time")
    assert {id: f"{day} {time}" for id, day, time in stored} == {
        "007": "2020-03-06 01:00:00",
        "=g2": "2020-03-05 21:00:00",
        "g3": "2020-03-07 None",
    }
    assert {each.name for each in Player.objects.all()} == {"Vasya_77", "Vasya-77", "lena", "Lena_"}


def test_casual_game_of_a_site_is_approved_with_the_rest_and_not_rated(officer, pool):
    export = "\n".join([online(), online(Event="Casual blitz game", Black="Ida")])
    press(officer, upload(officer, pool, export, "games.pgn"), "approve")
    command("recalculate")
    assert (Revision.objects.rated().count(), set(ratings(pool))) == (2, {"Vera", "Otto"})


def test_newest_first_is_rated_in_order_of_time(pool):
    rows = "2020-03-05,21:00,Ann,Bo,0-1\n2020-03-05,18:00,Ann,Bo,1-0"
    printed = send(pool, rows, header="date,time,white,black,result")
    assert ("Read as separate games" in printed.out, printed.err) == (True, "")
    command("recalculate")
    # From 1550, Ann wins 25 × 0.5, and then loses 25 × 0.54 as the favourite by 26 points.
    assert ratings(pool) == {"Ann": 1549, "Bo": 1551}


def test_export_has_ids_only_where_there_are_any_and_imports_as_unchanged(pool, client):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    send(pool, "2020-02-05 19:00,,Ann,410,Bo,300", header=HEADER)
    assert "game_id" not in command("export_results", "--pool", pool.slug).out
    send(pool, GAMES, header=HEADER)
    export = command("export_results", "--pool", pool.slug)
    assert [row["game_id"] for row in export.rows] == ["", "", "'=g2", "007"]
    again = with_file("import_results", export.out, "--pool", pool.slug, "--approve")
    assert ("Events: 0." in again.out, Revision.objects.count()) == (True, 4)

    game = Tournament.objects.get(game_id="007")
    download = client.get(reverse("export_tournament", args=[game.pk, "csv"])).getvalue()
    again = with_file("import_results", download.decode(), "--pool", pool.slug, "--approve")
    assert ("Events: 0." in again.out, Revision.objects.count()) == (True, 4)

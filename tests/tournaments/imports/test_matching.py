import pytest
from django.core.management import CommandError

from federation.models import Player
from federation.names.resemblance import NameIndex
from tests.office import command, ratings, send, send_players, with_file

WITH_IDS = "tournament,date,round,player1,id1,score1,player2,id2,score2"


def rated_ids(pool):
    return [row["id"] for row in command("export_ratings", "--pool", pool.slug).rows]


def pgn(white, fide_id, day):
    tags = {"Event": "Open", "Date": f"2020.01.{day}", "White": white, "Black": "Bo Ek"}
    tags |= {"Result": "1-0", "WhiteFideId": fide_id}
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n"


def test_name_matches_the_one_player_who_has_it_or_has_it_as_an_alias(pool):
    send_players("id,name,aliases\n1,Jan Åberg,\n2,Bo Ek,Bosse")
    send(pool, 'Open,2020-01-05,1,"ABERG, Jan",400,bosse,300')
    assert rated_ids(pool) == ["1", "2"]


def test_two_candidates_are_an_error_and_an_id_settles_it(pool):
    send_players("id,name\n1,Ann Lee\n2,Ann Lee")
    with pytest.raises(
        CommandError, match=r"row 2: “Ann Lee” could be Ann Lee \(1\), Ann Lee \(2\)"
    ):
        send(pool, "Open,2020-01-05,1,Ann Lee,400,Bo,300")
    send(pool, "Open,2020-01-05,1,Ann Lee,002,400,Ann Lee,1,300", header=WITH_IDS)
    assert rated_ids(pool) == ["2", "1"]


def test_id_decides_against_the_name_with_a_warning(pool):
    send_players("id,name\n1,Ann Lee\n2,Bo Ek")
    printed = send(pool, "Open,2020-01-05,1,Bo Ek,1,400,Cy,,300", header=WITH_IDS)
    assert "The id 1 belongs to Ann Lee, and the file says “Bo Ek”" in printed.err
    assert list(ratings(pool)) == ["Ann Lee", "Cy"]


def test_unknown_id_makes_a_player_whom_rows_without_it_find(pool):
    rows = "Open,2020-01-05,1,Ann,,400,Bo,,300\nCup,2020-01-06,1,Ann,0078,400,Bo,,300"
    send(pool, rows, header=WITH_IDS)
    assert rated_ids(pool) == ["78", "P1"]


def test_membership_numbers_imported_later_never_take_over_a_generated_id(pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    send_players("id,name\n1,Cy\n2,Di")
    assert list(ratings(pool)) == ["Ann", "Bo"]


def test_command_lists_new_players_that_resemble_existing_ones(pool):
    send_players("id,name\n1,Margit Hazelwick")
    printed = send(pool, "Open,2020-01-05,1,Margit Hazlewick,400,Bo,300")
    assert "“Margit Hazlewick” is a new player, and resembles Margit Hazelwick (1)" in printed.err


def test_fide_id_is_kept_apart_and_finds_its_player_again(pool):
    send_players("id,name\n1234567,Cy Young")
    for name, day in [("Lee, Annabel", "05"), ("Lee, A", "06")]:
        with_file("import_results", pgn(name, 1234567, day), "--pool", "elo", "--approve")
    assert list(ratings(pool)) == ["Lee, Annabel", "Bo Ek"]
    assert Player.objects.get(outside_ids__value="fide:1234567").public_id == "P1"


def test_another_fide_id_is_another_person(pool):
    for fide_id, day in [(1234567, "05"), (7654321, "06"), (1234567, "07")]:
        with_file("import_results", pgn("Ann Lee", fide_id, day), "--pool", "elo", "--approve")
    rows = command("export_ratings", "--pool", "elo").rows
    assert sorted(row["games"] for row in rows if row["player"] == "Ann Lee") == ["1", "2"]


@pytest.mark.parametrize(
    ("name", "similar"),
    [
        ("margit hazlewick", True),
        ("hazelwick margit", True),
        ("margit hazel", True),
        ("m hazelwick", True),
        ("margit anne hazelwick", True),
        ("margithazelwick", True),
        ("margit ashgroove", False),
        ("tobias hazelwick", False),
        ("margit hazelwick 2", False),
    ],
)
def test_what_resembles_a_name(name, similar):
    index = NameIndex()
    index.add("margit hazelwick")
    assert index.like(name) == ["margit hazelwick"] * similar


def test_list_with_several_outside_ids_finds_its_players_again_after_an_edit(officer):
    listed = "name,outside_id\nAnn Ek,fide:123456|ECF:123a"
    send_players(listed)
    edit = {"name": "Ann Ek", "outside_id_lines": "fide:0123456\necf:123A"}
    officer.client.post("/office/players/P1/", edit)
    send_players(listed)
    assert Player.objects.count() == 1
    assert [each.value for each in Player.objects.get().outside_ids.all()] == [
        "ecf:123A",
        "fide:123456",
    ]

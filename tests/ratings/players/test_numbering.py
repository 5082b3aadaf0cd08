"""A member list gives numbers to players who came from results."""

from collections import Counter

import pytest
from django.core.management import CommandError
from django.db import transaction

from federation.database import writing
from federation.models import DETAILS, Alias, Change, Membership, OutsideId, Player
from ratings.models import Merge, Restatement, SetRating
from ratings.players.merge import merge_players
from ratings.players.numbering import give_numbers
from tests.office import command, draft, make_pool, press, send, send_players, text_of, upload
from tournaments.models import Batch, Entry, Revision


@pytest.fixture
def played(pool):
    send(pool, "Open,2020-01-05,1,Ann Lee,400,Bo Ek,300")
    send_players("name,club,birth_year,fide_id\nAnn Lee,Eastmere,1980,123456")
    command("recalculate")


def rated():
    rows = command("export_ratings", "--pool", "elo").rows
    return [(row["id"], row["player"], row["rating"], row["games"]) for row in rows]


def register():
    rows = command("export_players").rows
    return [(row["id"], row["club"], row["birth_year"], row["outside_id"]) for row in rows]


def test_number_goes_to_the_player_of_that_name_with_all_that_they_have(played, client):
    said = send_players("id,name\n500,Ann Lee\n501,Cy Young").out
    assert "Ann Lee (P1): id → 500" in said
    assert "New players: 1. Changed: 1." in said
    assert rated() == [("500", "Ann Lee", "1563", "1"), ("P2", "Bo Ek", "1537", "1")]
    assert ("500", "Eastmere", "1980", "fide:123456") in register()
    assert Player.objects.current().count() == 3
    assert client.get("/players/P1/").url == "/players/500/"
    assert not Restatement.objects.exists()


def test_its_rating_needs_no_game_count_and_follows_the_games(played):
    send_players("id,name,rating\n500,Ann Lee,1800", "--pool", "elo", "--as-of", "2020-02-01")
    assert rated()[0] == ("500", "Ann Lee", "1800", "1")


def test_officer_links_another_name_by_search_or_says_that_it_is_someone_else(played, officer):
    review = upload(officer, None, "id,name\n500,Annie Thorn\n501,Bo Ek", page="upload_players")
    assert "Bo Ek (P2) → 501" in text_of(officer.client.get(review))
    press(officer, review, "import", **{"who-id/500": "id/P1", "who-id/501": "new"})
    assert rated() == [("500", "Annie Thorn", "1563", "1"), ("P2", "Bo Ek", "1537", "1")]
    assert Player.objects.called("Ann Lee").get().public_id == "500"


def test_two_members_of_that_name_are_told_apart_by_club_or_refused(played):
    with pytest.raises(CommandError, match=r"new id 500 could be Ann Lee \(P1\).*--keep-apart"):
        send_players("id,name\n500,Ann Lee\n501,Ann Lee")
    send_players("id,name,club\n500,Ann Lee,Saltholm\n501,Ann Lee,Eastmere")
    assert rated()[0][0] == "501"


@pytest.mark.parametrize(
    "sent",
    [
        ["id,name\n500,Ann Lee", "--keep-apart"],
        ["id,name,birth_year\n500,Ann Lee,2010"],
        ["id,name,fide_id\n500,Ann Lee,654321"],
        ["id,name\n500,Ann Lee\nP1,Ann Lee"],
    ],
)
def test_someone_else_of_that_name_is_a_new_player(played, sent):
    send_players(*sent)
    assert rated()[0][0] == "P1"
    assert Player.objects.current().filter(name="Ann Lee").count() == 2


def test_member_of_another_club_is_asked_about(played):
    with pytest.raises(CommandError, match=r"could be Ann Lee \(P1\)"):
        send_players("id,name,club\n500,Ann Lee,Saltholm")


def test_one_player_gets_one_number(played, officer):
    review = upload(officer, None, "id,name\n500,Ann Lee\n501,Cy Young", page="upload_players")
    page = press(officer, review, "import", **{"who-id/501": "id/P1"})
    assert "Ann Lee cannot get the id 501, having been given 500" in text_of(page)
    assert Player.objects.count() == 2


def test_undoing_the_list_takes_the_number_back_with_the_games_played_since(played, pool):
    before = register()
    listed = "id,name,club,rating\n500,Ann Lee,Eastmere SC,1800"
    send_players(listed, "--pool", "elo", "--as-of", "2020-02-01")
    batch = Batch.objects.first()
    send(pool, "Gala,2020-03-05,1,Ann Lee,400,Bo Ek,400")
    command("recalculate")
    command("undo_import", batch.pk)
    # 1563 against 1537 expects 0.54, so the draw moves each by 25 × 0.04.
    assert rated() == [("P1", "Ann Lee", "1562", "2"), ("P2", "Bo Ek", "1538", "2")]
    assert (register(), Player.objects.count()) == (before, 2)
    assert not Restatement.objects.filter(before=None).exists()


def test_official_list_from_before_the_number_still_verifies(played):
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    send_players("id,name\n500,Ann Lee")
    assert "confirmed" in command("verify_list", "--all").out


def all_about_merges():
    """What is stored, with players by their public ids, and without ids and times."""
    names = dict(Player.objects.values_list("pk", "public_id"))
    found = {}
    for model in [Player, Entry, SetRating, Alias, OutsideId, Membership, Change, Merge]:
        found[model] = Counter()
        for row in model.objects.values():
            for field in model._meta.concrete_fields:
                if field.related_model is Player:
                    row[field.attname] = names.get(row[field.attname])
            found[model][repr(row | {"id": None, "at": None})] += 1
    found["drafts"] = list(
        Revision.objects.filter(version__gt=Revision().version).values_list("name")
    )
    return found


def test_numbers_that_are_given_at_once_store_what_a_merge_for_each_would(played, director, pool):
    fide = make_pool("fide")
    send(fide, "Cup,2020-03-05,1,Ann Lee,400,Bo Ek,300")
    draft(director, pool, "Spring,2020-04-05,1,Bo Ek,400,Cy Young,300")
    listed = "name,aliases,birth_year,rating,member_from\nBo Ek,Bosse,2010,1700,2019-01-01"
    send_players(f"{listed}\nDi Falk,,,,", "--pool", "elo", "--as-of", "2019-06-01", "--games", "9")
    Alias.objects.create(player=Player.objects.get(name="Ann Lee"), name="ANN LEE")

    def numbers():
        return [(each, each.public_id[1:]) for each in Player.objects.order_by("pk")]

    with writing():
        for player, number in numbers():
            details = {each.name: getattr(player, each.name) for each in DETAILS}
            copy = Player.objects.create(
                public_id=number, name=player.name, tentative=True, **details
            )
            merge_players(player, copy, by=None)
        one_by_one = all_about_merges()
        transaction.set_rollback(True)
    with writing():
        assert len(give_numbers(numbers(), by=None)) == 4
    assert all_about_merges() == one_by_one
    assert one_by_one["drafts"] == [("Spring",)]


def test_list_makes_no_query_for_each_number_or_detail(pool, django_assert_max_num_queries):
    games = [f"Open,2020-01-05,1,Ann {n},400,Bo {n},300" for n in range(150)]
    send(pool, "\n".join(games))
    with django_assert_max_num_queries(100):
        send_players("id,name,club\n" + "\n".join(f"{n + 1},Ann {n},Eastmere" for n in range(150)))
    assert (
        Player.objects.current().filter(club__name="Eastmere", merged__isnull=False).count() == 150
    )


def test_numbered_player_gets_the_club_that_the_list_moves_them_to(played):
    send_players("name,club\nBo Ek,Saltholm")
    send_players("id,name,club\n500,Bo Ek,Saltholm Chess Club")
    assert Player.objects.get(public_id="500").club.name == "Saltholm Chess Club"

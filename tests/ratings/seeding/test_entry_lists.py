import csv
import datetime as dt
import io

import pytest
from django.urls import reverse

from federation.models import Change, Membership, Player
from ratings.models import Merge
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from ratings.seeding.seeds import Seeding
from tests.entry_lists import DAY, file_of, list_form, seed, settle, who
from tests.office import command, draft, make_pool, player, send, send_players, text_of
from tournaments.models import Batch, EntryList, EntryListName


@pytest.fixture(autouse=True)
def players(pool):
    send_players(
        """
        id,name,rating,games,as_of
        1,Ann Lee,1700,30,2020-01-01
        2,Bo Ek,1700,40,2020-01-01
        3,Abe Young,1700,30,2020-01-01
        4,Di Late,1800,30,2020-02-10
        5,Ann Lee,,,
        """,
        *("--pool", pool.slug),
    )
    command("recalculate")


def add(user, entry_list, **data):
    return user.client.post(entry_list.get_absolute_url(), {"do": "add", **data}, follow=True)


def details(entry_list):
    return reverse("entry_list_details", args=[entry_list.pk])


def test_rating_then_games_then_name_and_the_unrated_last(director, pool):
    entry_list = seed(director, pool, "Zed Newby\n5\n1\n2\n3\n4")
    assert who(entry_list) == ["4", "2", "3", "1", "5", "+Zed Newby"]


def test_official_list_with_the_live_rating_of_one_who_is_not_on_it(director, pool):
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    send(pool, "Open,2020-02-05,1,Abe Young,400,Bo Ek,300")
    command("recalculate")
    assert who(seed(director, pool, "2\n3\n4")) == ["4", "3", "2"]
    official = seed(director, pool, "2\n3\n4", ratings=f"{pool.pk}/2020-01-31")
    page = text_of(director.client.get(official.get_absolute_url()))
    assert "1 Di Late live rating 4 1800 Edit 2 Bo Ek 2 1700 Edit 3 Abe Young 3 1700" in page

    Player.objects.create(public_id="20", name="Bo Ekberg")
    merge_players(player("2"), player("20"), by=None)
    assert [each.rating for each in Seeding(official).seeds] == [1800, 1700, 1700]

    other = list_form(make_pool("glicko2"), "", ratings=f"{pool.pk}/2020-01-31")
    assert "another pool" in text_of(director.client.post(reverse("new_entry_list"), other))


def test_latecomer_moves_the_cut_between_divisions(director, pool):
    entry_list = seed(director, pool, "1\n2\n3", sizes="2")
    add(director, entry_list, player="Di Late (4)")
    rows = csv.reader(io.StringIO(file_of(director, entry_list, "csv").decode("utf-8-sig")))
    assert [" ".join(row[:3]) for row in rows][1:] == ["A 1 4", "A 2 2", "B 1 3", "B 2 1"]
    assert file_of(director, entry_list, "xlsx").startswith(b"PK")


def test_playing_up_moves_nobody_else_and_can_be_taken_back(director, pool):
    entry_list = seed(director, pool, "1\n2\n3\n4", sizes="2")
    row = entry_list.names.get(player=player("1"))
    address = reverse("entry_list_name", args=[entry_list.pk, row.pk])

    def move(division, seen):
        director.client.post(address, {"player": "Ann Lee (1)", "division": division, "seen": seen})
        divisions = Seeding(entry_list).divisions
        return {name: [s.entered.player.public_id for s in seeds] for name, seeds in divisions}

    assert move("A", "Ann Lee (1)") == {"A": ["4", "2", "1"], "B": ["3"]}
    assert move("", "Ann Lee (1)") == {"A": ["4", "2", "1"], "B": ["3"]}, "from a stale page"
    assert move("", "Ann Lee (1) A") == {"A": ["4", "2"], "B": ["3", "1"]}


def test_nobody_is_a_non_member_before_the_first_period(director, pool):
    Membership.objects.create(player=player("1"), first_day=dt.date(2020, 3, 8))
    assert not Seeding(seed(director, pool, "2")).seeds[0].is_non_member


def test_non_members_are_marked_on_the_screen_alone_and_only_if_there_are_members(director, pool):
    entry_list = seed(director, pool, "1\n2\nJan Newby")
    assert "not a member" not in text_of(director.client.get(entry_list.get_absolute_url()))
    Membership.objects.create(player=player("1"), last_day=dt.date(2020, 3, 7))
    Membership.objects.create(player=player("2"), last_day=dt.date(2020, 3, 6))
    assert [each.is_non_member for each in Seeding(entry_list).seeds] == [True, False, True]
    page = director.client.get(entry_list.get_absolute_url()).text
    assert page.count('d-print-none">not a member') == 2
    assert b"member" not in file_of(director, entry_list, "csv")
    Player.objects.filter(public_id="2").update(unlisted=True)
    assert [each.is_non_member for each in Seeding(entry_list).seeds] == [False, False, True]


def test_forms_that_are_sent_twice_double_nothing(director, pool):
    data = list_form(pool, "Ann Lee\nBo Ek\nJan Newby")
    for _time in range(2):
        director.client.post(reverse("new_entry_list"), data)
    entry_list = EntryList.objects.get()
    for _time in range(2):
        page = add(director, entry_list, names="Di Late")
    assert "not added again: Di Late" in text_of(page)
    settle(director, entry_list, "Ann Lee", "<small>1")
    add(director, entry_list, names=data["names"])
    assert who(entry_list) == ["4", "2", "1", "+Jan Newby"]
    assert Change.objects.filter(what="entry_list", by=director).exists()


def test_form_that_is_used_again_for_another_event_asks_first(director, pool):
    data, address = list_form(pool, "Bo Ek"), reverse("new_entry_list")
    director.client.post(address, data)
    page = director.client.post(address, data | {"name": "Autumn"})
    assert "already made “Spring”" in text_of(page)
    director.client.post(
        address, data | {"name": "Autumn", "key": page.context["form"]["key"].value()}
    )
    assert [each.name for each in EntryList.objects.all()] == ["Autumn", "Spring"]


def test_stale_details_overwrite_nothing_at_first(director, officer, pool):
    entry_list, data = (
        seed(director, pool, "1"),
        {"name": "Spring", "day": DAY, "pool": pool.pk, "version": 0},
    )
    officer.client.post(details(entry_list), data | {"sizes": "8"})
    page = director.client.post(details(entry_list), data | {"rounds": 7})
    assert "was changed after you opened" in text_of(page)
    assert EntryList.objects.values_list("sizes", "rounds").get() == ([8], None)
    director.client.post(details(entry_list), page.context["form"].data)
    assert EntryList.objects.values_list("sizes", "rounds").get() == ([], 7)


def test_one_player_cannot_be_entered_twice_by_an_answer(director, pool):
    entry_list = seed(director, pool, "1\nAnn Leee")
    assert "already entered" in text_of(settle(director, entry_list, "Ann Leee", "<small>1"))
    assert who(entry_list) == ["1", "?Ann Leee"]


def test_two_newcomers_of_one_name_do_not_both_become_a_later_player(director, pool):
    entry_list = seed(director, pool, "name,club\nJan Newby,East\nJan Newby,West")
    send_players("id,name\n6,Jan Newby")
    assert who(entry_list) == ["?Jan Newby", "?Jan Newby"]


def test_merge_shows_one_entrant_and_its_undo_two(director, pool):
    entry_list = seed(director, pool, "1\n5")
    merge_players(player("1"), player("5"), by=None)
    assert who(entry_list) == ["5"]
    undo_merge(Merge.objects.get(), by=None)
    command("recalculate")
    assert who(entry_list) == ["1", "5"]


def test_list_holds_no_player_back_and_takes_no_namesake_in_their_place(director, officer, pool):
    drafted = draft(director, pool, "Cup,2020-02-05,1,Jan Newby,400,Bo Ek,300")
    send_players("id,name\n6,Eva Fresh")
    entry_list = seed(director, pool, "5\n6\nJan Newby")
    assert who(entry_list) == ["5", "6", "P1"]
    officer.client.post(reverse("delete_player", args=["5"]))
    command("undo_import", Batch.objects.latest("pk").pk)
    director.client.post(reverse("discard_draft", args=[drafted.pk]))
    assert who(entry_list) == ["+Ann Lee", "+Eva Fresh", "+Jan Newby"]


def test_erasure_takes_the_person_off_every_list(director, pool):
    lists = [seed(director, pool, names) for names in ("2\nNewby, Jan", "2\n3")]
    send_players("id,name\n6,Jan Newby")
    add(director, lists[1], player="6")
    for each in lists:
        file_of(director, each, "t/")
    erase_player(player("6"), [], {}, by=None)
    assert list(map(who, lists)) == [["2"], ["2", "3"]]
    assert "Newby" not in str(list(EntryListName.objects.values()))


def test_desk_has_ones_own_lists_until_they_are_deleted(director, stranger, officer, pool):
    entry_list = seed(director, pool, "1\n2")
    shown = [
        "Spring" in text_of(each.client.get("/desk/")) for each in (director, stranger, officer)
    ]
    assert shown == [True, False, True]
    row = reverse("entry_list_name", args=[entry_list.pk, entry_list.names.first().pk])
    for _time in range(2):
        assert director.client.post(row, {"do": "remove"}).status_code == 302
    assert who(entry_list) == ["2"]
    director.client.post(details(entry_list), {"do": "delete"})
    assert not EntryListName.objects.exists()
    assert "Entry lists" not in text_of(director.client.get("/desk/"))

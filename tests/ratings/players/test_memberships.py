"""Periods of membership: on a player's page, for many at once, and in player lists."""

import datetime as dt
import re
from itertools import permutations

import pytest
from django.urls import reverse

from federation.models import Change, Club, Membership, Player
from ratings.players.erase import erase_player
from ratings.players.merge import merge_players, undo_merge
from tests.office import command, confirm, player, press, send, send_players, text_of, upload
from tournaments.models import Batch

HEADINGS = "id,name,member_from,member_until"
Y2020 = {"first_day": "2020-01-01", "last_day": "2020-12-31"}
Y2021 = {"first_day": "2021-01-01", "last_day": "2021-12-31"}


@pytest.fixture(autouse=True)
def register(db):
    send_players("id,name,club\n1,Ann Lee,Norr\n2,Bo Ek,Norr\n3,Cy Dahl,\n4,Cy Dahl,")


def periods():
    """Each as its player's id and its years."""
    rows = Membership.objects.values_list("player__public_id", "first_day__year", "last_day__year")
    return sorted(f"{id}:{first or ''}-{last or ''}" for id, first, last in rows)


def send_list(*rows):
    send_players("\n".join([HEADINGS, *rows]))
    return Batch.objects.first()


def undo(batch):
    command("undo_import", batch.pk)


def add(officer, id, **days):
    return officer.client.post(reverse("new_period", args=[id]), days, follow=True)


def address_of(id):
    return reverse("edit_period", args=[id, player(id).memberships.get().pk])


def test_a_federation_without_periods_sees_nothing_of_them(officer):
    for address in [reverse("edit_player", args=["1"]), reverse("new_player")]:
        assert "embership" not in text_of(officer.client.get(address))
    assert "Member today" not in text_of(officer.client.get(reverse("players")))
    assert "member" not in command("export_players").out


def test_a_period_is_added_changed_and_removed_once_and_logged(officer):
    for _twice in range(2):
        page = add(officer, "1", **Y2021)
    assert "1 Jan 2021 – 31 Dec 2021" in text_of(page)
    address = address_of("1")
    for _twice in range(2):
        assert officer.client.post(address, {"first_day": "2019-05-01"}).status_code == 302
    assert periods() == ["1:2019-"]
    address = address_of("1")
    for _twice in range(2):
        officer.client.post(address, {"delete": ""})
    assert periods() == []
    logged = Change.objects.filter(what="membership", by=officer, player=player("1"))
    assert [str(each.earliest) for each in logged] == ["2021-01-01", "2019-05-01", "2019-05-01"]


def test_a_stale_page_overwrites_nothing_and_keeps_what_was_typed(officer):
    add(officer, "1", **Y2020)
    address = address_of("1")
    officer.client.post(address, Y2021)
    page = officer.client.post(address, {"first_day": "2015-01-01"})
    assert ("This changed after" in page.text, "2015-01-01" in page.text) == (True, True)
    officer.client.post(address, {"delete": ""})
    assert periods() == ["1:2021-2021"]


@pytest.mark.parametrize(
    ("days", "cause"),
    [({}, "at least one"), ({**Y2021, "last_day": "2020-12-31"}, "before it begins")],
)
def test_an_impossible_period_is_refused(officer, days, cause):
    assert cause in add(officer, "1", **days).text
    assert periods() == []


def test_players_are_filtered_by_who_is_a_member_today(officer):
    send_list("1,Ann Lee,2020,", "1,Ann Lee,2021,", "2,Bo Ek,2020,2020", "3,Cy Dahl,2190,")

    def shown(**query):
        table = officer.client.get(reverse("players"), query).context["table"]
        return [(row.get_cell("public_id"), row.get_cell("is_member")) for row in table.rows]

    assert shown(member="yes", sort="is_member") == [("1", "Yes")]
    assert shown(member="no") == [("2", "No"), ("3", "No"), ("4", "No")]
    assert shown(member="no", q="Bo Ek", sort="is_member") == [("2", "No")]
    assert shown(member="yes", q="Bo Ek") == []


def test_many_are_added_renewed_and_taken_back(officer):
    address = reverse("members")
    data = {**Y2020, "names": "Cy Dahl", "club": Club.objects.get().pk}
    (question,) = officer.client.post(address, data).context["form"].errors
    preview = confirm(officer, address, data | {question: "4"})
    assert "Ann Lee (1) Bo Ek (2) Cy Dahl (4)" in text_of(preview)
    first = Batch.objects.first()
    again = officer.client.post(address, data | {question: "4", "previewed": "x"})
    assert "They all have this period already." in again.text
    confirm(officer, address, {**Y2021, "members_on": "2020-12-31"})
    assert len(periods()) == 6
    assert reverse("undo_import", args=[first.pk]) in officer.client.get(address).text
    preview = confirm(officer, reverse("undo_import", args=[first.pk]), {})
    assert "Periods of membership 3" in text_of(preview)
    assert "<h1>Undo an addition of members</h1>" in preview.text
    assert periods() == ["1:2021-2021", "2:2021-2021", "4:2021-2021"]


def test_an_unknown_name_comes_back_to_be_left_out(officer):
    page = officer.client.post(reverse("members"), {**Y2020, "names": "1\nNobody Known"})
    assert re.search(r'value="-"[^>]* checked', page.text)


def test_a_renewal_is_made_only_for_those_whom_its_preview_showed(officer):
    add(officer, "1", **Y2020)
    data = {**Y2021, "members_on": "2020-06-01"}
    stamp = officer.client.post(reverse("members"), data).context["stamp"]
    add(officer, "2", **Y2020)
    page = officer.client.post(reverse("members"), data | {"previewed": stamp})
    assert "This is the new preview." in page.text
    assert periods() == ["1:2020-2020", "2:2020-2020"]


def test_a_list_is_previewed_repeated_and_followed_by_next_years(officer):
    text = f"{HEADINGS}\n1,Ann Lee,2020,2020\n9,Di New,2020,2020\n2,Bo Ek,,"
    address = upload(officer, None, text, page="upload_players")
    assert "Di New 1 Jan 2020 – 31 Dec 2020" in text_of(officer.client.get(address))
    assert "Ann Lee (1): 1 Jan 2020 – 31 Dec 2020" in "".join(send_players(text, "--dry-run"))
    assert periods() == []
    press(officer, address, "import")
    counts = Batch.objects.count(), Change.objects.count()
    assert "New periods of membership: 0." in send_players(text).out
    assert (Batch.objects.count(), Change.objects.count()) == counts
    send_list("1,Ann Lee,2021,2021", "9,Di New,,")
    assert periods() == ["1:2020-2020", "1:2021-2021", "9:2020-2020"]


def test_a_list_that_would_end_a_period_says_that_it_does_not():
    send_list("1,Ann Lee,2015,", "2,Bo Ek,2015,2020")
    printed = send_players(f"{HEADINGS}\n1,Ann Lee,2015,2021\n2,Bo Ek,2015,2021")
    assert "by a period that they already have: Ann Lee." in printed.err


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_period_stays_while_any_batch_has_it(officer, order):
    add(officer, "3", **Y2020)
    batches = [
        send_list("1,Ann Lee,2020,2020", "3,Cy Dahl,2020,2020"),
        send_list("1,Ann Lee,2020,2020", "2,Bo Ek,2020,2020"),
    ]
    confirm(officer, reverse("members"), {**Y2020, "names": "2\n3\n4"})
    batches.append(Batch.objects.first())
    given = dict(enumerate(["1", "12", "24"]))
    for index in order:
        undo(batches[index])
        del given[index]
        assert periods() == [f"{id}:2020-2020" for id in sorted({"3", *"".join(given.values())})]


def test_an_undo_leaves_what_an_officer_has_changed_with_its_player(officer):
    batch = send_list("8,Di New,2020,2020", "9,Eva New,2020,2020")
    officer.client.post(address_of("8"), Y2021)
    preview = confirm(officer, reverse("undo_import", args=[batch.pk]), {})
    assert "Players who are deleted 1: Eva New" in text_of(preview)
    assert "<h1>Undo an import</h1>" in preview.text
    assert periods() == ["8:2021-2021"]
    assert not Player.objects.filter(public_id="9")


def test_periods_follow_a_merge_through_edits_and_undos(officer):
    batch = send_list("3,Cy Dahl,2019,2019", "4,Cy Dahl,2019,2019")
    add(officer, "3", **Y2020)
    merge = merge_players(player("3"), player("4"), by=None)
    undo(batch)
    officer.client.post(address_of("4"), Y2021)
    assert periods() == ["4:2021-2021"]
    undo_merge(merge, by=None)
    assert periods() == ["3:2021-2021"]


def test_a_number_that_is_taken_back_leaves_the_player_their_later_periods(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann Lee,400,Di New,300")
    batch = send_list("9,Di New,2020,2020")
    add(officer, "9", **Y2021)
    assert periods() == ["9:2020-2020", "9:2021-2021"]
    undo(batch)
    assert periods() == ["P1:2021-2021"]


def test_the_export_comes_back_unchanged(pool):
    send_list("1,Ann Lee,2019,2019", "1,Ann Lee,2021,", "2,Bo Ek,,2020", "3,Cy Dahl,,lifetime")
    for day in ("2018-01-01", "2019-01-01"):
        send_players("id,name,rating\n2,Bo Ek,1500", "--pool=elo", "--games=9", "--as-of", day)
    exported, before = command("export_players", "--pool", "elo").out, periods()
    assert "membership: 0." in send_players(exported, "--pool", "elo").out
    Membership.objects.all().delete()
    send_players(exported, "--pool", "elo")
    assert periods() == before == ["1:2019-2019", "1:2021-", "2:-2020", "3:-"]
    assert command("export_players", "--pool", "elo").out == exported


def test_erasing_and_deleting_take_the_periods_and_no_list_brings_them_back(officer):
    rows = "1,Ann Lee,2020,2020", "2,Bo Ek,2020,2020", "3,Cy Dahl,2020,2020"
    batch = send_list(*rows)
    merge_players(player("3"), player("1"), by=None)
    erase_player(player("1"), [], {}, by=None)
    officer.client.post(reverse("delete_player", args=["2"]))
    send_list(rows[0])
    add(officer, "1", **Y2021)
    assert periods() == []
    undo(batch)


def test_the_first_recorded_day():
    assert Membership.objects.first_recorded_day() is None
    send_list("1,Ann Lee,2020-03-01,")
    assert Membership.objects.first_recorded_day() == dt.date(2020, 3, 1)
    send_list("2,Bo Ek,,2019-06-30")
    assert Membership.objects.first_recorded_day() == dt.date.min

"""The warning of non-members, and the officers' report."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Membership, Player
from ratings.players.merge import merge_players
from ratings.players.move import move_entry
from tests.club_nights import bundle_page, save_evening
from tests.office import command, decide, draft, send, send_players, sheet, text_of, upload
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Entry, Revision

OPEN = "Open,2020-06-06,1,Ann,400,Bo,300\nOpen,2020-06-06,1,Cy,410,Gus,310"
DATED = "tournament,date,start_date,section,section_date,player1,score1,player2,score2"


@pytest.fixture(autouse=True)
def register(db):
    send_players(
        """
        id,name,member_from,member_until,unlisted
        1,Ann,2020-01-01,2020-06-06,
        1,Ann,2020-06-07,2020-12-31,
        1,Ann,2020-03-01,2020-09-01,
        2,Bo,2020-01-01,2020-06-05,
        3,Cy,,,
        4,Gus,,,yes
        """
    )


def warned(text):
    return re.findall(r"Not members when they played: (.*?)\.", text)


def report(officer, **query):
    query = {"since": "2000-01-01", "until": "2020-12-31", "download": "csv", **query}
    content = officer.client.get(reverse("non_members"), query).content.decode("utf-8-sig")
    return [",".join(row) for row in csv.reader(io.StringIO(content))][1:]


def test_staff_are_warned_until_the_late_payment_and_the_public_never(director, officer, pool):
    assert warned(text_of(director.client.get(upload(director, pool, sheet(OPEN))))) == ["Bo, Cy"]
    revision = draft(director, pool, OPEN)
    address = reverse("review", args=[revision.pk])
    assert warned(text_of(director.client.get(address))) == ["Bo, Cy"]
    decide(director, revision, "submit")
    director.client.logout()
    for public in (f"/tournaments/{revision.tournament_id}/", "/api/v1/tournaments"):
        assert "member" not in director.client.get(public).text.lower()
    send_players("id,name,member_from\n2,Bo,2020")
    assert warned(text_of(officer.client.get(address))) == ["Cy"]
    send_players("id,name,member_from\n3,Cy,2020")
    assert warned(text_of(officer.client.get(address))) == []


@pytest.mark.parametrize(
    ("row", "names"),
    [
        ("Cup,2020-06-07,2020-06-05,,", []),
        ("Cup,2020-06-07,2020-06-06,,", ["Bo"]),
        ("League,2020-06-07,2020-06-01,Stage,2020-06-06", ["Bo"]),
        ("League,2020-06-07,2020-06-01,Stage,2020-06-05", []),
        ("Old,2019-12-31,,,", []),
    ],
)
def test_the_first_day_or_the_stages_counts_in_warning_and_report(officer, pool, row, names):
    assert warned(send(pool, f"{row},Ann,400,Bo,300", header=DATED).err) == names
    assert [line.split(",")[1] for line in report(officer)] == names


@pytest.mark.parametrize("until", ["2021-05-31", "lifetime"])
def test_a_list_with_only_last_days_is_enough_for_warning_and_report(officer, pool, until):
    Membership.objects.all().delete()
    send_players(f"id,name,member_until\n1,Ann,{until}")
    assert warned(send(pool, OPEN).err) == ["Bo, Cy"]
    assert [line.split(",")[1] for line in report(officer)] == ["Bo", "Cy"]


def test_a_trusted_director_is_not_held_back_and_nothing_is_stored(director, pool):
    director.trusted = True
    director.save()
    revision = draft(director, pool, OPEN)
    decide(director, revision, "submit-and-approve")
    assert Revision.objects.rated().get().file_warnings == ""


def test_a_large_field_gives_one_short_warning(pool):
    rows = "\n".join(f"Open,2020-06-06,1,Left {n},400,Right {n},300" for n in range(30))
    (names,) = warned(send(pool, rows).err)
    assert (names.count(","), names.endswith(" and 45 more")) == (14, True)


def test_single_games_are_not_held_back_and_take_no_query_each(pool):
    counts = []
    for month, days in [(7, 2), (8, 25)]:
        rows = [f",2020-0{month}-{n + 1:02},,Bo,{400 + n},Cy,{300 + month}" for n in range(days)]
        with CaptureQueriesContext(connection) as queries:
            assert warned(send(pool, "\n".join(rows)).err) == ["Bo, Cy"]
        counts.append(sum("federation_membership" in each["sql"] for each in queries))
    assert (Revision.objects.rated().count(), counts[0]) == (27, counts[1])


def test_a_club_night_is_warned_of_once_and_not_held_back(officer, pool):
    night = save_evening(officer, pool, ("Ann", 400, "Cy", 300), ("Cy", 410, "Gus", 320))
    page = text_of(officer.client.get(reverse("review_batch", args=[night.pk])))
    assert warned(page) == ["Cy"]
    assert bundle_page(officer, night).ticks == []


def test_a_program_is_not_told(client, pool):
    key = command("add_token", "Site", "--pool", pool.slug).out.split()[-1]
    answer = client.post(
        reverse("api:send_files", args=[pool.slug]),
        {"files": SimpleUploadedFile("open.csv", sheet(OPEN).encode())},
        headers={"Authorization": f"Bearer {key}"},
    )
    assert answer.json()["warnings"] == []


def test_the_report_follows_the_rated_results(officer, pool):
    send(pool, OPEN)
    send(pool, ",2020-07-01,,Cy,400,Ann,300\n,2020-08-01,,Cy,420,Ann,300")
    send(pool, "Draft,2020-09-01,1,Bo,400,Cy,350", approve=False)
    matches = "3,Cy,,Matches,2020-07-01,2020-08-01,2"
    assert report(officer) == [
        "2,Bo,,Open,2020-06-06,2020-06-06,1",
        "3,Cy,,Open,2020-06-06,2020-06-06,1",
        matches,
    ]
    page = text_of(officer.client.get(reverse("non_members"), {"since": "2019-01-01"}))
    assert "Bo (2) Open · 6 Jun 2020 · Games: 1 Cy (3) Open" in page
    assert "recorded from 1 Jan 2020" in page
    assert report(officer, since="2020-07-01", until="2020-08-01") == [matches]
    withdraw_tournament(Revision.objects.get(name="Open").tournament, reason="Void", by=None)
    assert report(officer) == [matches]
    send_players("id,name,member_from\n5,Cyril,2020")
    merge_players(*(Player.objects.get(public_id=id) for id in "53"), by=None)
    assert report(officer) == []


def test_the_report_follows_a_moved_entry(officer, pool):
    send(pool, "Open,2020-06-06,1,Ann,400,Cy,300")
    move_entry(Entry.objects.get(player__name="Cy"), Player.objects.get(name="Bo"), by=officer)
    assert report(officer) == ["2,Bo,,Open,2020-06-06,2020-06-06,1"]

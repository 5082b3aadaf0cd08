import datetime as dt
import html
import re
from dataclasses import replace

import pytest
from django.urls import reverse

from federation.models import Player
from ratings.models import Run
from ratings.players.merge import merge_players
from ratings.pools.rules import change_rules
from ratings.queued_runs import do_queued
from tests.office import HEADER, command, decide, make_pool, send, send_players
from tournaments.approval.decisions import withdraw_tournament
from tournaments.entry.drafts import start_correction
from tournaments.models import Batch, Revision
from tournaments.storage import load_sections, replace_contents

OPEN = "Open,2020-02-05,1,Ann,400,Bo,300\nCup,2020-02-06,1,Cy,405,Di,300"
JANUARY, FEBRUARY = "2020-01-31", "2020-02-29"
STAGES = "tournament,date,section,section_date,round,player1,score1,player2,score2"


def publish(day, *flags):
    command("publish_list", "--pool", "elo", "--date", day, "--reason", "Mended", *flags)


@pytest.fixture
def pool(pool):
    send(pool, OPEN)
    publish(JANUARY)
    publish(FEBRUARY)
    return pool


def links(user, address):
    found = re.findall(r'href="([^"]+)">Revise this list', user.client.get(address).text)
    return [html.unescape(each) for each in found]


def to_revise(user):
    assert links(user, "/desk/") == links(user, "/ratings/elo/lists/")
    return [link.rpartition("=")[2] for link in links(user, "/desk/")]


def preview_first(admin):
    link = links(admin, "/desk/")[0]
    form = admin.client.get(link).context["form"]
    address = admin.client.post(link, {field.name: field.value() for field in form}).url
    do_queued(Run.objects.first().pk)
    return address


CHANGES = {
    "correction": lambda pool: send(pool, OPEN.replace("Ann,400", "Ann,200"), "--replace"),
    "late result": lambda pool: send(pool, "Late,2020-02-29,1,Ann,410,Cy,300"),
    "withdrawal": lambda pool: withdraw_tournament(pool.tournaments.last(), reason="No", by=None),
    "undo": lambda pool: command("undo_import", Batch.objects.get().pk),
    "merge": lambda pool: merge_players(*Player.objects.filter(name__in=["Ann", "Cy"]), by=None),
    "set rating": lambda pool: send_players(
        "name,rating,games\nAnn,1700,30", "--pool", "elo", "--as-of", FEBRUARY
    ),
    "rules": lambda pool: change_rules(pool, dt.date(2020, 2, 1), {"start": 1000}, by=None),
}


@pytest.mark.parametrize("change", CHANGES)
def test_admin_is_told_of_a_change_before_the_cut_off_until_the_list_is_revised(
    pool, admin, officer, change
):
    assert to_revise(admin) == []
    CHANGES[change](pool)
    assert (to_revise(admin), to_revise(officer)) == ([FEBRUARY], [])
    address = preview_first(admin)
    assert to_revise(admin) == [FEBRUARY]
    admin.client.post(address, {"do": "publish", "reason": "Mended"})
    assert to_revise(admin) == []


def test_preview_with_the_same_figures_settles_it_until_the_next_change(pool, admin):
    send(pool, OPEN.replace("Ann,400", "Ann,410"), "--replace")
    send_players("id,name,club\nP1,Ann,Saltholm")
    publish(FEBRUARY, "--dry-run")
    assert to_revise(admin) == [FEBRUARY]
    admin.client.post(preview_first(admin), {"do": "discard"})
    assert to_revise(admin) == []
    send(pool, "Late,2020-01-10,1,Ann,410,Cy,300")
    assert to_revise(admin) == [JANUARY, FEBRUARY]
    assert len(links(admin, reverse("new_list"))) == 2


def test_later_results_other_pools_and_a_full_run_reach_no_list(pool, admin):
    send(pool, "Next,2020-03-01,1,Ann,410,Cy,300")
    send(make_pool("screlo"), OPEN)
    command("recalculate", "--full")
    assert to_revise(admin) == []


def test_next_stage_of_a_league_reaches_only_the_lists_from_its_own_day(pool, admin):
    stages = ["League,2020-01-10,I,2020-01-10,1,Ann,420,Di,300"]
    send(pool, stages[0], header=STAGES)
    publish(JANUARY)
    publish(FEBRUARY)
    for name, day, reached in [("II", "2020-03-10", []), ("III", "2020-02-10", [FEBRUARY])]:
        stages = [f"League,{day},{name},{day},1,Bo,43{len(name)},Di,300"]
        send(pool, stages[0], "--replace", header=STAGES)
        assert pool.changes.last().what == "approval"
        assert to_revise(admin) == reached


def test_tournament_that_ends_after_the_cut_off_does_not_reach_the_list(admin):
    pool = make_pool("elo", order="first_day")
    publish(JANUARY)
    send(pool, "Long,2020-02-05,1,Ann,300,Bo,400,2020-01-01", header=f"{HEADER},start_date")
    assert to_revise(admin) == []


def reached_by(admin):
    """Approve the only draft. Returns the lists that its review named, as the desk then must."""
    revision = Revision.objects.open().get()
    page = admin.client.get(reverse("review", args=[revision.pk]))
    named = [str(each.cut_off) for each in page.context["lists"]]
    decide(admin, revision, "submit-and-approve", reason="Mended")
    assert (revision.state, to_revise(admin)) == ("approved", named)
    return named


def republish(pool, rows, header):
    send(pool, rows, header=header)
    publish(JANUARY)
    publish(FEBRUARY)


LEAGUE = """
    League,2020-02-10,I,2020-01-10,1,Ann,420,Di,300
    League,2020-02-10,II,2020-02-10,1,Bo,430,Di,300
"""


@pytest.mark.parametrize(
    ("was", "now", "reached"),
    [
        ("Bo,430", "Bo,230", [FEBRUARY]),
        ("Ann,420", "Ann,220", [JANUARY, FEBRUARY]),
        ("II,2020-02-10", "II,2020-01-20", [JANUARY, FEBRUARY]),
        (",1,Ann", ",2,Ann", []),
    ],
)
def test_correction_reaches_the_lists_from_the_first_stage_that_it_alters(
    pool, admin, was, now, reached
):
    republish(pool, LEAGUE, STAGES)
    send(pool, LEAGUE.replace(was, now), "--replace", header=STAGES, approve=False)
    assert reached_by(admin) == reached


def test_time_that_reorders_a_day_reaches_the_list(pool, admin):
    rows = "Early,2020-02-10 10:00,1,Ann,421,Di,300\nNoon,2020-02-10 12:00,1,Ann,422,Bo,300"
    republish(pool, rows, HEADER)
    send(pool, rows.replace("10:00", "15:00"), "--replace", approve=False)
    assert reached_by(admin) == [FEBRUARY]


def test_games_for_a_stage_that_was_approved_empty_reach_the_list(pool, admin):
    send(pool, LEAGUE, header=STAGES, approve=False)
    first = Revision.objects.open().get()
    [stage] = load_sections([first.sections.last()])
    replace_contents(first.sections.last(), replace(stage, games=[]))
    assert reached_by(admin) == [JANUARY, FEBRUARY]
    publish(JANUARY)
    publish(FEBRUARY)
    replace_contents(start_correction(first.tournament, by=admin).sections.last(), stage)
    assert reached_by(admin) == [FEBRUARY]


def test_withdrawn_tournament_that_comes_back_reaches_the_list(pool, admin):
    withdraw_tournament(tournament := pool.tournaments.last(), reason="No", by=None)
    publish(FEBRUARY)
    start_correction(tournament, by=admin)
    assert reached_by(admin) == [FEBRUARY]


def test_results_that_are_not_rated_reach_no_list(pool, admin):
    send(pool, "Fun,2020-01-10,1,Ann,421,Di,300,unrated", header=f"{HEADER},status", approve=False)
    assert reached_by(admin) == []

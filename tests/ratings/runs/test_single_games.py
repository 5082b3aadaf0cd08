"""Single games are rated from the first moment that they touch, and are seldom late."""

import datetime as dt
import random
from decimal import Decimal

import pytest
from django.urls import reverse

from federation.changes import record_change
from federation.models import Change, Player
from ratings.engine.history import RatedGame, RatedSection
from ratings.engine.replay import replay
from ratings.engine.systems import SYSTEMS
from ratings.imports.undo import carry_out_undo, locking_all_pools
from ratings.imports.undo_plan import UndoPlan
from ratings.lists import recalculation
from ratings.models import HistoryRow, LiveRating, Restatement, Run, SetRating
from ratings.runs import live
from ratings.runs.load import make_history
from ratings.runs.store import stored_rows
from ratings.tasks import keep_schedule, rate
from tests.office import HEADER, command, make_pool, ratings, send, text_of
from tests.ratings.api.sending.program import Program, game
from tournaments.approval.decisions import swap_places
from tournaments.formats.records import Status
from tournaments.models import Batch, Entry, Game, Section
from tournaments.schedule import rated_sections, stored_slot
from tournaments.storage import read_games

NAMES = ["Ann", "Bo", "Cy", "Di", "Eve"]
DAYS = ["2020-01-30", "2020-01-31", "2020-02-01"]
TIMES = ["", "", "T00:00:00", "T09:05:00", "T18:00:00", "T18:00:00.5", "T18:00:01", "T23:59:59"]

pytestmark = pytest.mark.django_db


def whole_replay(pool):
    """From the models one by one, with none of a run's short cuts."""
    counting = Section.objects.filter(revision__in=pool.tournaments.values("current"))
    counting = counting.filter(revision__tournament__withdrawn=False)
    slotted = sorted((stored_slot(pool, each), each) for each in counting)
    assert list(rated_sections(pool)) == slotted
    sections = []
    for slot, each in slotted:
        played = read_games(Game.objects.filter(section=each, status=Status.PLAYED))
        games = [RatedGame(g.seats, g.points, g.scores, g.abandoned) for _pk, g in played]
        juniors = Entry.objects.filter(section=each, junior=True).values_list("player", flat=True)
        days, is_match = (slot.day, slot.first_day, slot.last_day), each.revision.kind == "match"
        sections.append(RatedSection(each.pk, *days, games, is_match, frozenset(juniors)))
    return list(replay(make_history(pool, sections, dt.date.min)))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("system", SYSTEMS)
def test_changes_in_any_order_leave_the_rows_of_a_whole_replay(system, seed):
    dice = random.Random(f"{system} {seed}")
    by_first_day = seed == 2 and system not in ("fide", "glicko2")
    pool = make_pool(system, order="first_day" if by_first_day else "last_day")
    site, ids = Program(pool), []

    def post(id):
        scores = dice.choices([300, 350, 400], k=2)
        time = dice.choice(DAYS) + dice.choice(TIMES)
        more = dice.choice([{}, {}, {}, {"rated": False}, {"result": "0-1"}, {"abandoned": [1]}])
        site.send(game(id, *scores, time=time, names=dice.sample(NAMES, 2), **more))

    def add():
        ids.append(f"g{len(ids)}")
        post(ids[-1])

    def correct():
        post(dice.choice(ids))

    def withdraw():
        assert site.delete(dice.choice(ids)).status_code == 200

    def set_rating(day=None, name=None):
        day, player = day or dice.choice(DAYS), Player.objects.get(name=name or dice.choice(NAMES))
        given = {"rating": Decimal(dice.randint(1500, 2100))}
        SetRating.objects.update_or_create(given, pool=pool, player=player, day=day)
        record_change(pool, Change.What.SET_RATING, by=None, earliest=day, player=player)

    def reorder():
        swap_places(*dice.sample(list(pool.tournaments.order_by("pk")), 2), by=None)

    rows = [f"Open,{DAYS[1]},{n},{NAMES[n - 1]},40{n},{NAMES[n]},300,{DAYS[0]}" for n in (1, 2, 4)]
    send(pool, "\n".join(rows), header=f"{HEADER},start_date")
    for name in NAMES[:3]:
        set_rating("2019-12-31", name)
    add()
    actions = [*[add] * 20, *[correct] * 8, *[withdraw] * 4, *[set_rating, reorder] * 2]
    for action in dice.sample(actions, len(actions)):
        action()
        if dice.random() < 0.7 and (run := live.rate_pool(pool)):
            assert not run.error
            rows = whole_replay(pool)
            assert sorted(stored_rows(pool, dt.date.min).values()) == sorted(rows)
            last = {row.player: row.after for row in rows}
            live_ratings = dict(pool.live_ratings.values_list("player", "rating"))
            assert live_ratings == {player: rating for player, rating in last.items() if rating}


@pytest.mark.parametrize("clock", ["T10:0{}:00", ""])
def test_new_game_leaves_its_days_earlier_games_unread(pool, clock):
    site = Program(pool)
    site.send(*(game(f"g{n}", time="2020-03-05" + clock.format(n)) for n in range(3)))
    live.rate_pool(pool)
    HistoryRow.objects.filter(order=0).update(after=1)  # A replay would repair these.
    site.send(game("new", time="2020-03-05" + clock.format(9)))
    live.rate_pool(pool)
    ann = HistoryRow.objects.filter(player__name="Ann").order_by("order")
    # 25 × (1 − 0.54), 25 × (1 − 0.57) and 25 × (1 − 0.60), after the first game's 13.
    assert list(ann.values_list("order", "after")) == [(0, 1), (1, 1575), (2, 1586), (3, 1596)]


def told(pool):
    assert not live.rate_pool(pool).error
    return {each.player.name: each for each in Restatement.objects.all()}


@pytest.mark.parametrize("system", ["elo", "glicko2"])
@pytest.mark.parametrize(
    ("rated", "sent", "is_late"),
    [
        ("2020-03-31T18:05:00", "2020-03-31T18:00:00", False),
        ("2020-03-31T23:00:00", "2020-03-31T08:00:00", False),
        ("2020-03-31T18:00:00", "2020-03-31", False),
        ("2020-04-01T00:00:00", "2020-03-31T23:58:00", False),
        ("2020-04-01T02:00:00", "2020-03-31T20:00:00", False),
        ("2020-04-01T02:00:01", "2020-03-31T20:00:00", True),
        ("2020-04-01", "2020-03-31T20:00:00", True),
        ("2020-04-09T18:00:00", "2020-03-31T18:00:00", True),
    ],
)
def test_game_is_late_only_after_another_day_and_six_hours(system, rated, sent, is_late, client):
    pool = make_pool(system)
    site = Program(pool)
    site.send(game("first", time=rated))
    live.rate_pool(pool)
    site.send(game("second", time=sent, names=("Cy", "Ann")))
    assert ("Ann" in told(pool)) == is_late == Restatement.objects.exists()
    page = text_of(client.get(Player.objects.get(name="Ann").get_absolute_url()))
    assert ("came in late" in page) == is_late


@pytest.mark.parametrize("what", ["correction", "withdrawal"])
def test_fresh_games_correction_is_told_without_the_games_that_came_with_it(pool, what):
    site = Program(pool)
    site.send(game("g1", time="2020-03-05T18:00:00"))
    live.rate_pool(pool)
    site.send(game("g0", time="2020-03-05T17:59:00", names=("Ann", "Cy")))
    site.send(game("g2", time="2020-03-05T18:01:00", names=("Bo", "Di")))
    if what == "correction":
        site.send(game("g1", 300, 400, time="2020-03-05T18:00:00"))
    else:
        site.delete("g1")
    notes = {name: (n.cause.what, n.before, n.after) for name, n in told(pool).items()}
    after = (1537, 1563) if what == "correction" else (None, None)
    assert notes == {"Ann": (what, 1563, after[0]), "Bo": (what, 1537, after[1])}


def test_bystander_whose_live_rating_stays_gets_no_note(pool):
    site = Program(pool)
    site.send(game("g1"), game("g2", time="2020-04-05", names=("Bo", "Cy")))
    live.rate_pool(pool)
    cy = Player.objects.get(name="Cy")
    SetRating.objects.create(pool=pool, player=cy, day="2020-05-01", rating=1800)
    record_change(pool, Change.What.SET_RATING, by=None, earliest="2020-05-01", player=cy)
    live.rate_pool(pool)
    site.send(game("g1", 300, 400))
    assert set(told(pool)) == {"Ann", "Bo"}


def test_old_routine_runs_are_discarded_and_the_rest_can_be_hidden(pool, director, monkeypatch):
    monkeypatch.setattr(live, "ROUTINE_RUNS_KEPT", 2)
    site, runs = Program(pool), []
    for number, day in enumerate([5, 1, 6, 7, 8]):
        site.send(game(f"g{number}", day, 3, time=f"2020-03-0{day}"))
        runs.append(live.rate_pool(pool))
    live.ask_for_full_run(pool, by=None)
    full, late = live.rate_pool(pool), runs[1]
    keep_schedule()
    assert list(Run.objects.all()) == [full, runs[4], runs[3], late]
    page = director.client.get(reverse("runs"), {"routine": "no"})
    assert list(page.context["table"].data) == [full, late]


def test_task_that_waited_behind_the_run_of_its_change_starts_no_other(pool):
    site = Program(pool)
    site.send(game("g1"))
    version = live.rate_pool(pool).to_version
    site.send(game("g2"))
    rate(pool.pk, version)
    assert Run.objects.count() == 1
    rate(pool.pk, version + 1)
    assert Run.objects.count() == 2
    assert ratings(pool) == {"Ann": 1575, "Bo": 1525}


def test_official_run_repairs_the_ratings_of_a_pool_that_is_always_owed_work(pool, monkeypatch):
    site = Program(pool)
    site.send(game("g1"), game("g2", names=("Cy", "Di")))
    live.rate_pool(pool)
    for rows, column in [(HistoryRow, "after"), (LiveRating, "rating")]:
        rows.objects.filter(player__name="Cy").update(**{column: 1})

    def overtaken(pool):
        live.run_owed(pool)
        site.send(game("g3", time="2020-03-05T19:00:00"))

    monkeypatch.setattr(recalculation, "run_owed", overtaken)
    command("publish_list", "--pool", pool.slug, "--date", "2020-02-29")
    assert Run.objects.get(kind=Run.Kind.OFFICIAL).players_moved == 1
    assert ratings(pool) == {"Ann": 1575, "Bo": 1525, "Cy": 1563, "Di": 1537}
    assert sorted(stored_rows(pool, dt.date.min).values()) == sorted(whole_replay(pool))


def test_undone_games_leave_the_histories_at_once_and_their_players_with_the_run(pool, client):
    Program(pool).send(game("g1", time="2020-01-01"))
    send(pool, "Open,2020-01-05,1,Ann,400,Cy,300")
    live.rate_pool(pool)
    with locking_all_pools():
        carry_out_undo(UndoPlan(Batch.objects.get()), by=None)
    ann = Player.objects.get(name="Ann")
    for address in (ann.get_absolute_url(), reverse("feed", args=[ann.public_id])):
        page = client.get(address).text
        assert "1563" in page
        assert "Rating set" not in page
    steps = client.get(f"/api/v1/players/{ann.public_id}/history/{pool.slug}").json()["items"]
    assert [each["after"] for each in steps] == [1563]
    assert client.get(Player.objects.get(name="Cy").get_absolute_url()).status_code < 500
    assert set(told(pool)) == {"Ann"}
    assert not Player.objects.filter(name="Cy").exists()

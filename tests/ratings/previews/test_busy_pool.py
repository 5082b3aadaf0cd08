"""A preview outlasts what others do meanwhile, unless that reaches its own people."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import NamedTuple

import pytest
from django.db import connection
from django.urls import reverse

from federation.database import Busy, _held, writing
from federation.models import Change, Player
from ratings.imports import file_ratings
from ratings.imports.undo import locking_all_pools
from ratings.models import Run, SetRating
from ratings.previews import projection
from ratings.previews.outcomes import Outcome, Outdated, writing_as_shown
from ratings.queued_runs import do_queued
from ratings.runs import live
from ratings.runs.store import pool_lock
from ratings.views.staff.effects import MOST_SHOWN
from tests.office import (
    HEADER,
    command,
    confirm,
    decide,
    draft,
    edit_player,
    id_of,
    make_pool,
    ratings,
    send,
    sheet,
    text_of,
    upload,
)
from tournaments.models import Batch, Entry, Revision, Tournament

GAMES = "game_id,date,time,player1,score1,player2,score2"
OPEN = "Open,2020-02-20,1,Ann,400,Gus,300"


def play(pool, rows):
    send(pool, rows, "--separate-games", "--replace", header=GAMES)


@pytest.fixture
def pool(db):
    """The changes are about Ann. They reach Cy through Bo, and never reach Ed or Flo."""
    pool = make_pool("elo", tournaments="games")
    rows = [
        "g1,2020-01-05,10:00,Anna,400,Di,300",
        "g2,2020-01-06,10:00,Ed,400,Flo,300",
        *(f"w{n},2020-01-1{n},10:00,Gus,400,Max {n},300" for n in range(9)),
        "g3,2020-02-05,10:00,Ann,400,Bo,300",
        "g4,2020-02-05,10:00,Ann,300,Gus,400",
        "g5,2020-03-05,10:00,Bo,400,Cy,300",
    ]
    play(pool, "\n".join(rows))
    return pool


def game(game_id):
    return Tournament.objects.get(game_id=game_id).pk


class Form(NamedTuple):
    address: str
    data: dict
    confirming: dict = {}
    """What only the confirmation sends."""


def merge(user, pool):
    return Form(reverse("merge"), {"source": "Anna", "target": "Ann"})


def move(user, pool):
    entry = Entry.objects.get(player__name="Ann", section__revision__tournament=game("g3"))
    return Form(reverse("move_entry", args=[id_of("Ann")]), {"entry": entry.pk, "target": "Anna"})


def set_rating(user, pool, name="Ann"):
    data = {"pool": pool.pk, "rating": 1800, "day": "2020-01-31", "games": 50, "reason": "Abroad"}
    return Form(reverse("set_rating", args=[id_of(name)]), data)


def unset_rating(user, pool):
    address, data, _confirming = set_rating(user, pool)
    confirm(user, address, data)
    return Form(address, {"remove": SetRating.objects.get().pk})


def withdrawal(user, pool):
    return Form(reverse("withdraw", args=[game("g4")]), {"reason": "Void"})


def same_day_order(user, pool):
    address = reverse("same_day_order", args=[game("g3")])
    return Form(address, {"swap": f"{game('g3')} {game('g4')}"})


def undo(user, pool):
    play(pool, "g6,2020-02-20,10:00,Ann,400,Hal,300")
    return Form(reverse("undo_import", args=[Batch.objects.first().pk]), {})


def approval(user, pool):
    revision = draft(user, pool, OPEN)
    sent = {"do": "submit-and-approve", "version": revision.version}
    return Form(reverse("review", args=[revision.pk]), {}, sent)


def dry_run(user, pool):
    address = upload(user, pool, sheet("Open,2020-02-20,1,Ann,400,Hal,300"))
    return Form(address, {"do": "dry-run"}, {"do": "approve"})


def rules(user, pool, start=1400):
    data = {"do": "rules", "start": start, "tournaments": "games", "since": "2020-02-01"}
    return Form(reverse("edit_pool", args=[pool.slug]), data)


def dropped_rules(user, pool):
    address, data, _confirming = rules(user, pool, start=1300)
    confirm(user, address, data)
    return Form(address, {"drop": pool.rules.last().pk})


def order(user, pool):
    data = {"do": "details", "name": pool.name, "names": pool.names, "least_games": 1}
    return Form(reverse("edit_pool", args=[pool.slug]), data | {"order": "first_day"})


ABOUT_ANN = [
    merge,
    move,
    set_rating,
    unset_rating,
    withdrawal,
    same_day_order,
    undo,
    approval,
    dry_run,
]
ABOUT_EVERYONE = [rules, dropped_rules, order]


def is_confirmed_after(user, pool, change, meanwhile: Callable[[], object]):
    """Open a change's preview, let something happen, and confirm.

    If that is asked about again, nothing must have been done, and the new preview must work.
    """

    def press(page):
        stamps = dict(re.findall(r'name="(shown|previewed)" value="(.*?)"', page.text))
        assert stamps["previewed"]
        logged = Change.objects.count()
        answer = user.client.post(form.address, form.data | form.confirming | stamps)
        assert (answer.status_code == 302) is (Change.objects.count() > logged)
        return answer

    form = change(user, pool)
    page = user.client.post(form.address, form.data)
    meanwhile()
    answer = press(page)
    if answer.status_code == 302:
        return True
    assert re.search("This is the new preview|The dry run below has changed", text_of(answer))
    assert press(answer).status_code == 302
    return False


OF_OTHERS = {
    "a game": "n1,2020-04-01,10:00,Ed,400,Flo,300",
    "newcomers who outrank her": "\n".join(
        f"n{n},2020-04-01,1{n}:00,Ivy,400,Jo {n},300" for n in range(4)
    ),
    "a late game": "n1,2019-04-01,10:00,Ed,400,Flo,300",
    "a correction": "g2,2020-01-06,10:00,Ed,300,Flo,400",
    "a game of one whom only the ripple reaches": "n1,2020-04-01,10:00,Cy,400,Ed,300",
}
OF_ANN = {
    "a new game": "n1,2020-04-01,10:00,Ann,400,Ed,300",
    "a correction": "g3,2020-02-05,10:00,Ann,400,Bo,400",
    "late games of her opponent": "\n".join(
        f"l{n},2020-01-2{n},10:00,Gus,400,Kim {n},300" for n in range(5)
    ),
}


@pytest.mark.parametrize("rows", OF_OTHERS.values(), ids=OF_OTHERS)
@pytest.mark.parametrize("change", ABOUT_ANN)
def test_other_peoples_games_do_not_stop_a_change(admin, pool, change, rows):
    assert is_confirmed_after(admin, pool, change, lambda: play(pool, rows))


@pytest.mark.parametrize("case", OF_ANN)
@pytest.mark.parametrize("change", ABOUT_ANN)
def test_change_is_shown_anew_if_its_people_have_other_figures(admin, pool, change, case):
    rows = OF_ANN[case]
    if (change, case) == (move, "a correction"):  # The entry that is moved is gone with its game.
        rows = "g4,2020-02-05,10:00,Ann,400,Gus,400"
    assert not is_confirmed_after(admin, pool, change, lambda: play(pool, rows))


@pytest.mark.parametrize("change", ABOUT_ANN + ABOUT_EVERYONE)
def test_change_is_shown_anew_if_it_now_reaches_a_published_list(admin, pool, change):
    def publish():
        command("publish_list", "--pool", pool.slug, "--date", "2020-03-31")

    assert not is_confirmed_after(admin, pool, change, publish)


@pytest.mark.parametrize("change", [merge, set_rating, withdrawal, approval])
@pytest.mark.parametrize(("name", "is_confirmed"), [("Ann", False), ("Flo", True)])
def test_being_left_off_the_list_matters_only_for_those_concerned(
    admin, pool, change, name, is_confirmed
):
    def unlist():
        edit_player(admin, id_of(name), unlisted="on")

    assert is_confirmed_after(admin, pool, change, unlist) is is_confirmed


@pytest.mark.parametrize(("level", "is_confirmed"), [(1700, False), (2500, True)])
def test_new_threshold_matters_only_if_it_is_crossed(admin, pool, level, is_confirmed):
    def add_title():
        pool.thresholds = [["Master", level]]
        pool.save(update_fields=["thresholds"])

    assert is_confirmed_after(admin, pool, set_rating, add_title) is is_confirmed


@pytest.mark.parametrize(("target", "is_confirmed"), [("Ann", False), ("Flo", True)])
def test_merge_outlasts_only_a_merge_of_others(admin, pool, target, is_confirmed):
    def merge_cy():
        confirm(admin, reverse("merge"), {"source": "Cy", "target": target})

    assert is_confirmed_after(admin, pool, merge, merge_cy) is is_confirmed


def test_merge_is_shown_anew_with_another_birth_year(admin, pool):
    assert not is_confirmed_after(
        admin, pool, merge, lambda: edit_player(admin, id_of("Anna"), birth_year=2001)
    )


def test_reordering_that_someone_else_has_made_is_not_reversed(admin, pool):
    address, data, _confirming = same_day_order(admin, pool)
    stamp = admin.client.post(address, data).context["stamp"]
    confirm(admin, address, data)
    page = text_of(admin.client.post(address, data | {"previewed": stamp}, follow=True))
    assert re.search("This changed after you opened it.* Ann – Gus Ann – Bo", page)


@pytest.mark.parametrize("change", ABOUT_EVERYONE)
def test_no_game_stops_a_change_for_everyone(admin, pool, change):
    assert is_confirmed_after(admin, pool, change, lambda: play(pool, "\n".join(OF_ANN.values())))


@pytest.mark.parametrize("change", ABOUT_EVERYONE)
@pytest.mark.parametrize(
    "other",
    [
        {"do": "rules", "start": 1200, "tournaments": "games", "since": "2019-01-01"},
        {
            "do": "details",
            "name": "elo",
            "names": "people",
            "order": "last_day",
            "least_games": 0,
            "idle_months": 600,
        },
    ],
    ids=["rules", "settings"],
)
def test_change_for_everyone_is_shown_anew_after_another(admin, pool, change, other):
    def save():
        address = reverse("edit_pool", args=[pool.slug])
        if (page := admin.client.post(address, other)).status_code == 200:
            admin.client.post(address, other | {"previewed": page.context["stamp"]})

    assert not is_confirmed_after(admin, pool, change, save)


def test_undo_of_more_people_than_its_page_names_outlasts_their_games(admin, pool):
    def undo_crowd(user, pool):
        games = range(MOST_SHOWN // 2 + 1)
        play(pool, "\n".join(f"c{n},2020-02-20,10:00,Won {n},400,Lost {n},300" for n in games))
        return Form(reverse("undo_import", args=[Batch.objects.first().pk]), {})

    later = "n1,2020-04-01,10:00,Won 1,400,Lost 2,300"
    assert is_confirmed_after(admin, pool, undo_crowd, lambda: play(pool, later))
    kept = {
        name: rating for name, rating in ratings(pool).items() if name.startswith(("Won", "Lost"))
    }
    assert kept == {"Won 1": 1563, "Lost 2": 1537}


@pytest.fixture
def replays(monkeypatch):
    """For each replay, whether it held the turn to write."""

    def watched(*args, **kwargs):
        in_turn.append("writing" in _held.names)
        return replay(*args, **kwargs)

    in_turn, replay = [], projection.replay
    monkeypatch.setattr(projection, "replay", watched)
    monkeypatch.setattr(live, "replay", watched)
    return in_turn


@pytest.mark.parametrize("change", ABOUT_ANN + ABOUT_EVERYONE)
def test_nothing_is_replayed_within_the_turn_to_write(admin, pool, change, replays):
    assert is_confirmed_after(admin, pool, change, replays.clear)
    assert set(replays) == {False}


def draft_with_ratings(user, pool):
    """A draft whose file gives Ann 2000."""
    tags = {"Event": "Open", "Date": "2020.02.20", "White": "Ann", "Black": "Gus", "Result": "1-0"}
    pgn = "".join(f'[{tag} "{value}"]\n' for tag, value in (tags | {"WhiteElo": 2000}).items())
    user.client.post(upload(user, pool, f"{pgn}\n1. e4 1-0\n"), {"do": "import"})
    return Revision.objects.latest("pk")


def accept_anns_rating(user, revision):
    address = reverse("accept_ratings", args=[revision.pk])
    return user.client.post(address, {"player": id_of("Ann")}, follow=True)


def test_files_ratings_are_accepted_without_a_replay_within_the_turn(admin, pool, replays):
    revision = draft_with_ratings(admin, pool)
    replays.clear()
    accept_anns_rating(admin, revision)
    assert list(SetRating.objects.values_list("player__name", "rating")) == [("Ann", 2000)]
    assert set(replays) == {False}


@pytest.mark.parametrize(
    ("meanwhile", "said", "count"),
    [
        (accept_anns_rating, "Set ratings: 0.", 1),
        (
            lambda user, revision: user.client.post(reverse("discard_draft", args=[revision.pk])),
            "This draft was discarded meanwhile.",
            0,
        ),
    ],
)
def test_files_ratings_are_not_accepted_after_what_came_during_the_replay(
    admin, pool, monkeypatch, meanwhile, said, count
):
    @contextmanager
    def after_another_writer():
        monkeypatch.undo()
        if pending:
            pending.pop()(admin, revision)
        with writing():
            yield

    revision, pending = draft_with_ratings(admin, pool), [meanwhile]
    overtaken = partial(writing_as_shown, within=after_another_writer)
    monkeypatch.setattr(file_ratings, "writing_as_shown", overtaken)
    assert said in text_of(accept_anns_rating(admin, revision))
    assert SetRating.objects.count() == count


@pytest.mark.parametrize(
    ("write", "looks"),
    [
        (lambda user, pool: play(pool, OF_OTHERS["a game"]), 1),
        (lambda user, pool: confirm(user, *set_rating(user, pool, "Ed")[:2]), 1),
        (lambda user, pool: decide(user, draft(user, pool, OPEN), "submit"), 1),
        (lambda user, pool: play(pool, OF_ANN["a new game"]), 2),
        (lambda user, pool: play(pool, "g3,2020-02-05,10:00,Ed,400,Bo,300"), 2),
        (lambda user, pool: confirm(user, *set_rating(user, pool)[:2]), 2),
        (lambda user, pool: edit_player(user, id_of("Ann"), birth_year=2001), 2),
        (lambda user, pool: confirm(user, reverse("merge"), {"source": "Ann", "target": "Ed"}), 2),
        (lambda user, pool: confirm(user, *rules(user, pool)[:2]), 2),
    ],
)
def test_what_is_written_during_the_replay_is_noticed_if_it_concerns_her(admin, pool, write, looks):
    @contextmanager
    def after_another_writer():
        write(admin, pool)
        with writing():
            yield

    def foretell():
        return Outcome(stamps.pop(0), [ann])

    stamps, ann = ["as shown", "otherwise"], Player.objects.get(name="Ann").pk
    ending = pytest.raises(Outdated) if looks == 2 else nullcontext()
    with ending, writing_as_shown("as shown", foretell, after_another_writer):
        assert looks == 1
    assert len(stamps) == 2 - looks


def test_official_preview_outlasts_an_event_that_only_began_before_its_cut_off(admin):
    pool = make_pool("elo", order="first_day")
    play(pool, "g1,2020-01-05,10:00,Ann,400,Bo,300")
    address = admin.client.post(reverse("new_list"), {"pool": pool.pk, "cut_off": "2020-01-31"}).url
    do_queued(Run.objects.first().pk)
    play(pool, "g2,2020-02-01,10:00,Ann,400,Bo,300")
    send(pool, "Long,2020-02-02,1,Ann,400,Bo,300,2020-01-30", header=f"{HEADER},start_date")
    assert Revision.objects.get(name="Long").start_date
    page = admin.client.post(address, {"do": "publish"}, follow=True)
    assert "The list is published" in text_of(page)
    rows = command("export_ratings", "--pool", "elo", "--list", "2020-01-31").rows
    assert [(row["player"], row["rating"]) for row in rows] == [("Ann", "1563"), ("Bo", "1537")]


def test_undo_gets_the_lock_of_a_pool_whose_worker_never_pauses(pool):
    started, undone, runs = threading.Event(), threading.Event(), iter(range(100))

    def work():
        while not undone.is_set():
            with suppress(Busy), pool_lock(pool, wait=False):
                started.set()
                if next(runs, None) is None:
                    break
                time.sleep(0.05)
        connection.close()

    worker = threading.Thread(target=work)
    worker.start()
    started.wait()
    with locking_all_pools():
        undone.set()
    worker.join()
    assert next(runs, None), "The undo had to wait until the worker gave up."

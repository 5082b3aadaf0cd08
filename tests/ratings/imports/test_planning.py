"""A plan is made outside the write lock, and made again if what it rests on has changed."""

import os
from contextlib import contextmanager

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.database import _held, writing
from federation.models import Player, User
from ratings.imports import planning, undo
from ratings.imports.undo_plan import UndoPlan
from ratings.management.commands import import_players, import_results
from tests.announcing import announced
from tests.office import command, draft, edit_player, make_pool, ratings, send, send_players
from tests.tournaments.imports.sending import game, post
from tournaments.entry.drafts import discard_draft, start_correction
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Source
from tournaments.imports.plan import plan_results
from tournaments.imports.sent_withdrawals import withdraw_game
from tournaments.models import Batch, Entry, Revision, Tournament

GAMES = "game_id,date,time,player1,score1,player2,score2"
"""The site's games are all on 2024-03-05."""


@pytest.fixture
def pool(db):
    pool = make_pool("elo", names="usernames")
    send_players("name\nann\nbo\ncy\ndi")
    return pool


@pytest.fixture
def site(db):
    return User._base_manager.create(username="site", name="Site", is_token=True, trusted=True)


@pytest.fixture
def meanwhile(monkeypatch):
    """Have these writes follow the next plans. Returns, for each plan, if it had the lock."""

    def arrange(*writes):
        def watched(make):
            def watching(*args, **kwargs):
                if not is_writing:
                    locked.append("writing" in _held.names)
                return make(*args, **kwargs)

            return watching

        @contextmanager
        def followed():
            with snapshot():
                yield
            if waiting and not is_writing:
                is_writing.append(True)
                waiting.pop(0)()
                is_writing.clear()

        locked, waiting, is_writing, snapshot = [], list(writes), [], planning.snapshot
        monkeypatch.setattr(planning, "snapshot", followed)
        for owner, name in [
            (import_results, "plan_results"),
            (import_players, "plan_list"),
            (UndoPlan, "__init__"),
        ]:
            monkeypatch.setattr(owner, name, watched(getattr(owner, name)))
        return locked

    return arrange


def import_games(pool, rows, *flags):
    return send(pool, rows, "--separate-games", *flags, header=GAMES)


@pytest.mark.parametrize(
    ("day", "sent", "plans"),
    [
        ("2020-01-05", game("s1"), 1),
        ("2020-01-05", game("s1", "cy", "newcomer"), 1),
        ("2024-03-05", game("s1", "cy", "di"), 1),
        ("2024-03-05", game("s1", "ann", "di"), 2),
    ],
    ids=["later game", "newcomer", "others that day", "its player that day"],
)
def test_sites_game_counts_only_if_it_touches_the_plan(pool, site, meanwhile, day, sent, plans):
    locked = meanwhile(lambda: post(pool, site, sent))
    import_games(pool, f",{day},10:00,ann,400,bo,300")
    assert locked == [False] * plans
    assert Tournament.objects.count() == 2


def test_game_that_came_meanwhile_is_not_stored_twice(pool, site, meanwhile):
    meanwhile(lambda: post(pool, site, game("s1")))
    assert "already here" in import_games(pool, ",2024-03-05,18:00,ann,1,bo,0").out
    assert Tournament.objects.count() == 1


def test_id_that_was_taken_meanwhile_is_found(pool, site, meanwhile):
    meanwhile(lambda: post(pool, site, game("f1", "cy", "di")))
    import_games(pool, "f1,2020-01-05,10:00,ann,400,bo,300", "--replace")
    assert Tournament.objects.get().revisions.count() == 2


def test_game_that_was_withdrawn_meanwhile_is_planned_again(pool, site, meanwhile):
    @writing()
    def withdraw():
        withdraw_game(pool, "s1", by=site)

    post(pool, site, game("s1"))
    locked = meanwhile(withdraw)
    import_games(pool, "s1,2020-01-05,10:00,cy,400,di,300", "--replace")
    assert locked == [False, False]


@pytest.mark.parametrize(("other", "players"), [("eve", 5), ("flo", 6)])
def test_newcomer_gets_no_second_record_and_no_taken_id(pool, site, meanwhile, other, players):
    locked = meanwhile(lambda: post(pool, site, game("s1", "cy", other)))
    import_games(pool, ",2020-01-05,10:00,ann,400,eve,300")
    assert (Player.objects.count(), Player.objects.filter(name="eve").count()) == (players, 1)
    assert (locked, seats_of("")) == ([False], ["ann", "eve"])


def seats_of(game_id):
    entries = Entry.objects.filter(
        section__revision=Tournament.objects.get(game_id=game_id).current
    )
    return list(entries.order_by("number").values_list("player__name", flat=True))


def test_history_with_ids_is_planned_once_while_its_players_arrive(pool, site, meanwhile):
    sent = game("s1", "flo", "ann"), game("s2", "Gus", "hal")
    locked = meanwhile(lambda: post(pool, site, *sent))
    import_games(pool, "f1,2024-03-05,10:00,eve,400,ann,300\nf2,2024-03-05,11:00,gus,400,ida,300")
    assert (locked, seats_of("f1"), seats_of("f2")) == ([False], ["eve", "ann"], ["Gus", "ida"])
    new = Player.objects.filter(public_id__gt="P4").order_by("public_id")
    assert [each.name for each in new] == ["flo", "Gus", "hal", "eve", "ida"]
    assert not new.filter(tentative=True).exists()


def test_newcomer_who_got_an_id_that_the_file_has_is_planned_again(pool, site, meanwhile):
    locked = meanwhile(lambda: post(pool, site, game("s1", "eve", "ann")))
    rows = "f1,2020-01-05,10:00,eve,400,ann,300,\nf2,2020-01-05,11:00,flo,400,bo,300,P5"
    said = send(pool, rows, "--separate-games", header=f"{GAMES},id1")
    assert "The id P5 belongs to eve, and the file says “flo”." in said.err
    assert locked == [False, False]


def test_undo_spares_a_newcomer_who_arrived_during_the_import(pool, site, meanwhile):
    meanwhile(lambda: post(pool, site, game("s1", "eve", "ann")))
    import_games(pool, "f1,2020-01-05,10:00,eve,400,flo,300")
    command("undo_import", Batch.objects.first().pk)
    assert ratings(pool) == {"eve": 1563, "ann": 1537}
    assert not Player.objects.filter(name="flo").exists()


def test_correction_with_a_newcomer_takes_no_other_newcomer(pool, site, meanwhile):
    import_games(pool, "f1,2020-01-05,10:00,ann,400,bo,300")
    locked = meanwhile(lambda: post(pool, site, game("s1", "cy", "flo")))
    import_games(pool, "f1,2020-01-05,10:00,ann,400,eve,300", "--replace")
    assert (locked, seats_of("f1")) == ([False], ["ann", "eve"])


def test_newcomer_who_arrived_with_the_same_game_is_planned_again(pool, site, meanwhile):
    locked = meanwhile(lambda: post(pool, site, game("s1", "eve", "flo")))
    assert "already here" in import_games(pool, ",2024-03-05,18:00,eve,1,flo,0").out
    assert (locked, Tournament.objects.count()) == ([False, False], 1)


def test_starting_rating_of_one_who_arrived_is_planned_again(pool, site, meanwhile):
    locked = meanwhile(lambda: post(pool, site, game("s1", "eve", "flo")))
    send(pool, "f1,2024-03-06,10:00,eve,400,bo,300,1800", header=f"{GAMES},starting_rating1")
    assert locked == [False, False]


def test_player_list_takes_no_id_that_a_newcomer_got_meanwhile(pool, site, meanwhile):
    locked = meanwhile(lambda: post(pool, site, game("s1", "cy", "flo")))
    send_players("name\neve")
    assert (locked, Player.objects.get(name="eve").public_id) == ([False], "P6")


def test_import_that_is_always_overtaken_is_planned_within_its_turn(pool, site, meanwhile):
    locked = meanwhile(*(lambda n=n: post(pool, site, game(f"s{n}", hour=n)) for n in range(9)))
    import_games(pool, ",2024-03-05,20:00,ann,400,bo,300")
    assert (locked, seats_of("")) == ([False, False, True], ["ann", "bo"])


def test_draft_of_the_same_tournament_that_came_meanwhile_is_found(pool, director, meanwhile):
    rows = "Open,2020-01-05,1,ann,400,bo,300"
    meanwhile(lambda: draft(director, pool, rows))
    send(pool, rows, approve=False)
    assert Tournament.objects.count() == 1


def test_announcement_that_got_a_draft_meanwhile_is_not_filled(pool, director, meanwhile):
    cup = announced(director, pool, "Open", "2020-01-04", last_day="2020-01-05")
    details = {"name": "Open", "date": "2020-01-04", "pool": pool.pk, "announced": cup.pk}
    meanwhile(lambda: director.client.post(reverse("new_tournament"), details))
    with pytest.raises(CommandError, match="is not one of this pool that waits for results"):
        send(pool, "Open,2020-01-05,1,ann,400,bo,300", "--announcement", cup.pk)
    assert cup.tournament.revisions.get().state == "draft"


def test_players_whom_the_end_of_an_undo_deleted_meanwhile_are_new(pool, meanwhile):
    rows = "Open,2020-01-05,1,eve,400,flo,300"
    send(pool, rows)
    ratings(pool)
    with undo.locking_all_pools():
        undo.carry_out_undo(UndoPlan(Batch.objects.first()), by=None)
    meanwhile(undo.finish_undo)
    send(pool, rows)
    assert ratings(pool) == {"eve": 1563, "flo": 1537}  # Newcomers have K = 25.


def test_spelling_that_left_with_its_draft_meanwhile_finds_nobody(pool, director, meanwhile):
    @writing()
    def discard():
        discard_draft(revision, by=director)

    revision = draft(director, pool, "Cup,2019-01-05,1,cy,400,di,300")
    ann = Player.objects.get(name="ann")
    alias = ann.aliases.create(name="zed", key="zed", tentative=True)
    Revision.objects.update(learnt={"alias": [alias.pk]})
    meanwhile(discard)
    send(pool, "Open,2020-01-05,1,zed,400,bo,300")
    assert set(ratings(pool)) == {"zed", "bo"}


def test_player_list_keeps_an_edit_that_came_meanwhile(pool, officer, meanwhile):
    ann = Player.objects.get(name="ann")
    locked = meanwhile(lambda: edit_player(officer, ann.public_id, birth_year=1990))
    send_players(f"id,name,country\n{ann.public_id},ann,Sweden")
    ann.refresh_from_db()
    assert (ann.birth_year, ann.country, locked) == (1990, "Sweden", [False, False])


def test_undo_outlasts_a_sites_games(pool, site, meanwhile):
    send(pool, "Open,2020-01-05,1,ann,400,bo,300")
    locked = meanwhile(lambda: post(pool, site, game("s1")))
    command("undo_import", Batch.objects.first().pk)
    assert (locked, Tournament.objects.get().game_id) == ([False], "s1")


def test_undo_is_refused_for_a_correction_that_was_begun_meanwhile(pool, officer, meanwhile):
    send(pool, "Open,2020-01-05,1,ann,400,bo,300")
    meanwhile(lambda: start_correction(Tournament.objects.get(), by=officer))
    with pytest.raises(CommandError, match="already has a correction waiting"):
        command("undo_import", Batch.objects.first().pk)


def test_pipe_is_not_read_again_for_a_second_plan(pool, site, meanwhile):
    locked = meanwhile(lambda: post(pool, site, game("s1")))
    reading, writing_end = os.pipe()
    os.write(writing_end, f"{GAMES}\n,2024-03-05,10:00,ann,400,cy,300".encode())
    os.close(writing_end)
    command("import_results", f"/dev/fd/{reading}", "--pool", pool.slug, "--approve")
    os.close(reading)
    assert (locked, seats_of("")) == ([False, False], ["ann", "cy"])


@pytest.mark.parametrize(("is_foretold", "holds"), [(False, True), (True, False)])
def test_newcomer_whose_rating_was_shown_may_not_arrive(pool, site, is_foretold, holds):
    file = Source("games.csv", f"{GAMES}\nf1,2020-01-05,10:00,ann,400,eve,300".encode())
    reading = read_results([file], Options(usernames=True))
    made = planning.Planning(lambda: plan_results(pool, reading), is_foretold=is_foretold)
    made.plan()
    post(pool, site, game("s1", "eve", "flo"))
    with writing():
        assert made.holds() is holds

"""Sending, repeating, correcting and withdrawing single games."""

import datetime as dt
import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Change, Federation, Player, Token
from tests.office import command, confirm, decide, make_pool, ratings, send, send_players, text_of
from tests.ratings.api.sending.program import Program, game, places
from tournaments.formats.records import Result, Status
from tournaments.models import Report, Revision, Tournament
from tournaments.storage import load_event

ANN_WON, BO_WON = {"Ann": 1563, "Bo": 1537}, {"Ann": 1537, "Bo": 1563}
ADDED, WAITING = [("added", "approved")], [("added", "waiting")]


def rated(pool):
    command("recalculate")
    return ratings(pool)


def stored(id="g1"):
    return load_event(Tournament.objects.get(game_id=id).current)


def test_game_is_rated_and_the_answer_says_who_its_players_are(site, pool, client):
    send_players("id,name\n5,Bo")
    players = [{"id": "77", "name": "Ann", "score": 400}, {"name": "bo", "score": 300}]
    [answer] = site.send(game("g17", players=players))
    url = answer.pop("url")
    assert answer == {
        "id": "g17",
        "outcome": "added",
        "state": "approved",
        "players": [
            {"id": "77", "name": "Ann", "new": True},
            {"id": "5", "name": "Bo", "new": False},
        ],
        "warnings": [],
    }
    assert rated(pool) == ANN_WON
    assert "Ann – Bo" in text_of(client.get(url))


def test_same_again_changes_nothing_and_a_change_is_a_logged_correction(site, pool, officer):
    [first] = site.send(game())
    logged = Change.objects.count()
    assert site.outcomes(game()) == [("unchanged", "approved")]
    assert Change.objects.count() == logged
    [corrected] = site.send(game("g1", 300, 400))
    assert (corrected["outcome"], corrected["url"]) == ("corrected", first["url"])
    assert rated(pool) == BO_WON
    assert "Site (token)" in text_of(officer.client.get(reverse("log"), {"what": "correction"}))


def test_late_game_lands_in_its_place(site, pool):
    site.send(game("later", 300, 400, time="2020-03-05T19:00"))
    rated(pool)
    site.send(game("earlier", time="2020-03-05T18:00"))
    assert rated(pool) == {"Ann": 1549, "Bo": 1551}


@pytest.mark.parametrize(
    ("sent", "day", "time"),
    [
        ("2020-03-05T23:30:00Z", 6, dt.time(0, 30)),
        ("2020-03-29t01:00:00.750z", 29, dt.time(3)),
        ("2020-03-05T18:00:05-05:00", 6, dt.time(0, 0, 5)),
        ("2020-03-05 18:00", 5, dt.time(18)),
        ("2020-03-05T00:00:00", 5, dt.time(0)),
        ("2020-03-05", 5, None),
    ],
)
def test_time_is_the_federations(site, sent, day, time):
    Federation.objects.create(id=1, name="Lakeland", time_zone="Europe/Stockholm")
    site.send(game(time=sent))
    assert (stored().date, stored().time) == (dt.date(2020, 3, day), time)


@pytest.mark.parametrize(
    ("sent", "field", "value"),
    [
        (game(result="0-1"), "points", (0, 12)),
        (game("g1", None, None, result="½"), "result", Result.DRAW),
        (game("g1", None, None, result=0), "result", Result.LOSS),
        (game("g1", 0.5, 0.5), "result", Result.DRAW),
        (game("g1", 1, 0), "scores", (1, 0)),
        (game("g1", "400", -3.0), "scores", (400, -3)),
        (game("g1", None, None, result="+/-"), "status", Status.FORFEIT),
        (game(rated=False), "status", Status.UNRATED),
        (game(rated="no"), "status", Status.UNRATED),
        (game(rated=True, result=None, abandoned=None), "status", Status.PLAYED),
        *[(game(abandoned=each), "abandoned", (1,)) for each in ([1], 1, "1")],
        *[(game(abandoned=each), "abandoned", ()) for each in ([], False, "")],
    ],
)
def test_outcome_is_read_as_in_a_sheet(site, sent, field, value):
    site.send(sent)
    assert getattr(stored().sections[0].games[0], field) == value


def test_numbers_are_ids_too(site):
    send_players("id,name\n78,Ann\n5,Bo")
    site.send(game(17, players=[{"id": 78, "score": 2}, {"id": "005", "score": 1}]))
    assert [each.name for each in stored("17").sections[0].entrants.values()] == ["Ann", "Bo"]


def test_usernames_match_but_for_case(db):
    site = Program(make_pool("elo", names="usernames"))
    site.send(game(names=("Vasya_77", "Vasya-77")), game("g2", names=("vasya_77", "bye_")))
    assert sorted(each.name for each in Player.objects.all()) == ["Vasya-77", "Vasya_77", "bye_"]


def test_warning_is_given_with_its_game(site):
    send_players("id,name\n7,Cy")
    players = [{"id": 7, "name": "Dee", "score": 2}, {"name": "Bo", "score": 1}]
    first, second = site.send(game(), game("g2", players=players))
    assert first["warnings"] == []
    assert "belongs to Cy" in second["warnings"][0]
    assert second["state"] == "approved"


def test_every_error_is_given_at_once_with_its_place_and_nothing_is_stored(site):
    bo = {"name": "Bo", "score": 1}
    bad = [
        (game(time="5/3/2020"), ".time"),
        (game(time="2020-02-30"), ".time"),
        (game(time=1583431200), ".time"),
        (game(time="0001-01-01T00:00+14:00"), ".time"),
        (game(time="2190-01-01"), ""),
        (game(first=10**30), ".players.0.score"),
        (game(first=float("nan")), ".players.0.score"),
        (game(second=1.25), ".players.1.score"),
        (game(second=True), ".players.1.score"),
        (game(second=None), ""),
        (game(first=None, second=None), ""),
        (game(names=("A\0nn", "Bo")), ".players.0.name"),
        (game(names=("Ann", "B\ud800")), ".players.1.name"),
        (game(names=("Ann", "B" * 151)), ".players.1.name"),
        (game(names=("Ann", ["Bo"])), ".players.1.name"),
        (game(names=("Ann", "")), ""),
        (game(names=("Ann", "ann")), ""),
        (game(names=("Ann", "Bye")), ""),
        (game(players=[bo]), ".players"),
        (game(players=[bo] * 5), ".players"),
        (game(players=[bo, "Ann"]), ".players.1"),
        (game(players=[bo, {"name": "Ann", "points": 2}]), ".players.1.points"),
        (game(players=[bo, {"id": "a b", "name": "Ann", "score": 2}]), ""),
        (game(players=[bo, {"id": "404", "score": 2}]), ""),
        (game(result="3-1"), ".result"),
        (game(result="0-0"), ".result"),
        (game(rated="perhaps"), ".rated"),
        (game(abandoned=True), ".abandoned"),
        (game(abandoned=[3]), ""),
        (game(winner="Ann"), ".winner"),
    ]
    games = [game("good", names=("Cy", "Dee"))]
    games += [each | {"id": f"g{n}"} for n, (each, _place) in enumerate(bad)]
    expected = [f"games.{n}{place}" for n, (_game, place) in enumerate(bad, 1)]
    assert places(site.post({"games": games})) == expected
    assert (Tournament.objects.count(), Player.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"", [""]),
        (b'{"games": [', [""]),
        (b'{"games": ["\xff"]}', [""]),
        (b"[" * 100_000, [""]),
        ([game()], ["games"]),
        ({"games": game()}, ["games"]),
        ({"games": [game()] * 1001}, ["games"]),
        ({"games": [game()], "dry_run": True}, ["dry_run"]),
        ({"games": [game()], "\ud800": 1}, [""]),
        ({"games": [None, {}]}, ["games.0", "games.1.id", "games.1.time", "games.1.players"]),
        ({"games": [game(" "), game("x" * 201)]}, ["games.0.id", "games.1.id"]),
        ({"games": [game(), game("g1", 1, 2)]}, ["games.1"]),
        (json.dumps({"games": [game()]}).replace("400", "4" * 5000), ["games.0.players.0.score"]),
    ],
    ids=lambda each: str(each)[:30].encode("ascii", "replace").decode(),
)
def test_bad_request_is_refused_with_its_place(site, body, expected):
    assert places(site.post(body)) == expected
    assert not Tournament.objects.exists()


def test_error_for_no_points_names_a_result_that_can_be_sent(site):
    [refusal] = site.post({"games": [game(first=None, second=None, result="0-0")]}).json()["detail"]
    assert "Send -/- for a forfeit by both." in refusal["msg"]
    site.send(game(first=None, second=None, result="-/-"))
    [sent] = stored().sections[0].games
    assert (sent.result, sent.status) == (Result.NEITHER, Status.FORFEIT)


def test_game_twice_in_a_request_is_stored_once(site):
    first, second = site.send(game(), game())
    assert (first["outcome"], second["outcome"]) == ("added", "unchanged")
    assert (second["state"], second["url"]) == ("approved", first["url"])
    assert Tournament.objects.count() == 1


def test_misspelt_parameter_makes_no_write(site):
    assert places(site.post({"games": [game()]}, "?dryrun=true")) == ["dryrun"]
    assert site.outcomes(game()) == ADDED
    assert places(site.client.delete(f"{site.address}/games/g1?dry_run=true")) == ["dry_run"]
    assert not Tournament.objects.get().withdrawn


def test_dry_run_gives_the_answer_and_stores_nothing(site):
    site.send(game(), game("g2"))
    games = [game(), game("g2", 1, 2), game("g3", names=("Ann", "Cy"))]
    before = Change.objects.count(), Revision.objects.count(), Player.objects.count()
    tried = site.send(*games, query="?dry_run=true")
    assert (Change.objects.count(), Revision.objects.count(), Player.objects.count()) == before
    assert [each["outcome"] for each in tried] == ["unchanged", "corrected", "added"]
    done = site.send(*games)
    done[2]["url"] = done[2]["players"][1]["id"] = None
    assert tried == done


def test_a_thousand_games_with_the_longest_names_fit_whatever_the_media_type(db):
    site = Program(make_pool("betapet", names="usernames"))
    players = [{"name": "𠮷" * 149 + str(seat), "score": seat} for seat in range(4)]
    body = json.dumps({"games": [game(f"{n:x>200}", players=players) for n in range(1000)]})
    sent = site.client.post(f"{site.address}/games", body, "application/x-www-form-urlencoded")
    assert sent.status_code == 200
    assert Revision.objects.rated().count() == 1000
    assert site.post(body + " " * 4 * 2**20).status_code == 413


def test_queries_do_not_grow_with_the_games(site):
    def count(size, score=400):
        games = [game(f"{size}-{n}", score, names=(f"A{size}x{n}", "Bo")) for n in range(size)]
        with CaptureQueriesContext(connection) as queries:
            site.send(*games)
        return len(queries)

    count(1)
    assert count(2) == count(20)
    assert count(2, score=1) == count(20, score=1)


@pytest.mark.parametrize("id", ["g1", "https://chess.example/game/7?w#b", "a b/%2F/ä/", "007"])
def test_withdrawal_holds_when_it_or_the_game_comes_again(site, pool, id):
    site.send(game(id))
    for _ in range(2):
        assert site.delete(id).json() == {"id": id, "outcome": "withdrawn"}
    assert site.outcomes(game(id)) == [("withdrawn", "withdrawn")]
    assert rated(pool) == {}
    assert str(Change.objects.get(what="withdrawal").by) == "Site (token)"
    assert site.outcomes(game(id, 300, 400)) == [("corrected", "approved")]
    assert rated(pool) == BO_WON


def test_ids_are_each_pools_own(site, pool):
    other = Program(make_pool("elo", "other"))
    site.send(game())
    assert other.delete("g1").status_code == 404
    assert other.outcomes(game("g1"), game("g2")) == [("withdrawn", "withdrawn"), *ADDED]
    assert other.outcomes(game("g1", 300, 400)) == ADDED
    assert rated(pool) == ANN_WON


def test_blank_id_withdraws_no_tournament(site, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    assert site.delete(" ").status_code == 404
    assert rated(pool) == ANN_WON


def approve(officer):
    decide(officer, Revision.objects.open().get(), "approve")


def test_untrusted_game_and_its_correction_wait_for_an_officer(untrusted, pool, officer):
    assert untrusted.outcomes(game("g1", 1, 2)) == WAITING
    assert untrusted.outcomes(game()) == [("corrected", "waiting")]
    assert untrusted.outcomes(game()) == [("unchanged", "waiting")]
    assert rated(pool) == {}
    assert "Club app (token)" in text_of(officer.client.get(reverse("desk")))
    approve(officer)
    assert untrusted.outcomes(game()) == [("unchanged", "approved")]
    assert untrusted.outcomes(game("g1", 300, 400)) == [("corrected", "waiting")]
    assert rated(pool) == ANN_WON
    approve(officer)
    assert rated(pool) == BO_WON


def test_waiting_correction_goes_when_the_approved_game_is_sent_again(site, untrusted):
    site.send(game())
    untrusted.send(game("g1", 300, 400))
    assert untrusted.send(game())[0]["state"] == "approved"
    assert not Revision.objects.open().exists()


def test_returned_game_stays_returned_until_it_is_changed(untrusted, officer):
    untrusted.send(game())
    decide(officer, Revision.objects.get(), "return", reason="Who is Bo?")
    assert untrusted.outcomes(game()) == [("unchanged", "returned")]
    assert untrusted.outcomes(game(names=("Ann", "Bob"))) == [("corrected", "waiting")]


def test_waiting_game_is_deleted_with_its_new_players(untrusted):
    untrusted.send(game())
    assert untrusted.delete("g1").status_code == 200
    assert (Tournament.objects.count(), Player.objects.count()) == (0, 0)
    assert untrusted.delete("g1").status_code == 200


def test_untrusted_token_only_asks_for_a_withdrawal(site, untrusted, pool, officer):
    site.send(game())
    for _ in range(2):
        answer = untrusted.delete("g1")
        assert (answer.status_code, answer.json()["outcome"]) == (202, "requested")
    assert rated(pool) == ANN_WON
    desk = text_of(officer.client.get(reverse("desk")))
    assert desk.count("Club app (token) asks that this game be withdrawn.") == 1
    address = reverse("withdraw", args=[Report.objects.get().tournament_id])
    assert address in officer.client.get(Report.objects.get().get_absolute_url()).text
    confirm(officer, address, {"reason": "Cheating"})
    assert untrusted.delete("g1").json()["outcome"] == "withdrawn"
    assert untrusted.outcomes(game("g1", 300, 400)) == [("corrected", "waiting")]
    assert rated(pool) == {}


def test_new_token_goes_on_where_a_revoked_one_stopped(site, untrusted, pool, admin):
    site.send(game(), game("g2"))
    untrusted.send(game("g3"), game("g4"))
    for token in Token.objects.all():
        admin.client.post(reverse("revoke_token", args=[token.pk]))
    again = Program(pool)
    assert again.outcomes(game(), game("g2", 1, 2), game("g3", 1, 2)) == [
        ("unchanged", "approved"),
        *[("corrected", "approved")] * 2,
    ]
    assert [again.delete(id).status_code for id in ("g2", "g3", "g4")] == [200] * 3
    assert rated(pool) == ANN_WON


def test_games_that_were_imported_are_known_by_their_ids(site, pool):
    rows = "17,2020-03-05,18:00,Ann,400,Bo,300\n018,2020-03-05,19:00,Cy,400,Dee,300"
    send(pool, rows, "--separate-games", header="game_id,date,time,player1,score1,player2,score2")
    assert site.outcomes(game(17)) == [("unchanged", "approved")]
    assert site.delete("018").status_code == 200
    assert rated(pool) == ANN_WON


def test_token_leaves_a_correction_that_a_person_is_typing(site, officer):
    site.send(game())
    officer.client.post(reverse("correct", args=[Tournament.objects.get().pk]))
    assert places(site.post({"games": [game("g1", 1, 2)]})) == ["games.0"]
    site.delete("g1")
    assert Revision.objects.open().get().author == officer

"""Requests that overtake each other, and games on which the office has been at work."""

import pytest
from django.urls import reverse

from federation.models import Player
from ratings.players.erase import erase_player
from tests.office import command, confirm, decide, ratings, save_round, send, text_of
from tests.ratings.api.sending.program import game
from tournaments.models import Batch, Revision, Tournament

ANN_WON, BO_WON = {"Ann": 1563, "Bo": 1537}, {"Ann": 1537, "Bo": 1563}
WITHDRAWN = [("withdrawn", "withdrawn")]
SHEET = "game_id,date,time,player1,score1,player2,score2"


def import_game(pool, first=400, second=300, *flags):
    send(pool, f"g1,2020-03-05,18:00,Ann,{first},Bo,{second}", *flags, header=SHEET)


def test_withdrawal_that_overtakes_its_game_holds_until_the_game_is_changed(site, pool):
    assert site.delete("g1").status_code == 404
    [tried] = site.send(game("g1", 1, 2), query="?dry_run=true")
    assert (tried["outcome"], tried["url"]) == ("withdrawn", None)
    for _ in range(2):
        assert site.outcomes(game(), game()) == [*WITHDRAWN, ("unchanged", "withdrawn")]
    assert (Tournament.objects.count(), Player.objects.count()) == (0, 0)
    assert site.delete("g1").status_code == 200
    assert site.outcomes(game("g1", 300, 400)) == [("added", "approved")]
    assert ratings(pool) == BO_WON


def test_repeat_does_not_bring_back_a_game_that_was_withdrawn_as_it_waited(untrusted):
    untrusted.send(game())
    untrusted.delete("g1")
    assert untrusted.outcomes(game()) == WITHDRAWN
    assert not Tournament.objects.exists()
    assert untrusted.outcomes(game("g1", 1, 2)) == [("added", "waiting")]
    untrusted.delete("g1")
    assert untrusted.outcomes(game("g1", 1, 2)) == WITHDRAWN


def test_untrusted_token_cannot_keep_out_a_trusted_ones_game(site, untrusted, pool):
    site.delete("g2")
    for id in ("g1", "g2"):
        untrusted.delete(id)
    assert site.outcomes(game(), game("g2")) == [("added", "approved"), *WITHDRAWN]
    assert ratings(pool) == ANN_WON


def test_request_to_withdraw_takes_back_the_waiting_correction(site, untrusted):
    site.send(game())
    untrusted.send(game("g1", 300, 400))
    assert untrusted.delete("g1").status_code == 202
    assert not Revision.objects.open().exists()


def test_only_an_officer_brings_back_what_an_officer_withdrew(site, pool, officer):
    site.send(game())
    confirm(officer, reverse("withdraw", args=[Tournament.objects.get().pk]), {"reason": "Cheated"})
    for scores in [(401, 300), (300, 400)]:
        assert site.outcomes(game("g1", *scores)) == [("corrected", "waiting")]
    assert ratings(pool) == {}
    decide(officer, Revision.objects.open().get(), "approve")
    assert ratings(pool) == BO_WON


@pytest.mark.parametrize("origin", ["sent", "imported"])
def test_repeat_is_approved_while_a_person_types_a_correction(site, pool, officer, origin):
    site.send(game()) if origin == "sent" else import_game(pool)
    officer.client.post(reverse("correct", args=[Tournament.objects.get().pk]))
    Revision.objects.open().update(date="2020-03-04")
    assert site.outcomes(game()) == [("unchanged", "approved")]
    assert Revision.objects.open().get().author == officer


def test_repeat_is_answered_when_its_waiting_game_has_been_emptied(untrusted, officer):
    untrusted.send(game())
    save_round(officer, Revision.objects.get(), "1")
    assert not Revision.objects.filter(sections__games__isnull=False).exists()
    [answer] = untrusted.send(game())
    assert (answer["outcome"], answer["players"]) == ("unchanged", [])


@pytest.mark.parametrize("origin", ["sent", "imported"])
@pytest.mark.parametrize("names", [("Ann", "Bo"), ("Bo", "Ann")])
def test_correction_does_not_bring_back_an_erased_name(site, pool, client, origin, names):
    site.send(game()) if origin == "sent" else import_game(pool)
    erase_player(Player.objects.get(name="Bo"), [], {}, by=None)
    [answer] = site.send(game("g1", 300, 400, names=names))
    assert "Bo" not in text_of(client.get(answer["url"])).split()
    ann, erased = (1537, 1563) if names[0] == "Ann" else (1563, 1537)
    assert ratings(pool) == {"Ann": ann, "Erased player": erased}


def test_correction_that_went_with_an_undo_can_be_sent_again(site, pool):
    site.send(game())
    import_game(pool, 401, 300, "--replace")
    site.send(game("g1", 300, 400))
    command("undo_import", Batch.objects.get().pk, "--with-corrections")
    assert ratings(pool) == ANN_WON
    assert site.outcomes(game("g1", 300, 400)) == [("corrected", "approved")]
    assert ratings(pool) == BO_WON


def test_mistyped_address_is_not_found(site):
    assert site.client.post(f"{site.address}/game").status_code == 404
    assert site.client.post(f"{site.address}/games/").status_code == 404

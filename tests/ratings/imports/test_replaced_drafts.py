"""Undoing a file that replaced a draft puts that draft back."""

import datetime as dt

import pytest
from django.urls import reverse
from django.utils import timezone

from federation.models import Alias, Club, Player
from ratings.imports.undo_plan import UndoPlan
from ratings.players.erase import erase_player
from ratings.players.erase_plan import ErasePlan
from tests.office import (
    command,
    confirm,
    decide,
    draft,
    press,
    ratings,
    save_round,
    send,
    send_players,
    sheet,
    text_of,
    typed_draft,
    upload,
)
from tests.ratings.imports.steps import undo
from tournaments.imports.store import discard_old_uploads
from tournaments.models import Batch, ReplacedDraft, Revision, Section, Tournament
from tournaments.storage import load_event

OTHER = "Open,2020-01-05,1,Cy,300,Di,400"


def as_stored():
    revision = Revision.objects.get()
    return (
        load_event(revision),
        Revision.objects.values("pk", "state", "author", "batch", "return_reason", "learnt").get(),
        list(Section.objects.values("unrated", "typed_rounds")),
        Tournament.objects.values().get(),
        [list(model.objects.values()) for model in (Player, Club, Alias)],
    )


@pytest.fixture
def typed(director, officer, pool):
    """A returned draft, with a member and a player who was made for it."""
    send_players("id,name\n1,Ann Lee")
    revision = typed_draft(director, pool, ["1"])
    new = {"name": "Zoe Quill", "club_name": "Eastmere", "birth_year": 1937}
    director.client.post(reverse("new_entrant", args=[revision.pk, 1]), new)
    save_round(director, revision, "1", ["Ann", 400, "Zoe", 300])
    decide(director, revision, "submit")
    decide(officer, revision, "return", reason="Check the score")
    return revision


@pytest.mark.parametrize("approve", [True, False])
def test_typed_draft_comes_back_with_the_player_who_went_with_it(officer, pool, typed, approve):
    before = as_stored()
    send(pool, OTHER, "--replace", approve=approve)
    assert [each.name for each in Player.objects.all()] == ["Ann Lee", "Cy", "Di"]
    assert "an unapproved draft, which is put back: Open" in undo(officer)
    assert (as_stored(), ratings(pool)) == (before, {})
    decide(officer, typed, "submit-and-approve")
    assert ratings(pool) == {"Ann Lee": 1563, "Zoe Quill": 1537}


def test_files_draft_comes_back_with_its_spelling_and_still_goes_with_its_import(officer, pool):
    send_players("id,name\n1,Anne Lee")
    review = upload(officer, pool, sheet("Open,2020-01-05,1,Ann Lee,400,Bo,300"))
    press(officer, review, "import", **{"who-/ann lee": "id/1"})
    before, first = as_stored(), Batch.objects.first()
    send(pool, OTHER, "--replace")
    assert not Alias.objects.exists()
    undo(officer)
    assert as_stored() == before
    undo(officer, first)
    assert (Tournament.objects.count(), Player.objects.count(), Alias.objects.count()) == (0, 1, 0)


def test_draft_whose_own_import_is_undone_does_not_come_back(officer, pool, typed):
    before = as_stored()
    send(pool, OTHER, "--replace", approve=False)
    send(pool, OTHER.replace("Cy", "Eve"), "--replace")
    for batch in Batch.objects.order_by("pk")[1:]:
        undo(officer, batch)
    assert (as_stored(), ReplacedDraft.objects.count()) == (before, 0)


def test_entrant_who_was_merged_meanwhile_comes_back_as_the_kept_player(officer, pool, typed):
    send(pool, OTHER, "--replace")
    send_players("id,name\n2,Ann Young")
    confirm(officer, reverse("merge"), {"source": "1", "target": "2"})
    undo(officer, Batch.objects.order_by("pk")[1])
    ann = load_event(Revision.objects.get()).sections[0].entrants[1]
    assert (ann.id, ann.entered_as) == ("2", "1")


def test_erasing_reaches_into_a_replaced_draft_and_leaves_it_whole(director, officer, pool, typed):
    send(pool, OTHER.replace("Cy", "Zoe Quill"), "--replace")
    erase_player(Player.objects.get(name="Zoe Quill"), ["name", "played", "2020"], {}, by=None)
    kept = str(ReplacedDraft.objects.values().get())
    assert ("Quill" in kept, "1937" in kept) == (False, False)
    undo(officer)
    assert "Erased player" in text_of(director.client.get(typed.get_absolute_url()))
    assert load_event(Revision.objects.get()).sections[0].games[0].scores == (400, 300)


def test_discarding_a_file_takes_ones_own_earlier_file_too(director, pool):
    draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    press(director, upload(director, pool, sheet(OTHER)), "import", replace="on")
    director.client.post(reverse("discard_draft", args=[Revision.objects.get().pk]))
    command("undo_import", Batch.objects.first().pk)
    assert (ReplacedDraft.objects.count(), Player.objects.count()) == (0, 0)


def test_discarding_the_file_brings_back_a_draft_that_was_typed(officer, pool, typed):
    before = as_stored()
    send(pool, OTHER, "--replace", approve=False)
    address = reverse("discard_draft", args=[Revision.objects.get().pk])
    assert "the one that it replaced is back" in text_of(officer.client.post(address, follow=True))
    assert as_stored() == before


def test_person_who_is_only_in_a_replaced_draft_is_not_erased_with_a_lookalike(pool, typed):
    send(pool, OTHER.replace("Cy", "Zoey Quill"), "--replace")
    doubts = ErasePlan(Player.objects.get(name="Zoey Quill")).doubts.values()
    assert {(each.words, each.goes) for each in doubts} == {("Zoe Quill", False)}


@pytest.mark.parametrize(("days", "kept"), [(29, 1), (31, 0)])
def test_replaced_draft_is_kept_for_thirty_days(pool, typed, days, kept):
    send(pool, OTHER, "--replace")
    ReplacedDraft.objects.update(at=timezone.now() - dt.timedelta(days))
    discard_old_uploads()
    assert ReplacedDraft.objects.count() == kept


def test_undo_does_not_say_that_an_erased_player_of_a_replaced_draft_goes(pool):
    game = "Open,2020-01-05,1,Ann,400,Bo,300"
    send(pool, game, approve=False)
    send(pool, game.replace("400", "410"), "--replace", approve=False)
    erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    assert UndoPlan(Batch.objects.first()).leaving_players() == []

"""What is discarded leaves nothing, and nobody's work vanishes without a word."""

from functools import partial

import pytest
from django.urls import reverse

from federation.models import Alias, Change, Club, OutsideId, Player
from ratings.queued_runs import do_queued
from tests.office import (
    command,
    decide,
    draft,
    press,
    send,
    send_players,
    sheet,
    text_of,
    typed_draft,
    upload,
    with_file,
)
from tournaments.models import Batch, Revision

PETRA = "Cup,2020-01-05,1,Petra Holm,400,Bo,300"
AS_PETER = {"who-/petra holm": "id/7"}


@pytest.fixture(autouse=True)
def peter(db):
    send_players("id,name\n7,Peter Holm")


def discard(user, revision):
    return user.client.post(reverse("discard_draft", args=[revision.pk]), follow=True)


def names():
    return [player.name for player in Player.objects.all()]


def test_draft_takes_its_spellings_outside_ids_and_new_players_with_it(director, pool):
    tags = {"Event": "Cup", "Date": "2020.01.05", "White": "Petra Holm", "Black": "Bo Ek"}
    tags |= {"Result": "1-0", "WhiteFideId": "123456"}
    pgn = "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n"
    press(director, upload(director, pool, pgn), "import", **{"who-fide:123456/petra holm": "id/7"})
    assert (Alias.objects.count(), OutsideId.objects.count(), len(names())) == (1, 1, 2)
    discard(director, Revision.objects.get())
    assert (Alias.objects.count(), OutsideId.objects.count(), names()) == (0, 0, ["Peter Holm"])


def test_club_that_came_with_the_file_goes_too(director, pool):
    header = "tournament,date,player1,club1,score1,player2,club2,score2"
    revision = draft(director, pool, "Cup,2020-01-05,Ann,Eastmere,400,Bo,,300", header)
    assert Club.objects.count() == 1
    discard(director, revision)
    assert not Club.objects.exists()


def test_spelling_stays_only_while_a_draft_of_that_import_has_it(director, pool):
    rows = [
        PETRA,
        PETRA.replace("Cup,2020-01", "Gala,2020-02"),
        "Open,2020-03-05,1,Peter Holm,4,Bo,3",
    ]
    press(director, upload(director, pool, sheet("\n".join(rows))), "import", **AS_PETER)
    discard(director, Revision.objects.get(name="Cup"))
    assert Alias.objects.count() == 1
    discard(director, Revision.objects.get(name="Gala"))
    assert (Alias.objects.count(), names()) == (0, ["Bo", "Peter Holm"])


def test_replacing_the_wrong_player_forgets_the_spelling(director, pool):
    send_players("id,name\n8,Petra Ashby")
    press(director, upload(director, pool, sheet(PETRA)), "import", **AS_PETER)
    address = reverse("entrants", args=[Revision.objects.get().pk, 1])
    director.client.post(address, {"player": "8", "replace": "1:7"})
    assert not Alias.objects.exists()


def test_file_that_replaces_a_draft_clears_up_after_it(director, pool):
    press(director, upload(director, pool, sheet(PETRA)), "import", **AS_PETER)
    review = upload(director, pool, sheet("Cup,2020-01-05,1,Ann,400,Cy,300"))
    press(director, review, "import", replace="on")
    assert (Alias.objects.count(), names()) == (0, ["Ann", "Cy", "Peter Holm"])


@pytest.mark.parametrize("order", [1, -1])
def test_new_player_goes_with_the_last_draft_that_has_them(director, stranger, pool, order):
    one = director, draft(director, pool, "Cup,2020-01-05,1,Ann,400,Peter Holm,300")
    other = stranger, draft(stranger, pool, "Gala,2020-02-05,1,Ann,400,Peter Holm,300")
    first, last = [one, other][::order]
    discard(*first)
    assert names() == ["Ann", "Peter Holm"]
    discard(*last)
    assert names() == ["Peter Holm"]


def test_players_made_on_the_spot_go_too(director, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    director.client.post(reverse("new_entrant", args=[revision.pk, 1]), {"name": "Cy"})
    match = {"player1": "Di", "player2": "Peter Holm", "date": "2020-01-06", "add_new": "on"}
    match |= {"games-TOTAL_FORMS": 1, "games-INITIAL_FORMS": 0, "games-0-score1": "1-0"}
    director.client.post(reverse("new_match", args=["elo"]), match)
    assert len(names()) == 5
    for each in Revision.objects.all():
        discard(director, each)
    assert names() == ["Peter Holm"]


def test_player_whom_a_list_or_an_officer_has_vouched_for_stays(director, officer, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    send_players("name\nAnn")
    officer.client.post(reverse("edit_player", args=["P2"]), {"name": "Bo Ek"})
    discard(director, revision)
    assert names() == ["Ann", "Bo Ek", "Peter Holm"]


def test_submission_is_returned_with_a_reason_and_never_just_discarded(director, officer, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    decide(director, revision, "submit")
    assert "Discard" not in text_of(officer.client.get(reverse("draft", args=[revision.pk])))
    assert "Return it, with the reason" in text_of(discard(officer, revision))
    decide(officer, revision, "return", reason="Not ours")
    discard(officer, revision)
    log = text_of(officer.client.get(reverse("log")))
    assert ("Draft discarded" in log, "Cup (2020-01-05)" in log, "Not ours" in log) == (True,) * 3


def test_own_draft_is_discarded_without_a_log_line(director, pool):
    discard(director, draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300"))
    assert not Change.objects.filter(what="discard").exists()


def test_pages_of_a_discarded_draft_say_so(director, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    gone = director.client.get(reverse("draft_section", args=[revision.pk, 2]))
    assert "This section has been deleted" in text_of(gone)
    discard(director, revision)
    for name, *more in [("draft",), ("review",), ("round", 1), ("entrants", 1)]:
        page = director.client.post(reverse(name, args=[revision.pk, *more]))
        assert (page.status_code, "has been discarded" in text_of(page)) == (404, True), name


def test_page_of_a_discarded_preview_says_so(admin, pool):
    asked = {"pool": pool.pk, "cut_off": "2020-01-31"}
    address = admin.client.post(reverse("new_list"), asked).url
    do_queued(admin.client.get(address).context["official"].run.pk)
    admin.client.post(address, {"do": "discard"})
    assert "This preview has been discarded" in text_of(admin.client.get(address))


@pytest.mark.parametrize("confirmed_by", ["a list", "other results"])
def test_spelling_and_outside_id_that_were_confirmed_since_stay(director, pool, confirmed_by):
    def pgn(event):
        tags = {"Event": event, "Date": "2020.01.05", "White": "Petra Holm", "Black": event}
        tags |= {"Result": "1-0", "WhiteFideId": "123456"}
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + "\n1. e4 1-0\n"

    answer = {"who-fide:123456/petra holm": "id/7"}
    press(director, upload(director, pool, pgn("Cup")), "import", **answer)
    if confirmed_by == "a list":
        send_players("id,name,aliases,fide_id\n7,Peter Holm,Petra Holm,123456")
    else:
        said = with_file("import_results", pgn("Gala"), "--pool", "elo", "--approve").err
        assert "“Petra Holm” is taken for Peter Holm (7), which so far only a draft says" in said
    discard(director, Revision.objects.get(name="Cup"))
    assert (Alias.objects.count(), OutsideId.objects.count()) == (1, 1)


def test_spelling_goes_although_its_player_has_been_numbered_since(director, pool):
    send_players("name\nOlof Ashby")
    review = upload(director, pool, sheet(PETRA))
    press(director, review, "import", **{"who-/petra holm": "id/P1"})
    send_players("id,name\n8,Olof Ashby")
    discard(director, Revision.objects.get())
    assert not Alias.objects.exists()


def test_removed_player_waits_for_the_end_of_their_own_draft(director, officer, pool):
    revision = draft(director, pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    director.client.post(reverse("new_entrant", args=[revision.pk, 1]), {"name": "Cy"})
    director.client.post(reverse("entrants", args=[revision.pk, 1]), {"remove": "3:P3"})
    decide(officer, draft(officer, pool, "Gala,2020-02-05,1,Ann,4,Bo,3"), "submit-and-approve")
    assert "Cy" in names()
    decide(officer, revision, "submit-and-approve")
    assert names() == ["Ann", "Bo", "Peter Holm"]


@pytest.mark.parametrize("flags", [["--approve"], []])
@pytest.mark.parametrize("discard_first", [True, False])
def test_nothing_is_left_once_the_draft_is_discarded_and_the_other_import_undone(
    director, pool, flags, discard_first
):
    press(director, upload(director, pool, sheet(PETRA)), "import", **AS_PETER)
    send(pool, PETRA.replace("Cup,2020-01", "Gala,2020-02"), *flags, approve=False)
    steps = [
        partial(discard, director, Revision.objects.get(name="Cup")),
        partial(command, "undo_import", Batch.objects.first().pk),
    ]
    for step in steps if discard_first else reversed(steps):
        assert Alias.objects.count() == 1
        step()
    assert (Alias.objects.count(), names()) == (0, ["Peter Holm"])


def test_drafts_spelling_finds_nobody_in_public_or_in_a_member_list(director, pool, client):
    send(pool, "Open,2019-01-05,1,Olof Ashby,400,Bo,300")
    press(director, upload(director, pool, sheet(PETRA)), "import", **{"who-/petra holm": "id/P1"})
    assert "Olof Ashby" not in text_of(client.get("/search/", {"q": "Petra"}))
    send_players("id,name\n8,Petra Holm")
    assert Player.objects.current().get(public_id="P1").name == "Olof Ashby"


def test_club_that_was_typed_for_a_new_player_goes_but_not_an_officers(director, officer, pool):
    officer.client.post(reverse("new_club"), {"name": "Saltholm"})
    revision = typed_draft(director, pool)
    for name, club in [("Ann", "Eastmere"), ("Bo", "Saltholm")]:
        address = reverse("new_entrant", args=[revision.pk, 1])
        director.client.post(address, {"name": name, "club_name": club})
    assert Club.objects.count() == 2
    discard(director, revision)
    assert [club.name for club in Club.objects.all()] == ["Saltholm"]

"""An upload, a club night or a token's games, decided on as a whole."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Change, Player, Token
from tests.club_nights import DAY, Page, bundle_page, save_evening, stored_games
from tests.office import (
    command,
    decide,
    draft,
    make_pool,
    press,
    ratings,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tests.previewing import table_rows
from tests.ratings.api.sending.program import Program, game
from tournaments.models import Batch, Revision

LOOSE = "date,player1,score1,player2,score2"
FIRST, DOUBTFUL, LAST = ("Ann", 400, "Bo", 300), ("Bo", 100, "Cy", 0), ("Cy", 380, "Ann", 310)
FORFEIT = "This looks like a forfeit"


def loose(*rows):
    return "\n".join(",".join(map(str, [DAY, *row])) for row in rows)


def uploaded(user, pool, rows, header=LOOSE, action="import", **fields):
    response = press(user, upload(user, pool, sheet(rows, header)), action, **fields)
    return Page(user, response)


def states():
    return list(Revision.objects.order_by("pk").values_list("state", flat=True))


@pytest.fixture(params=["typed", "uploaded"])
def batch(request, director, pool):
    if request.param == "typed":
        return save_evening(director, pool, FIRST, DOUBTFUL, LAST)
    page = uploaded(director, pool, loose(FIRST, DOUBTFUL, LAST))
    assert page.address == reverse("review_batch", args=[Batch.objects.get().pk])
    return Batch.objects.get()


def submit_all(director, batch):
    page = bundle_page(director, batch)
    return page.press_with(page.ticks, "submit")


def desk_lines(user, group):
    table = user.client.get(reverse("desk")).context[group]
    return [(line.state, line.count) for line in table.data]


def test_only_the_game_with_a_warning_is_held_back_from_submitting(batch, director, officer):
    assert desk_lines(director, "own") == desk_lines(officer, "others") == [("draft", 3)]
    after = bundle_page(director, batch).press("submit")
    assert states() == ["submitted", "draft", "submitted"]
    assert f"{FORFEIT}, and would be rated: Bo 100 – Cy 0" in text_of(after.response)
    assert desk_lines(officer, "queue") == [("submitted", 2)]
    after.press_with(after.ticks, "submit")
    assert desk_lines(officer, "queue") == [("submitted", 3)]
    assert "Checked by the director" in text_of(bundle_page(officer, batch).response)
    assert Change.objects.filter(what="submission").count() == 2


def test_game_that_is_approved_later_keeps_its_turn(batch, director, officer, pool):
    submit_all(director, batch)
    after = bundle_page(officer, batch).press("approve")
    assert states() == ["approved", "submitted", "approved"]
    done = after.press_with(after.ticks, "approve")
    assert "Bo 100 – Cy 0" in text_of(done.response)
    assert desk_lines(director, "approved") == [("approved", 3)]
    in_order = make_pool("elo", "other", tournaments="games")
    rows = [
        f"2020-03-0{day},{','.join(map(str, row))}"
        for day, row in enumerate([FIRST, DOUBTFUL, LAST], 1)
    ]
    send(in_order, "\n".join(rows), header=LOOSE)
    command("recalculate")
    assert ratings(pool) == ratings(in_order)


def test_return_has_one_reason_one_mail_and_one_line(
    batch, director, officer, settings, mailoutbox
):
    settings.MAIL_URL = "smtp://localhost"
    submit_all(director, batch)
    bundle_page(officer, batch).press("return")
    assert states() == ["submitted"] * 3
    bundle_page(officer, batch).press("return", reason="Wrong day")
    assert desk_lines(director, "own") == [("returned", 3)]
    assert "Wrong day" in text_of(bundle_page(director, batch).response)
    [letter] = mailoutbox
    assert "Wrong day" in letter.body
    assert Change.objects.get(what="return").reason.endswith("(3): Wrong day")
    submit_all(director, batch)
    bundle_page(officer, batch).press("approve")
    assert "Approved: 2\nHeld back: 1" in mailoutbox[1].body


def test_held_back_game_is_returned_and_discarded_by_itself(batch, director, officer):
    submit_all(director, batch)
    page = bundle_page(officer, batch)
    page.press("return-ticked", tick=page.ticks, reason="Was it played?")
    assert states() == ["submitted", "returned", "submitted"]
    page = bundle_page(director, batch)
    page.press("discard-ticked", tick=page.ticks)
    assert states() == ["submitted", "submitted"]


def test_submission_is_taken_back_before_it_is_discarded(batch, director):
    submit_all(director, batch)
    refused = bundle_page(director, batch).press("discard")
    assert "A submission cannot be discarded" in text_of(refused.response)
    refused.press("take-back").press("discard")
    assert (states(), Player.objects.count()) == ([], 0)


def test_director_neither_approves_nor_returns(batch, director):
    bundle_page(director, batch).press("approve")
    assert states() == ["draft"] * 3
    submit_all(director, batch)
    bundle_page(director, batch).press("approve").press("return", reason="Mine")
    assert states() == ["submitted"] * 3


@pytest.mark.parametrize("row", [("Ann", 1, "Cy", 2, {"outcome": "unrated"}), None])
def test_what_is_added_or_edited_meanwhile_is_not_approved_unseen(director, officer, pool, row):
    batch = save_evening(director, pool, FIRST, LAST)
    shown = bundle_page(officer, batch)
    typing = Page.at(director, reverse("evening", args=[batch.key]))
    (typing.type(row) if row else typing.type(({"score1": 401},), at=0)).send()
    again = shown.press("approve")
    assert "This changed after you opened it" in text_of(again.response)
    assert "approved" not in states()
    again.press("approve")
    assert set(states()) == {"approved"}


def test_tick_is_approved_only_with_the_ratings_that_it_gives(batch, officer):
    page = bundle_page(officer, batch)
    again = page.press("approve", tick=page.ticks)
    assert "approved" not in states()
    again.press("approve", tick=page.ticks)
    assert states() == ["approved"] * 3


@pytest.mark.parametrize(("other", "holds"), [("Di,400,Eve,300", True), ("Ann,4,Eve,3", False)])
def test_only_results_of_its_own_players_void_the_page(batch, officer, pool, other, holds):
    shown = bundle_page(officer, batch)
    send(pool, f"Open,2020-03-01,1,{other}")
    shown.press("approve")
    assert bool(stored_games(batch=batch, state="approved")) is holds


def test_evening_that_is_typed_twice_is_held_back(director, trusted, pool):
    bundle_page(trusted, save_evening(trusted, pool, FIRST, LAST)).press("approve")
    again = save_evening(director, pool, ("Bo", 300, "Ann", 400), *[("Bo", 390, "Cy", 370)] * 2)
    page = bundle_page(director, again)
    assert [len(each.warnings) for each in page.response.context["plan"].events] == [1, 0, 1]
    assert "An equal game is already entered" in text_of(page.response)


def test_game_with_an_error_stays_though_it_is_ticked(batch, officer):
    Revision.objects.filter(pk=Revision.objects.earliest("pk").pk).update(date="2999-01-01")
    page = bundle_page(officer, batch)
    assert "in the future" in text_of(page.response)
    page.press_with(page.ticks, "approve")
    assert states() == ["draft", "approved", "approved"]


def test_many_tournaments_go_together_and_a_correction_waits_for_an_officer(trusted, officer, pool):
    header = "tournament,date,round,player1,score1,player2,score2"
    uploaded(trusted, pool, "Open,2020-01-05,1,Ann,400,Bo,300", header, "approve")
    rows = "Open,2020-01-05,1,Ann,300,Bo,400\nCup,2020-02-05,1,Ann,410,Bo,310\n"
    rows += "Gala,2020-02-05,1,Ann,420,Cy,320"
    page = Page.at(trusted, upload(trusted, pool, sheet(rows))).press("read", replace="on")
    page = page.press("import")
    assert "This changes results that are already rated." in text_of(page.response)
    assert len(page.ticks) == 1, "Two of one day are in the file's order."
    page = page.press_with(page.ticks, "approve")
    assert stored_games(state="draft") == ["Ann 300 – Bo 400"]
    page.press_with(page.ticks, "submit")
    page = bundle_page(officer, Batch.objects.first())
    assert "Ann 300 – Bo 400" in text_of(page.response)
    page.press_with(page.ticks, "approve")
    assert Change.objects.filter(what="correction").count() == 1


@pytest.mark.parametrize("role", ["trusted", "officer"])
def test_import_and_approve_holds_back_only_games_with_warnings(request, role, pool):
    user = request.getfixturevalue(role)
    review = Page.at(user, upload(user, pool, sheet(loose(FIRST, DOUBTFUL, LAST), LOOSE)))
    assert "to be decided on afterwards: 1" in text_of(review.response)
    assert "Import and approve" in text_of(review.response)
    page = review.press("dry-run").press("approve")
    assert states() == ["approved", "draft", "approved"]
    assert FORFEIT in text_of(page.response)


def test_trusted_director_imports_no_correction_and_no_ratings_as_approved(trusted, pool):
    header = "tournament,date,round,player1,rating1,score1,player2,score2"
    uploaded(
        trusted,
        pool,
        "Open,2020-01-05,1,Ann,1900,400,Bo,300",
        header,
        "approve",
        accept_ratings="on",
    )
    assert (states(), pool.set_ratings.count()) == (["approved"], 0)
    address = upload(trusted, pool, sheet("Open,2020-01-05,1,Ann,300,Bo,400"))
    Page.at(trusted, address).press("read", replace="on").press("approve")
    assert states() == ["approved", "draft"]


def test_returned_file_that_is_sent_again_waits_for_an_officer(trusted, officer, pool):
    press(trusted, upload(trusted, pool, sheet("Open,2020-01-05,1,Ann,400,Bo,300")), "import")
    decide(trusted, Revision.objects.get(), "submit")
    decide(officer, Revision.objects.get(), "return", reason="No")
    address = upload(trusted, pool, sheet("Open,2020-01-05,1,Ann,401,Bo,300"))
    Page.at(trusted, address).press("read", replace="on").press("approve")
    assert stored_games(state="draft") == ["Ann 401 – Bo 300"]


def test_games_that_a_token_sends_meanwhile_wait_and_stop_nothing(officer, pool):
    program = Program(pool, trusted=False)
    program.send(game("g1"), game("g2", 390, time="2020-03-05T19:00:00"))
    assert desk_lines(officer, "queue") == [("submitted", 2)]
    address = reverse("review_sent_games", args=[Token.objects.get().pk])
    assert address in officer.client.get(reverse("desk")).text
    shown = Page.at(officer, address)
    program.send(game("g3", 380, time="2020-03-05T17:00:00"))
    shown = shown.press("approve")
    assert states() == ["approved", "approved", "submitted"]

    program.send(game("g3", 381, time="2020-03-05T17:00:00"), game("g1", 401))
    shown = shown.press("approve")
    assert "This changed after you opened it" in text_of(shown.response)
    shown = shown.press("approve")
    assert stored_games(state="submitted") == ["Ann 401 – Bo 300"]
    shown.press_with(shown.ticks, "approve")
    assert not stored_games(state="submitted")


def test_queries_do_not_grow_with_the_games(director, officer, pool):
    def queries(day, games):
        rows = [f"{day},Ann,{300 + n},Bo,{400 - n}" for n in range(games)]
        uploaded(director, pool, "\n".join(rows))
        batch = Batch.objects.first()
        with CaptureQueriesContext(connection) as asked:
            bundle_page(director, batch).press("submit")
            officer.client.get(reverse("desk"))
            bundle_page(officer, batch).press("approve")
        assert len(stored_games(batch=batch, state="approved")) == games
        command("recalculate")
        return len(asked)

    queries("2020-01-01", 2)
    few = queries("2020-01-02", 3)
    assert queries("2020-01-03", 60) <= few + 5


def test_review_of_a_large_upload_lists_few_and_the_held_back_first(officer, pool):
    rows = [("Ann", 300 + n, "Bo", 299) for n in range(300)]
    page = officer.client.get(upload(officer, pool, sheet(loose(*rows, DOUBTFUL), LOOSE)))
    assert (len(page.context["listed"]), page.context["listed"][0].is_held_back) == (200, True)
    assert "And 101 more." in text_of(page)


def test_warning_that_needs_ratings_holds_back_its_tournament_alone(officer, pool):
    players = "id,name,rating\n1,Ann,2300\n2,Ann,\n3,Bo,1500\n4,Cy,1500"
    send_players(players, "--pool", pool.slug, "--as-of", "2019-12-31", "--games", "50")
    rows = "Cup,2020-01-05,3,Bo,390,Cy,310\nOpen,2020-02-05,1,Ann,400,Bo,300"
    page = uploaded(officer, pool, rows, f"tournament,date,player1_id,{LOOSE[5:]}")
    assert [row[0] for row in table_rows(page.response, "data-preview")] == ["Bo", "Cy"]
    assert "far from all the others" in text_of(page.press("approve").response)
    assert stored_games(state="draft") == ["Ann 400 – Bo 300"]


def test_desk_has_a_corrected_tournament_once_whoever_sent_its_file(director, officer, pool):
    decide(officer, draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300"), "submit-and-approve")
    address = upload(director, pool, sheet("Open,2020-01-05,1,Ann,401,Bo,300"))
    Page.at(director, address).press("read", replace="on").press("import")
    decide(officer, Revision.objects.open().get(), "submit-and-approve", reason="Mended")
    draft(director, pool, "Cup,2020-02-05,1,Ann,400,Bo,300")
    send(pool, "Cup,2020-02-05,1,Ann,402,Bo,300", "--replace")
    lines = director.client.get(reverse("desk")).context["approved"].data
    assert [line.title for line in lines] == ["Cup", "Open"]


def test_repeated_game_is_still_held_back_when_the_first_has_gone_on(trusted, pool):
    batch = save_evening(trusted, pool, FIRST, FIRST)
    after = bundle_page(trusted, batch).press("approve")
    assert "This game is entered more than once" in text_of(after.response)
    after.press("approve")
    assert states() == ["approved", "draft"]


def test_desk_leads_to_the_approved_games_while_others_wait(batch, director, officer):
    submit_all(director, batch)
    bundle_page(officer, batch).press("approve")
    [line] = director.client.get(reverse("desk")).context["approved"].data
    page = text_of(director.client.get(line.get_absolute_url()))
    assert "Approved: 2" in page
    assert "Ann 400 – Bo 300" in page
    assert "Bo 100 – Cy 0" not in page
    assert "waiting for approval: 1" in page

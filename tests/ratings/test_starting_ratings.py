"""Starting ratings from approval on: striking, correcting, showing, exporting and erasing them.

In the pool, Ann from 1800 expects 0.81 against Bo's 1550. Both have a K of 25, so her win gives
1805 and 1545. Without her starting rating it gives 1563 and 1537.
"""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Change, Player
from ratings.lists.overtaken import overtaken_lists
from ratings.models import Merge, SetRating
from ratings.players.erase import erase_player
from ratings.players.merge import undo_merge
from ratings.players.move import move_entry
from tests.club_nights import Page, bundle_page
from tests.office import (
    command,
    decide,
    draft,
    make_pool,
    ratings,
    send,
    send_players,
    sheet,
    text_of,
    upload,
    with_file,
)
from tests.previewing import confirm_as_shown, preview_then_act, table_rows
from tests.starting_ratings import STARTS, control, listed_starts, standing_starts, type_start
from tournaments.entry.drafts import start_correction
from tournaments.models import Batch, Entry, ReplacedDraft, Revision, Tournament

PLAIN = "Open,2020-01-05,1,Ann,400,Bo,300"
OPEN = f"{PLAIN},1800,,Northern list"
CUP = "Cup,2020-02-05,1,Ann,400,Cy,300,1900,,Later list"
STARTED, UNSTARTED = {"Ann": 1805, "Bo": 1545}, {"Ann": 1563, "Bo": 1537}
UNCHANGED = "already here, unchanged"


def review(user, revision):
    return Page.at(user, reverse("review", args=[revision.pk]))


def player_text(client, name):
    command("recalculate")
    return text_of(client.get(Player.objects.get(name=name).get_absolute_url()))


@pytest.fixture
def waiting(pool, director):
    revision = draft(director, pool, OPEN, STARTS)
    decide(director, revision, "submit")
    return revision


@pytest.fixture
def rated(pool):
    send(pool, OPEN, header=STARTS)
    command("recalculate")
    return Tournament.objects.get()


def test_review_shows_each_with_its_source_and_why_it_is_idle(db, officer):
    pool = make_pool("fide")
    send_players(
        "name,rating\nBo,1700\nCy,1700", "--pool", "fide", "--as-of", "2019-01-01", "--games", "40"
    )
    rows = """
        Open,2020-01-05,1,Ann,400,Bo,300,1800,12,Northern list
        Open,2020-01-05,1,Cy,400,Di,300,2000,,Old list
        Open,2020-01-05,2,Di,400,Bo,300,1399,,Club list
    """
    page = review(officer, draft(officer, pool, rows, STARTS)).response
    assert listed_starts(page) == ["Ann: 1800 , 12 games Northern list Counts"]
    assert listed_starts(page, "data-idle-starts") == [
        "Cy: 2000 Old list Idle: already has a rating",
        "Di: 1399 Club list Idle: too low for this system",
    ]
    assert table_rows(page, "data-preview")[0][:4] == ["Ann", "New here", "Starting rating", "1800"]


def test_page_without_any_says_nothing_of_them(pool, officer):
    assert "tarting rating" not in review(officer, draft(officer, pool, PLAIN)).response.text


def test_struck_one_is_left_out_of_the_preview_and_the_ratings(pool, waiting, officer):
    before = review(officer, waiting)
    struck = before.send(**control(before.response, "strike", "Ann"))
    assert listed_starts(struck.response) == ["Ann: 1800 Northern list Struck"]
    assert "changed after you opened it" in text_of(before.press("approve").response)
    preview_then_act(pool, lambda: struck.response, lambda _page: struck.press("approve"))
    assert ratings(pool) == UNSTARTED


def test_struck_one_can_be_put_back(pool, waiting, officer):
    page = review(officer, waiting)
    page = page.send(**control(page.response, "strike", "Ann"))
    page.send(**control(page.response, "put-back", "Ann")).press("approve")
    assert (ratings(pool), standing_starts()) == (STARTED, [("Ann", 1800, None, "Northern list")])


def test_strike_is_logged_and_told_to_the_director(
    waiting, director, officer, client, settings, mailoutbox
):
    settings.MAIL_URL = "configured"
    page = review(officer, waiting)
    for action in ("strike", "put-back", "strike"):
        page = page.send(**control(page.response, action, "Ann"))
    page.press("approve")
    logged = Change.objects.filter(tournament_id=waiting.tournament_id).exclude(reason="")
    assert list(logged.values_list("what", "reason", "by")) == [
        (what, "Ann: 1800", officer.pk) for what in ("strike", "unstrike", "strike")
    ]
    told, address = "an officer has struck: Ann (1800)", waiting.tournament.get_absolute_url()
    assert told in mailoutbox[0].body
    assert told in text_of(director.client.get(address))
    assert told not in text_of(client.get(address))


def test_newer_sheet_is_refused_with_the_way_to_keep_the_old(pool, rated):
    newer = OPEN.replace("1800", "1850")
    with pytest.raises(CommandError, match=r"only its starting ratings differ\. To keep"):
        send(pool, newer, header=STARTS)
    with pytest.raises(CommandError, match="this version differs"):
        send(pool, newer.replace("400", "410"), header=STARTS)


def test_repeat_of_one_that_counts_is_not_called_idle(pool, officer):
    rows = f"{OPEN}\n{CUP.replace('1900', '1800')}"
    page = Page.at(officer, upload(officer, pool, sheet(rows, STARTS))).response
    assert (len(listed_starts(page)), "Idle" in text_of(page)) == (1, False)


def test_only_an_officer_strikes_and_only_what_waits(waiting, director, officer):
    page = review(officer, waiting)
    strike = control(page.response, "strike", "Ann")
    assert "Only an officer can strike" in text_of(
        review(director, waiting).send(**strike).response
    )
    page.press("approve")
    page.send(**strike)
    assert len(standing_starts()) == 1


def test_struck_one_stays_struck_until_a_file_gives_another(pool, waiting, officer):
    page = review(officer, waiting)
    page.send(**control(page.response, "strike", "Ann")).press("approve")
    assert UNCHANGED in send(pool, OPEN, header=STARTS).out
    send(pool, OPEN.replace("400", "410"), "--replace", header=STARTS)
    assert ratings(pool) == UNSTARTED
    printed = send(pool, OPEN.replace("1800", "1801"), "--replace", header=STARTS)
    assert "Starting rating of Ann: — → 1801, Northern list" in printed.out
    assert ratings(pool) == {"Ann": 1806, "Bo": 1545}


def test_file_takes_none_away(pool, rated):
    assert UNCHANGED in send(pool, PLAIN).out
    assert UNCHANGED in send(pool, OPEN.replace("Northern", "Renamed"), header=STARTS).out
    only_bo = "Open,2020-01-05,1,Bo,300,Ann,410,1550,,Club list"
    printed = send(pool, only_bo, "--replace", header=STARTS)
    assert "no starting rating for Ann, so the one here stays" in printed.err
    assert ratings(pool) == STARTED


def test_single_game_that_comes_again_with_one_differs(pool):
    header = "date,time,player1,score1,player2,score2,starting_rating1"
    game = "2020-01-05,18:00,Ann,400,Bo,300,"
    send(pool, game, header=header)
    with pytest.raises(CommandError, match="only its starting ratings differ"):
        send(pool, f"{game}1800", header=header)
    send(pool, f"{game}1800", "--replace", header=header)
    assert UNCHANGED in send(pool, f"{game}1800", header=header).out
    assert ratings(pool) == STARTED


def test_bundle_lists_those_that_count_and_approves_without_the_struck(pool, director, officer):
    draft(director, pool, f"{OPEN}\n{CUP}\n{CUP.replace('Cup,2020-02', 'Gala,2020-03')}", STARTS)
    bundle_page(director, Batch.objects.get()).press("submit")
    page = bundle_page(officer, Batch.objects.get())
    assert listed_starts(page.response) == ["Ann: 1800 Northern list Open, 5 Jan 2020 Counts"]
    assert listed_starts(page.response, "data-idle-starts") == [
        "Ann: 1900 Later list Cup, 5 Feb 2020 Idle: already has a rating"
    ]
    page = page.send(**control(page.response, "strike", "Ann"))
    preview_then_act(pool, lambda: page.response, lambda _page: page.press("approve"))
    assert ratings(pool)["Bo"] == UNSTARTED["Bo"]


def test_held_back_event_keeps_its_tick_when_one_is_struck_in_it(pool, officer):
    draft(officer, pool, f"{OPEN.replace('400,Bo,300', '50,Bo,0')}\n{CUP}", STARTS)
    page = bundle_page(officer, Batch.objects.get())
    page = page.send(tick=page.ticks)
    page = page.send(tick=page.ticks, **control(page.response, "strike", "Ann"))
    assert listed_starts(page.response) == ["Ann: 1800 Northern list Open, 5 Jan 2020 Struck"]
    page.press("approve", tick=page.ticks)
    assert ratings(pool)["Bo"] == UNSTARTED["Bo"]


def test_striking_takes_the_same_rating_out_of_all_the_months_events(db, officer):
    pool = make_pool("fide")
    draft(officer, pool, f"{OPEN}\nCup,2020-01-09,1,Ann,400,Cy,300,1800,,Northern list", STARTS)
    page = bundle_page(officer, Batch.objects.get())
    page.send(**control(page.response, "strike", "Ann")).press("approve")
    assert (ratings(pool), Revision.objects.open().count()) == ({}, 0)


def test_upload_is_approved_as_its_dry_run_showed_after_striking(pool, officer):
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS))).press("dry-run")
    assert table_rows(page.response, "data-outcome") == [["Ann", "1805"], ["Bo", "1545"]]
    page = page.press("approve", **control(page.response, "strike", "Ann"))
    assert "The dry run below has changed" in text_of(page.response)
    preview_then_act(pool, lambda: page.response, lambda _page: page.press("approve"))
    assert ratings(pool) == UNSTARTED
    assert UNCHANGED in send(pool, OPEN, header=STARTS).out


def test_tick_outlasts_a_page_with_an_error(pool, officer):
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS)))
    page = page.press("read", date="2999-01-01", **control(page.response, "strike", "Ann"))
    page.press("read", date="").press("approve")
    assert ratings(pool) == UNSTARTED


def test_upload_is_not_approved_with_one_that_has_come_to_count_unseen(pool, officer):
    send(pool, "Cup,2019-02-05,1,Ann,400,Cy,300")
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS)))
    withdrawal = reverse("withdraw", args=[Tournament.objects.get().pk])
    confirm_as_shown(officer, pool, withdrawal, {"reason": "Never played"})
    page = page.press("approve")
    assert "Look at the starting ratings below first" in text_of(page.response)
    page.press("approve")
    assert ratings(pool) == STARTED


def test_correction_that_is_only_a_struck_one_is_not_made(pool, officer):
    send(pool, PLAIN)
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS))).press("read", replace="on")
    page.press("approve", **control(page.response, "strike", "Ann"))
    assert Revision.objects.count() == 1


def test_trusted_director_leaves_them_to_an_officer(pool, trusted):
    Page.at(trusted, upload(trusted, pool, sheet(OPEN, STARTS))).press("approve")
    revision = Revision.objects.get()
    assert "Only an officer can approve" in text_of(decide(trusted, revision, "submit-and-approve"))
    assert (revision.state, ratings(pool)) == ("draft", {})


def test_trusted_director_approves_a_next_stage_unless_it_brings_one(pool, trusted, officer):
    header = f"section,section_date,{STARTS}"
    decide(officer, draft(trusted, pool, f"I,2020-01-05,{OPEN}", header), "submit-and-approve")
    stages = {
        "II,2020-02-05,Open,2020-02-05,1,Bo,420,Ann,300,,,": "approved",
        "III,2020-03-05,Open,2020-03-05,1,Cy,430,Ann,300,1700,,Club list": "draft",
    }
    for row, state in stages.items():
        page = Page.at(trusted, upload(trusted, pool, sheet(row, header)))
        page.press("read", replace="on").press("approve")
        assert Revision.objects.latest("pk").state == state


def test_changing_one_is_a_correction_that_reaches_lists_and_opponents(
    pool, rated, officer, client
):
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    correction = start_correction(rated, by=officer)
    type_start(officer, correction, "Ann", 1550)
    page = review(officer, correction)
    difference = "Starting rating of Ann 1800, Northern list 1550, Northern list"
    assert difference in text_of(page.response)
    assert len(page.response.context["lists"]) == 1
    decide(officer, correction, "submit-and-approve", reason="Misread")
    assert (ratings(pool), len(overtaken_lists())) == (UNSTARTED, 1)
    assert difference in text_of(client.get(rated.get_absolute_url()))
    assert "Tournament corrected: Open" in (note := player_text(client, "Bo"))
    assert "1545 → 1537 · Misread" in note


def test_it_is_not_called_idle_when_its_tournament_is_corrected_to_a_later_day(rated, officer):
    correction = start_correction(rated, by=officer)
    Revision.objects.filter(pk=correction.pk).update(date="2020-03-01")
    text = text_of(officer.client.get(reverse("draft", args=[correction.pk]), follow=True))
    assert ("Starting rating: 1800" in text, "Idle" in text) == (True, False)


def test_changing_only_its_source_reaches_no_list(pool, rated, officer):
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    correction = start_correction(rated, by=officer)
    type_start(officer, correction, "Ann", 1800, source="Southern list")
    decide(officer, correction, "submit-and-approve", reason="Misread")
    assert (correction.state, len(overtaken_lists())) == ("approved", 0)


@pytest.mark.parametrize("system", ["elo", "fide", "glicko2", "norwegian"])
def test_pages_and_api_show_the_one_that_counted(db, client, system):
    pool = make_pool(system)
    second = "Gala,2020-01-20,1,Ann,400,Di,300,2000,,Same month"
    send(pool, f"{PLAIN},1800,40,Northern list\n{second}\n{CUP}", header=STARTS)
    text = player_text(client, "Ann")
    assert "Starting rating: Northern list 40 games 1800" in text
    assert "Starting rating: 1800" in text  # In the chart
    assert ("Later list" in text, "Same month" in text) == (False, False)
    first, *_others, last = Tournament.objects.order_by("pk")
    workings = [client.get(reverse("working", args=[each.pk, 1, "P1"])) for each in (first, last)]
    assert ["40 games · Northern list" in text_of(each) for each in workings] == [True, False]
    *later, earliest = client.get(f"/api/v1/players/P1/history/{system}").json()["items"]
    assert earliest["starting_rating"] == {"rating": 1800, "games": 40, "source": "Northern list"}
    assert {each["starting_rating"] for each in later} == {None}


def test_it_yields_to_an_earlier_tournament_until_that_is_undone(pool, rated, client):
    send(pool, "Cup,2019-02-05,1,Ann,400,Cy,300")
    assert "Northern list" not in player_text(client, "Ann")
    command("undo_import", Batch.objects.first().pk)
    assert ("Northern list" in player_text(client, "Ann"), ratings(pool)) == (True, STARTED)


def test_of_two_merged_records_the_earlier_counts(pool, rated, officer, client):
    send(pool, CUP.replace("Ann", "Zelda"), header=STARTS)
    apart = ratings(pool)
    confirm_as_shown(officer, pool, reverse("merge"), {"source": "Ann", "target": "Zelda"})
    text = player_text(client, "Zelda")
    assert ("Northern list" in text, "Later list" in text) == (True, False)
    assert ratings(pool)["Zelda"] == 1810  # From 1805, 25 × (1 − 0.81) more
    undo_merge(Merge.objects.get(), by=None)
    assert ratings(pool) == apart


def test_it_moves_with_its_entry(pool, rated):
    move_entry(Entry.objects.get(player__name="Ann"), Player(name="Zelda"), by=None)
    assert ratings(pool) == {"Zelda": 1805, "Bo": 1545}


def test_erasing_takes_the_source_and_the_name_in_others_sources(pool, client):
    rows = f"{OPEN}\nOpen,2020-01-05,2,Bo,400,Ann,390,1600,,Told by Ann"
    send(pool, rows, header=STARTS, approve=False)
    send(pool, rows.replace("390", "380"), "--replace", header=STARTS)
    before = ratings(pool)["Bo"]
    erase_player(Player.objects.get(name="Ann"), [], {}, by=None)
    assert [each[1:] for each in standing_starts()] == [
        (1800, None, ""),
        (1600, None, "Told by […]"),
    ]
    kept = str(ReplacedDraft.objects.get().content)
    assert ("Northern" in kept, "Ann" in kept, "Told by" in kept) == (False, False, True)
    command("recalculate", "--full")
    assert ratings(pool)["Bo"] == before


def test_surprising_result_asks_about_the_starting_rating(pool):
    send_players("name,rating\nBo,1500", "--pool", "elo", "--as-of", "2019-01-01", "--games", "99")
    rows = [f"Open,2020-01-05,{n},Ann,{300 + n},Bo,400,2500,99,List" for n in range(1, 10)]
    warned = send(pool, "\n".join(rows), header=STARTS).err
    assert "worse than a rating of 2500 suggests. Is the starting rating right?" in warned


PGN = """[Event "Open"]
[Date "2020.01.05"]
[White "Ann"]
[Black "Bo"]
[Result "1-0"]
[WhiteElo "2100"]
[BlackElo "1550"]

1. e4 1-0
"""


def test_files_own_rating_is_not_set_for_a_newcomer_who_has_one(pool, officer):
    with_file("import_results", PGN, "--pool", pool.slug)
    type_start(officer, revision := Revision.objects.get(), "Ann", 1800)
    offered = review(officer, revision).response.context["file_ratings"]
    assert [each.player.name for each in offered] == ["Bo"]
    flags = "--pool", pool.slug, "--replace", "--approve", "--accept-ratings"
    with_file("import_results", PGN.replace("[White ", '[Round "2"]\n[White '), *flags)
    assert list(SetRating.objects.values_list("player__name", flat=True)) == ["Bo"]
    assert ratings(pool)["Ann"] == STARTED["Ann"]


def test_files_own_rating_is_offered_beside_one_under_the_floor(db, officer):
    pool = make_pool("fide")
    with_file("import_results", PGN, "--pool", pool.slug)
    type_start(officer, revision := Revision.objects.get(), "Ann", 1399)
    offered = review(officer, revision).response.context["file_ratings"]
    assert [each.player.name for each in offered] == ["Ann", "Bo"]
    flags = "--pool", pool.slug, "--replace", "--approve", "--accept-ratings"
    with_file("import_results", PGN.replace("[White ", '[Round "2"]\n[White '), *flags)
    assert SetRating.objects.get(player__name="Ann").rating == 2100


def test_files_own_rating_does_not_oust_one_from_earlier_in_the_month(db):
    pool = make_pool("fide")
    send(pool, "Cup,2020-01-02,1,Ann,400,Cy,300,1800,,Northern list", header=STARTS)
    with_file("import_results", PGN, "--pool", pool.slug, "--approve", "--accept-ratings")
    assert [each.player.name for each in SetRating.objects.all()] == ["Bo"]


def test_export_carries_them_into_another_pool(pool):
    header = f"kind,{STARTS},starting_rating2"
    rows = """
        ,Open,2020-01-05,1,bye,,Cy,,,,,1610
        ,Open,2020-01-05,1,Ann,400,Bo,300,1800.5,40,"=List, 2019",
        ,Open,2020-01-05,2,Cy,400,Ann,300,,,,
        match,,2020-01-06,1,Di,400,Ann,300,1700,,Club list,
        match,,2020-01-07,1,Di,400,Bo,300,,,,
    """
    send(pool, rows, header=header)
    given, exported = standing_starts(), command("export_results", "--pool", pool.slug).out
    other = make_pool("elo", "other", tournaments="games")
    with_file("import_results", exported, "--pool", "other", "--approve")
    assert (len(given), standing_starts()) == (3, given * 2)
    assert ratings(other) == ratings(pool)


def test_export_of_a_pool_without_any_has_no_columns_for_them(pool):
    send(pool, PLAIN)
    assert "starting" not in command("export_results", "--pool", pool.slug).out


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("high,,", "row 3: The rating “high” is not a number"),
        ("-5,,", "row 3: The rating -5 is not between 1 and 99999"),
        ("1800,many,", "row 3: “many” is not a number of games"),
        ("1900,,", "row 3: Ann has another starting rating in an earlier row"),
    ],
)
def test_bad_cell_is_refused_at_its_row(pool, cells, said):
    with pytest.raises(CommandError, match=said):
        send(pool, f"{OPEN}\nOpen,2020-01-05,2,Ann,410,Bo,300,{cells}", header=STARTS)

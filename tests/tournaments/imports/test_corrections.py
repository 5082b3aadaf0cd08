"""Sending a file again."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from tests.office import command, decide, draft, press, ratings, send, sheet, text_of, upload
from tournaments.models import Revision

SECTIONS = "tournament,date,section,round,player1,score1,player2,score2"
A = "Cup,2020-01-05,A,1,Ann,400,Bo,300\nCup,2020-01-05,A,2,Ann,410,Bo,310"
B = "Cup,2020-01-05,B,1,Cy,400,Di,300"
CHESS = "tournament,date,round,player1,player2,result"
WITH_FORFEIT = "Cup,2020-01-05,1,Ann,50,Bo,0\nCup,2020-01-05,1,Cy,400,Di,300"
MENDED = WITH_FORFEIT.replace("Di,300", "Di,500")


def test_changed_date_shows_its_difference_and_the_section_that_would_go(officer, pool):
    send(pool, f"{A}\n{B}", header=SECTIONS)
    moved = A.replace("01-05", "01-06")
    said = send(pool, moved, "--dry-run", header=SECTIONS).out
    assert "Last day: 2020-01-05 → 2020-01-06\n  B: 1 game → —" in said
    review = upload(officer, pool, sheet(moved, SECTIONS))
    assert "Last day 2020-01-05 2020-01-06 B 1 game —" in text_of(officer.client.get(review))
    assert "lacks the section “B”" in text_of(officer.client.get(review))
    assert "lacks the section “B”" in text_of(press(officer, review, "read", replace="on"))


def test_correction_is_not_imported_until_its_very_difference_has_been_shown(officer, pool):
    send(pool, f"{A}\n{B}", header=SECTIONS)
    review = upload(officer, pool, sheet(A, SECTIONS))
    page = press(officer, review, "approve", replace="on", date="2020-01-07")
    assert "Look at the difference below first" in text_of(page)
    assert "Last day 2020-01-05 2020-01-07" in text_of(page)
    assert len(ratings(pool)) == 4
    sent = {"do": "approve", "replace": "on", "date": "2020-01-07"}
    officer.client.post(review, sent | {"shown": page.context["shown"]})
    assert list(ratings(pool)) == ["Ann", "Bo"]


def test_correction_that_corrects_nothing_here_says_so(pool):
    said = send(pool, "Cup,2020-01-05,1,Ann,400,Bo,300", "--replace").err
    assert "corrects no tournament that is here" in said


def test_swapped_colours_are_a_correction(pool):
    send(pool, "Cup,2020-01-05,1,Ann,Bo,1-0", header=CHESS)
    swapped = "Cup,2020-01-05,1,Bo,Ann,0-1"
    with pytest.raises(CommandError, match="differs"):
        send(pool, swapped, header=CHESS)
    assert "Ann – Bo, 1–0 → Bo – Ann, 0–1" in send(pool, swapped, "--replace", header=CHESS).out
    assert command("export_results", "--pool", "elo").rows[0]["player1"] == "Bo"


def test_scored_game_from_the_other_side_is_skipped_unless_it_is_sent_as_a_correction(pool):
    send(pool, "Cup,2020-01-05,1,Ann,400,Bo,300")
    said = send(pool, "Cup,2020-01-05,1,Bo,300,Ann,400")
    assert ("Skipped" in said.out, "not who sits first" in said.err) == (True, True)
    send(pool, "Cup,2020-01-05,1,Bo,300,Ann,400", "--replace")
    assert command("export_results", "--pool", "elo").rows[0]["player1"] == "Bo"


@pytest.fixture
def marked(officer, pool):
    revision = draft(officer, pool, WITH_FORFEIT)
    officer.client.post(reverse("make_forfeit", args=[revision.pk, 0, 0]), {"version": 0})
    decide(officer, revision, "submit-and-approve")
    assert ratings(pool) == {"Cy": 1563, "Di": 1537}


def test_forfeit_marked_here_is_asked_about_and_kept(marked, officer, pool):
    review = upload(officer, pool, sheet(MENDED))
    page = press(officer, review, "approve", replace="on")
    assert "marked otherwise: Round 1: Ann 50 – Bo 0, forfeit" in text_of(page)
    sent = {"do": "approve", "replace": "on", "answer-marks": "keep"}
    page = officer.client.post(review, sent)
    officer.client.post(review, sent | {"shown": page.context["shown"]})
    assert ratings(pool) == {"Di": 1563, "Cy": 1537}


def test_command_refuses_until_it_is_told_what_to_do_with_marks(marked, pool):
    with pytest.raises(CommandError, match="--marks keep or --marks drop"):
        send(pool, MENDED, "--replace")
    send(pool, MENDED, "--replace", "--marks", "keep")
    assert ratings(pool) == {"Di": 1563, "Cy": 1537}
    assert "Skipped" in send(pool, MENDED, "--marks", "keep").out
    send(pool, MENDED, "--replace", "--marks", "drop")
    assert ratings(pool) == {"Ann": 1563, "Di": 1563, "Bo": 1537, "Cy": 1537}


def test_forfeit_whose_scores_are_mended_needs_no_question(marked, pool):
    send(pool, WITH_FORFEIT.replace("50,Bo,0", "380,Bo,390"), "--replace")
    assert ratings(pool)["Bo"] == 1563


def test_marks_of_a_draft_last_through_two_files(director, pool):
    revision = draft(director, pool, WITH_FORFEIT)
    director.client.post(reverse("make_forfeit", args=[revision.pk, 0, 0]), {"version": 0})
    send(pool, MENDED, "--replace", "--marks", "keep", approve=False)
    with pytest.raises(CommandError, match="--marks"):
        send(pool, WITH_FORFEIT, "--replace")
    assert Revision.objects.get().sections.get().games.filter(status="forfeit").count() == 1


def test_forfeit_that_only_an_earlier_file_marked_is_simply_corrected(pool):
    send(pool, "Cup,2020-01-05,1,Ann,Bo,+/-", header=CHESS)
    send(pool, "Cup,2020-01-05,1,Ann,Bo,1-0", "--replace", header=CHESS)
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537}


def test_renamed_section_shows_its_games_differences_and_keeps_its_marks(marked, pool):
    rows = [row.replace(",1,", ",Top,1,") for row in MENDED.splitlines()]
    rows.append("Cup,2020-01-05,B,1,Ed,400,Flo,300")
    said = send(pool, "\n".join(rows), "--replace", "--marks", "keep", header=SECTIONS).out
    assert "Section: — → Top\n  Top, Round 1: Cy 400 – Di 300 → Cy 400 – Di 500" in said
    assert "Ann" not in ratings(pool)


def test_play_off_alone_is_not_taken_for_the_section_that_it_follows(marked, pool):
    said = send(pool, "Cup,2020-01-05,Final,1,Cy,410,Di,310", "--replace", header=SECTIONS).err
    assert "lacks the section “Main section”" in said


def test_game_that_is_added_to_an_unrated_section_is_kept_unrated(officer, pool):
    revision = draft(officer, pool, B, SECTIONS)
    officer.client.post(
        reverse("edit_section", args=[revision.pk, 1]), {"name": "B", "unrated": "on"}
    )
    decide(officer, revision, "submit-and-approve")
    more = f"{B}\nCup,2020-01-05,B,2,Cy,410,Di,310"
    send(pool, more, "--replace", "--marks", "keep", header=SECTIONS)
    assert (ratings(pool), Revision.objects.latest("pk").sections.get().unrated) == ({}, True)

"""One name can be two people in one upload."""

import re

import pytest
from django.core.management import CommandError

from federation.models import Player
from tests.office import command, press, send, send_players, sheet, text_of, upload
from tournaments.models import Revision
from tournaments.storage import load_event

SECTIONS = "tournament,date,section,round,player1,score1,player2,score2"
IN_BOTH = "Cup,2020-01-05,A,1,Ivo Lind,400,Ann,300\nCup,2020-01-05,B,1,Ivo Lind,410,Bo,420"
CLUBS = "tournament,date,section,round,player1,club1,score1,player2,club2,score2"
TWO = "id,name,club\n101,Ivo Lind,Eastmere\n102,Ivo Lind,Saltholm"


def questions(page):
    return list(dict.fromkeys(re.findall(r'name="(who-/ivo lind[^"]*)"', page.text)))


def first_seats():
    sections = load_event(Revision.objects.latest("pk")).sections
    return [each.entrants[each.games[0].seats[0]].id for each in sections]


def test_each_section_has_its_own_question(director, pool):
    send_players(TWO)
    review = upload(director, pool, sheet(IN_BOTH, SECTIONS))
    page = director.client.get(review)
    assert "row 2, Cup, A" in text_of(page)
    assert "row 3, Cup, B" in text_of(page)
    one, other = questions(page)
    press(director, review, "import", **{one: "id/102"})
    assert not Revision.objects.exists()
    press(director, review, "import", **{one: "id/102", other: "id/101"})
    assert first_seats() == ["102", "101"]


def test_answer_holds_when_the_file_is_read_with_another_name_and_date(director, pool):
    send_players(TWO)
    review = upload(director, pool, sheet(IN_BOTH, SECTIONS))
    one, other = questions(director.client.get(review))
    answers = {one: "id/102", other: "id/101"}
    press(director, review, "import", name="Gala", date="2020-02-02", **answers)
    assert first_seats() == ["102", "101"]


@pytest.mark.parametrize("known", ["id,name\n101,Ivo Lind", "id,name\n1,Ann"])
def test_same_round_in_two_sections_is_a_warning_and_one_can_be_someone_else(director, pool, known):
    send_players(known)
    warning = "Ivo Lind plays Round 1 in both “A” and “B”"
    assert warning in send(pool, IN_BOTH, "--dry-run", header=SECTIONS).err
    review = upload(director, pool, sheet(IN_BOTH, SECTIONS))
    page = director.client.get(review)
    assert warning in text_of(page)
    page = press(director, review, "import", **{questions(page)[-1]: "new"})
    assert len(set(first_seats())) == 2
    assert warning not in text_of(page)


def test_stages_on_their_own_days_are_no_clash(pool):
    rows = "Cup,2020-01-12,A,2020-01-05,1,Ivo,4,Ann,3\nCup,2020-01-12,B,2020-01-12,1,Ivo,4,Bo,3"
    header = "tournament,date,section,section_date,round,player1,score1,player2,score2"
    assert send(pool, rows, header=header).err == ""


def test_clubs_tell_namesakes_apart(pool):
    send_players(TWO)
    send(pool, "Cup,2020-01-05,,1,Ivo Lind,SALTHOLM,400,Ivo Lind,Eastmere,300", header=CLUBS)
    rated = command("export_ratings", "--pool", "elo").rows
    assert [(row["id"], row["rating"]) for row in rated] == [("102", "1563"), ("101", "1537")]


def test_club_that_neither_namesake_has_is_asked_about(pool):
    send_players(TWO)
    with pytest.raises(CommandError, match=r"could be Ivo Lind \(101\), Ivo Lind \(102\)"):
        send(pool, "Cup,2020-01-05,,1,Ivo Lind,Northby,400,Ann,,300", header=CLUBS)


def test_two_clubs_at_once_are_two_new_players_whom_later_events_find(pool):
    rows = """
        Cup,2020-01-05,A,1,Ivo Lind,Eastmere,400,Ann,,300
        Cup,2020-01-05,B,1,Ivo Lind,Saltholm,410,Bo,,420
        Gala,2020-02-05,A,1,Ivo Lind,Saltholm,410,Bo,,420
    """
    send(pool, rows, header=CLUBS)
    entries = {p.club.name: p.entries.count() for p in Player.objects.filter(name="Ivo Lind")}
    assert entries == {"Eastmere": 1, "Saltholm": 2}


def test_someone_who_meets_themselves_is_told_of_namesakes(pool):
    with pytest.raises(CommandError, match="own opponent\\. If these are namesakes"):
        send(pool, "Cup,2020-01-05,1,Ivo Lind,400,Ivo Lind,300")


def test_unchanged_file_with_a_namesake_asks_first_and_then_shows_ids(officer, pool):
    send_players(TWO)
    text = sheet("Cup,2020-01-05,1,Ivo Lind,400,Ann,300")
    press(officer, upload(officer, pool, text), "approve", **{"who-/ivo lind": "id/102"})
    review = upload(officer, pool, text)
    assert "differs" not in text_of(officer.client.get(review)).lower()
    same = press(officer, review, "read", **{"who-/ivo lind": "id/102"})
    assert "Already here, unchanged" in text_of(same)
    other = press(officer, review, "read", **{"who-/ivo lind": "id/101"})
    assert "Ivo Lind (102) 400 – Ann 300 Ivo Lind (101) 400 – Ann 300" in text_of(other)


def test_warning_that_the_answers_bring_is_seen_before_approval(officer, pool):
    send_players(TWO)
    review = upload(officer, pool, sheet(IN_BOTH, SECTIONS))
    answers = dict.fromkeys(questions(officer.client.get(review)), "id/101")
    page = press(officer, review, "approve", **answers)
    assert "Ivo Lind plays Round 1 in both" in text_of(page)
    assert not Revision.objects.exists()
    officer.client.post(review, {"do": "approve", "shown": page.context["shown"], **answers})
    assert first_seats() == ["101", "101"]


def test_another_club_is_a_warning_and_each_club_can_be_someone_else(director, pool):
    rows = """
        Cup,2020-01-05,,,Ivo Lind,Eastmere,400,Ann,,300
        Gala,2020-02-05,,,Ivo Lind,Saltholm,400,Bo,,300
    """
    review = upload(director, pool, sheet(rows, CLUBS))
    page = director.client.get(review)
    assert "plays for Saltholm here, and is taken for the one from Eastmere" in text_of(page)
    press(director, review, "import", **{questions(page)[-1]: "new"})
    assert Player.objects.filter(name="Ivo Lind").count() == 2


def test_short_form_of_the_players_club_is_no_warning(pool):
    send_players("id,name,club\n1,Ivo Lind,Eastmere Chess Club")
    assert send(pool, "Cup,2020-01-05,,1,Ivo Lind,Eastmere,400,Ann,,300", header=CLUBS).err == ""


def test_new_player_whom_two_spellings_of_a_club_have_split_can_be_joined(director, pool):
    rows = (
        "Cup,2020-01-05,,1,Ivo Lind,Eastmere,400,Ann,,300\nCup,2020-01-05,,2,Ivo Lind,ECC,4,Ann,,3"
    )
    review = upload(director, pool, sheet(rows, CLUBS))
    question, answer = re.search(
        r'name="(who-\S+ lind\S+)" value="(new/.+?)"', director.client.get(review).text
    ).groups()
    press(director, review, "import", **{question: answer})
    assert Player.objects.filter(name="Ivo Lind").count() == 1


def test_short_form_of_a_club_does_not_split_a_player(pool):
    send_players("id,name,club\n1,Ivo Lind,Eastmere Chess Club\n2,Ivo Lind,Saltholm")
    rows = """
        Cup,2020-01-05,,1,Ivo Lind,Eastmere,4,Ann,,3
        Cup,2020-01-05,,2,Ivo Lind,Eastmere Chess,4,Ann,,3
    """
    assert send(pool, rows, header=CLUBS).err == ""
    assert Player.objects.get(public_id="1").entries.get().won == 2

"""What an approval shows of starting ratings, and who may approve them."""

from django.urls import reverse

from tests.club_nights import Page
from tests.office import (
    decide,
    draft,
    make_pool,
    ratings,
    send,
    send_players,
    sheet,
    text_of,
    upload,
)
from tests.previewing import confirm_as_shown, table_rows
from tests.ratings.starting_ratings.samples import CUP, OPEN, PLAIN, STARTED, review
from tests.starting_ratings import STARTS, listed_starts
from tournaments.models import Revision, Tournament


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


def test_repeat_of_one_that_counts_is_not_called_idle(pool, officer):
    rows = f"{OPEN}\n{CUP.replace('1900', '1800')}"
    page = Page.at(officer, upload(officer, pool, sheet(rows, STARTS))).response
    assert (len(listed_starts(page)), "Idle" in text_of(page)) == (1, False)


def test_upload_is_not_approved_with_one_that_has_come_to_count_unseen(pool, officer):
    send(pool, "Cup,2019-02-05,1,Ann,400,Cy,300")
    page = Page.at(officer, upload(officer, pool, sheet(OPEN, STARTS)))
    withdrawal = reverse("withdraw", args=[Tournament.objects.get().pk])
    confirm_as_shown(officer, pool, withdrawal, {"reason": "Never played"})
    page = page.press("approve")
    assert "Look at the starting ratings below first" in text_of(page.response)
    page.press("approve")
    assert ratings(pool) == STARTED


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


def test_surprising_result_asks_about_the_starting_rating(pool):
    send_players("name,rating\nBo,1500", "--pool", "elo", "--as-of", "2019-01-01", "--games", "99")
    rows = [f"Open,2020-01-05,{n},Ann,{300 + n},Bo,400,2500,99,List" for n in range(1, 10)]
    warned = send(pool, "\n".join(rows), header=STARTS).err
    assert "worse than a rating of 2500 suggests. Is the starting rating right?" in warned

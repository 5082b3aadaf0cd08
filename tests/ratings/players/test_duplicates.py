from django.urls import reverse

from tests.office import confirm, send, send_players, text_of
from tests.ratings.players.samples import MERGE, TYPO


def test_likely_duplicates_leave_out_those_who_met_or_were_told_apart(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2020-03-05,1,Jan Ashgrove,400,Jon Ashgrove,300")
    page = text_of(officer.client.get(reverse("duplicates")))
    assert ("Margit Hazlewick" in page, "Ashgrove" in page) == (True, False)
    officer.client.post(reverse("duplicates"), {"one": "P1", "other": "P3"})
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))


def test_duplicates_page_needs_no_pool(officer):
    assert "No two names look alike" in text_of(officer.client.get(reverse("duplicates")))


def test_duplicates_come_most_likely_first_and_keep_the_record_with_more_games(officer, pool):
    send(pool, f"{TYPO}\n    Gala,2022-03-05,1,Margit Hazlewick,400,Abe Thornby,300")
    send_players("name\nAbe Thornby Wickham")
    response = officer.client.get(reverse("duplicates"))
    page = text_of(response)
    assert page.index("Margit Hazlewick 3 games, 2020–2022") < page.index(
        "Abe Thornby 1 game, 2022"
    )
    link = "?source=Margit%20Hazelwick%20%28P1%29&amp;target=Margit%20Hazlewick%20%28P3%29"
    assert link in response.content.decode()
    confirm(officer, reverse("merge"), MERGE)
    page = text_of(officer.client.get(reverse("duplicates")))
    assert page.index("The players are merged") < page.index("Undo") < page.index("Abe Thornby")

import re

from tests.office import HEADER, decide, draft, text_of


def test_match_that_waits_for_approval_is_only_for_staff(pool, director, officer, client):
    match = draft(director, pool, ",2020-10-05,1,Di New,400,Jan Åberg,300,match", f"{HEADER},kind")
    decide(director, match, "submit")
    address = match.tournament.get_absolute_url()
    assert client.get(address).status_code == 404
    assert client.get(f"/api/v1/tournaments/{match.tournament_id}").status_code == 404
    for user in (director, officer):
        assert re.search("Di New .* Received", text_of(user.client.get(address)))

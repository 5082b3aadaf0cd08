"""Saying on the upload page which player a name is."""

from django.urls import reverse

from federation.models import Alias, Player
from tests.office import press, ratings, send, send_players, sheet, text_of, upload

TYPO_FIRST = """
    Cup,2020-01-05,1,Margit Hazlewick,400,Ann,300
    Cup,2020-01-05,2,Margit Hazelwick,410,Bo,310
    Cup,2020-01-05,3,Margit Hazelwick,420,Ann,320
"""


def margits():
    return [player.name for player in Player.objects.filter(name__startswith="Margit")]


def test_name_that_resembles_nobody_is_pointed_at_a_player_by_search(officer, pool):
    send_players("id,name\n7,Margit Hazelwick")
    review = upload(officer, pool, sheet("Cup,2020-01-05,1,Maggie Thorn,400,Bo,300"))
    assert "players/?key=%2Fmaggie%20thorn" in officer.client.get(review).text
    found = officer.client.get(f"{review}players/", {"key": "/maggie thorn", "q": "hazel"})
    assert 'name="who-/maggie thorn" value="id/7"' in found.text
    again = press(officer, review, "read", **{"who-/maggie thorn": "id/7"})
    assert 'value="id/7" checked' in again.text
    press(officer, review, "approve", **{"who-/maggie thorn": "id/7"})
    assert ratings(pool) == {"Margit Hazelwick": 1563, "Bo": 1537}


def test_wrong_id_can_be_pointed_at_the_right_player(officer, pool):
    send_players("id,name\n1,Ann\n2,Bo\n3,Cy")
    text = sheet("Cup,2020-01-05,1,400,2,300", "tournament,date,id1,score1,id2,score2")
    press(officer, upload(officer, pool, text), "approve", **{"who-id/1": "id/3"})
    assert ratings(pool) == {"Cy": 1563, "Bo": 1537}
    assert not Alias.objects.exists()


def test_both_names_are_shown_to_the_officer_and_at_the_next_upload(director, officer, pool):
    send_players("id,name\n7,Peter Holm")
    review = upload(director, pool, sheet("Cup,2020-01-05,1,Petra Holm,400,Bo,300"))
    page = press(director, review, "import", **{"who-/petra holm": "id/7"})
    seen = text_of(officer.client.get(page.request["PATH_INFO"]))
    assert "“Petra Holm” in the file is entered as Peter Holm (7)" in seen
    review = upload(director, pool, sheet("Gala,2020-02-05,1,Petra Holm,400,Bo,300"))
    assert "Petra Holm → Peter Holm" in text_of(director.client.get(review))


def test_joined_spellings_take_the_commoner_one(director, pool):
    review = upload(director, pool, sheet(TYPO_FIRST))
    press(director, review, "import", **{"who-/margit hazlewick": "new/margit hazelwick"})
    assert margits() == ["Margit Hazelwick"]


def test_rarer_spelling_can_be_made_the_name(director, pool):
    review = upload(director, pool, sheet(TYPO_FIRST))
    assert 'value="!new/margit hazelwick"' in director.client.get(review).text
    press(director, review, "import", **{"who-/margit hazlewick": "!new/margit hazelwick"})
    assert margits() == ["Margit Hazlewick"]
    assert Alias.objects.get(name="Margit Hazelwick").player.entries.get().won == 3


def test_command_names_the_rarer_spelling_as_the_doubtful_one(pool):
    said = send(pool, TYPO_FIRST).err
    assert "“Margit Hazlewick” is a new player, and resembles Margit Hazelwick" in said


def test_refused_upload_offers_another_file_for_the_same_pool(director, pool):
    review = upload(director, pool, "nothing,useful\n1,2\n")
    assert "Choose another file" in text_of(director.client.get(review))
    page = press(director, review, "another")
    assert page.request["PATH_INFO"] == reverse("upload_results")
    assert f'value="{pool.pk}" selected' in page.text
    assert not director.uploads.exists()

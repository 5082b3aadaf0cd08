from django.urls import reverse

from federation.models import Alias, Club, OutsideId, Player
from ratings.players.merge import merge_players
from tests.office import edit_player, player_page, ratings, send, send_players, text_of


def test_officer_adds_a_player_whose_id_then_never_changes(officer):
    details = {"name": "Вера  Ольхова", "public_id": "0078", "club_name": "Eastmere"}
    officer.client.post(reverse("new_player"), details | {"alias_lines": "Vera Olkhova"})
    officer.client.post(reverse("edit_player", args=["78"]), details | {"public_id": "9"})
    player = Player.objects.get()
    assert (player.public_id, player.name, player.club.name) == ("78", "Вера Ольхова", "Eastmere")


def test_namesake_is_added_only_on_purpose(officer):
    officer.client.post(reverse("new_player"), {"name": "Ann Lee"})
    page = officer.client.post(reverse("new_player"), {"name": "Lee, Ann"})
    assert "We already have Ann Lee (P1)" in text_of(page)
    assert "This is another person" in text_of(page)
    officer.client.post(reverse("new_player"), {"name": "Ann Lee", "namesake": "on"})
    assert [player.public_id for player in Player.objects.all()] == ["P1", "P2"]


def test_outside_id_belongs_to_one_player(officer):
    officer.client.post(reverse("new_player"), {"name": "Ann", "outside_id_lines": "fide:123456"})
    page = officer.client.post(
        reverse("new_player"), {"name": "Bo", "outside_id_lines": "FIDE:123456"}
    )
    assert "already belongs to Ann" in text_of(page)
    assert Player.objects.count() == 1


def test_player_with_results_cannot_be_deleted(officer, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    send_players("id,name\n7,Cy")
    for public_id in ("P1", "7"):
        officer.client.post(reverse("delete_player", args=[public_id]))
    assert [player.name for player in Player.objects.all()] == ["Ann", "Bo"]


def test_deleting_a_club_keeps_its_players(officer):
    send_players("name,club\nAnn,Eastmere\nBo,EASTMERE")
    officer.client.post(reverse("edit_club", args=[Club.objects.get().pk]), {"delete": ""})
    assert [player.club for player in Player.objects.all()] == [None, None]


def test_club_counts_merged_records_as_one_player(officer):
    send_players("id,name,club\n1,Ann Ek,Eastmere\n2,Anne Ek,Eastmere")
    merge_players(*Player.objects.all(), by=None)
    table = officer.client.get(reverse("clubs")).context["table"]
    assert [row.get_cell("size") for row in table.rows] == [1]


def test_birth_year_is_on_no_public_page(client, pool):
    send_players("id,name,birth_year\n1,Ann,1937")
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    assert "Ann" in ratings(pool)
    tournament = pool.tournaments.get().get_absolute_url()
    pages = ["/", "/ratings/elo/", "/players/1/", tournament]
    for address in [*pages, f"{tournament}results.csv", f"{tournament}results.trf"]:
        content = client.get(address).content.decode()
        assert "Ann" in content
        assert "1937" not in content


def spellings():
    return [each.name for each in Alias.objects.all()]


def test_former_name_is_a_spelling_until_it_is_the_name_again(officer):
    send_players("id,name\n1,Ann Lee")
    assert "former name stays" in text_of(edit_player(officer, "1", name="Ann Young"))
    assert spellings() == ["Ann Lee"]
    edit_player(officer, "1", name="Ann Lee")
    assert spellings() == ["Ann Young"]
    edit_player(officer, "1", alias_lines="ANN YOUNG\r\nAnnie")
    assert spellings() == ["ANN YOUNG", "Annie"]
    edit_player(officer, "1", alias_lines="")
    assert spellings() == []


def test_renaming_to_a_namesake_is_done_only_on_purpose(officer):
    send_players("id,name\n1,Ann Lee\n2,Bo Ek")
    assert "We already have Ann Lee (1)" in text_of(edit_player(officer, "2", name="Lee, Ann"))
    assert Player.objects.get(public_id="2").name == "Bo Ek"
    edit_player(officer, "2", name="Ann Lee", namesake="on")
    assert Player.objects.get(public_id="2").name == "Ann Lee"


def test_page_from_before_a_list_keeps_the_lists_spellings_and_ids(officer):
    send_players("id,name\n1,Ann Lee")
    page = player_page(officer, "1")
    send_players("id,name,aliases,fide_id\n1,Ann Lee,Annie Lee,123456")
    edit_player(officer, "1", page, alias_lines="A. Lee")
    assert (spellings(), OutsideId.objects.count()) == (["A. Lee", "Annie Lee"], 1)


def test_page_from_before_a_list_saves_only_what_was_changed_on_it(officer):
    send_players("id,name,club,birth_year\n1,Zed Wrong,Saltholm,2012")
    page = player_page(officer, "1")
    send_players("id,name,club,birth_year\n1,Ann Lee,Eastmere,1980")
    edit_player(officer, "1", page, unlisted="on")
    saved = Player.objects.values_list("name", "club__name", "birth_year", "unlisted")
    assert saved.get() == ("Ann Lee", "Eastmere", 1980, True)
    page = player_page(officer, "1")
    del page["unlisted"]
    edit_player(officer, "1", page, club_name="", birth_year="")
    assert saved.get() == ("Ann Lee", None, None, False)


def test_namesake_who_is_renamed_to_a_spelling_keeps_the_shared_name(officer):
    send_players("id,name,aliases\n1,Bob Ek,Robert Ek\n2,Bob Ek,")
    edit_player(officer, "1", name="Robert Ek")
    assert Player.objects.called("Bob Ek").count() == 2

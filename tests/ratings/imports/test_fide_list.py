import datetime as dt

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from federation.models import OutsideId, Player
from tests.office import press, send, send_players, text_of, upload
from tests.tournaments.formats.sheets.fide_lists import LIST, MONTHLY, line, zipped
from tournaments.models import Upload, UploadedFile


def fide_ids():
    return dict(OutsideId.objects.values_list("value", "player__name"))


def listed(*people):
    lines = [
        line(90000001 + n, name, "SWE", f"1800  0   20 {born}")
        for n, (name, born) in enumerate(people)
    ]
    return "\n".join([MONTHLY, *lines])


def test_command_keeps_one_federation_and_asks_for_the_careers_games(pool):
    flags = "--federation", "SWE", "--pool", pool.slug
    with pytest.raises(CommandError, match="needs a game count"):
        send_players(LIST, *flags)
    assert "end of 2024-12-31" in send_players(LIST, *flags, "--games", "30").err
    assert list(pool.set_ratings.values_list("player__name", "day", "rating", "games")) == [
        ("Ålund, Vera", dt.date(2024, 12, 31), 2105, 30)
    ]
    assert "New players: 0. Changed: 0. Set ratings: 0." in send_players(LIST, *flags).out
    send_players(LIST, *flags, "--as-of", "2025-01-15")
    assert pool.set_ratings.latest("day").day == dt.date(2025, 1, 15)


def test_upload_never_stores_other_federations(officer):
    data = {"files": SimpleUploadedFile("fide.zip", zipped(LIST)), "federation": " swe"}
    address = officer.client.post(reverse("upload_players"), data).url
    assert b"Otto" not in bytes(UploadedFile.objects.get().content)
    press(officer, address, "import")
    assert (fide_ids(), Upload.objects.count()) == ({"fide:90000001": "Ålund, Vera"}, 0)


def test_upload_with_a_wrong_code_stores_nothing(officer):
    data = {"files": SimpleUploadedFile("fide.txt", LIST.encode()), "federation": "SLO"}
    assert "Nobody in this list" in text_of(officer.client.post(reverse("upload_players"), data))
    assert not Upload.objects.exists()


def test_people_with_their_own_fide_ids_are_not_asked_about(db):
    people = [("Berg, Jan", 1980), ("Berg, Jan", 1980), ("Berg, Jon", 1981)]
    assert "resembles" not in send_players(listed(*people[:2])).err
    assert "resembles" not in send_players(listed(*people)).err
    assert Player.objects.count() == 3


def test_namesakes_do_not_take_our_player_by_chance(pool):
    send(pool, "Open,2020-01-05,1,Berg Jan,400,Bo Ek,300")
    twins = listed(("Berg, Jan", 1980), ("Berg, Jan", 1990))
    with pytest.raises(CommandError, match="could be Berg Jan"):
        send_players(twins)
    Player.objects.filter(name="Berg Jan").update(birth_year=1990)
    send_players(twins)
    assert fide_ids() == {"fide:90000001": "Berg, Jan", "fide:90000002": "Berg Jan"}


def test_plain_ascii_is_given_no_encoding(officer):
    def page(name, encoding):
        content = f"name\n{name}".encode(encoding)
        return text_of(officer.client.get(upload(officer, None, content, page="upload_players")))

    assert "sheet.csv · CSV How" in page("Vera Alund", "ascii")
    assert "sheet.csv · csv · utf-8" in page("Vera Ålund", "utf-8").lower()

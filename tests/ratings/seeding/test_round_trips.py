"""Results that come back from an entry list's files, through the upload page."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.urls import reverse

from federation.accounts.tokens import add_token
from federation.models import Player, Pool
from ratings.imports.file_ratings import file_ratings_in
from ratings.models import Merge
from ratings.players.merge import merge_players, undo_merge
from tests.entry_lists import DAY, file_of, played_in_trf, played_in_tsh, seed, settle, who
from tests.office import command, edit_player, press, send, send_players, text_of, upload
from tournaments.models import Entry, Revision

LONG = "Maximiliana Wolkenstein-Rodenegg von"
REGISTER = f"""
    id,name,rating,games,as_of,outside_id,birth_year
    1,Ann Lee,1900,50,2020-01-01,,
    2,Ann Lee,1890,50,2020-01-01,,
    SK-7.b,Ľubomír Ďurčo,1880,50,2020-01-01,fide:1503014,1961
    4,Пётр Черных,1870,50,2020-01-01,,
    5,{LONG} Ash,1860,50,2020-01-01,,
    6,{LONG} Birch,1850,50,2020-01-01,,
    7,"Hazelwick, Jr., Tom",1840,50,2020-01-01,,
    8,Agent 47 #1; a:XT123,1830,50,2020-01-01,,
    9,Bo Ek,1820,50,2020-01-01,,
    10,Cy Young,1810,50,2020-01-01,,
    11,Margit Hazelwick,1800,50,2020-01-01,,
"""
IDS = ["1", "2", "SK-7.b", "4", "5", "6", "7", "8", "9"]


@pytest.fixture
def players(pool):
    send_players(REGISTER.replace("\n    ", "\n"), "--pool", pool.slug)
    command("recalculate")


def by_tsh(user, entry_list, encoding="utf-8"):
    played = played_in_tsh(file_of(user, entry_list, "t/"), encoding)
    return {"a.t": played, "config.tsh": file_of(user, entry_list, "tsh")}


def by_tsh_in_latin_1(user, entry_list):
    return by_tsh(user, entry_list, "latin-1")


def by_trf(user, entry_list):
    return {"spring.trf": played_in_trf(file_of(user, entry_list, "trf/"))}


def by_sheet(user, entry_list):
    """The names are copied to a sheet of games, without the ids."""
    rows = csv.DictReader(io.StringIO(file_of(user, entry_list, "csv").decode("utf-8-sig")))
    names, out = [row["name"] for row in rows], io.StringIO()
    games = [
        ["Spring", DAY, 1, a, 410, b, 380] for a, b in zip(names[::2], names[1::2], strict=True)
    ]
    header = ["tournament", "date", "round", "player1", "score1", "player2", "score2"]
    csv.writer(out).writerows([header, *games])
    return {"games.csv": out.getvalue().encode()}


each_way = pytest.mark.parametrize("play", [by_tsh, by_tsh_in_latin_1, by_trf, by_sheet])


def send_back(user, pool, files):
    sent = [SimpleUploadedFile(*each) for each in files.items()]
    return user.client.post(reverse("upload_results"), {"pool": pool.pk, "files": sent}).url


def imported(user, pool, files, warned=()):
    """The entries of the draft, which must have come without a question or another warning."""
    address = send_back(user, pool, files)
    page = user.client.get(address)
    assert page.context["doubts"] == []
    for finding, words in zip(page.context["plan"].findings, warned, strict=True):
        assert words in finding.text
    assert "matched as it says" in text_of(page)
    press(user, address, "import")
    entries = Entry.objects.filter(section__revision=Revision.objects.latest("pk"))
    return list(entries.order_by("section__position", "number"))


def ids(entries):
    return [each.player.public_id for each in entries]


@each_way
def test_everyone_is_matched(play, director, pool, players):
    newcomers = ["Cy Young", "Jan Newby", "Jana Newby", "Margit Hazlewick", "Nour Sà"]
    entry_list = seed(director, pool, "\n".join(IDS + newcomers), rounds=1)
    settle(director, entry_list, "Margit Hazlewick", "newcomer")
    namesake = reverse(
        "entry_list_name", args=[entry_list.pk, entry_list.names.get(player__public_id="10").pk]
    )
    director.client.post(namesake, {"name": "Cy Young", "seen": "Cy Young (10)"})
    files = play(director, entry_list)
    assert Player.objects.count() == 11

    entries = imported(director, pool, files)
    assert ids(entries[:9]) == IDS
    assert [(each.player.name, each.player.tentative) for each in entries[9:]] == [
        (name, True) for name in newcomers
    ]
    assert {(each.claimed_rating, each.start_rating) for each in entries} == {(None, None)}


@each_way
def test_usernames(play, director, pool):
    Pool.objects.update(names="usernames")
    names = ["vasya_77", "Vasya-77", "12345", "x", "bye", "7up"]
    for number, name in enumerate(names, 1):
        Player.objects.create(public_id=f"u{number}", name=name)
    entry_list = seed(director, pool, ", ".join([*names, "vasya.77", "#new"]))
    expected = who(entry_list)
    assert sorted(expected) == ["+#new", "+vasya.77", "u1", "u2", "u3", "u4", "u5", "u6"]
    entries = imported(director, pool, play(director, entry_list))
    players = [each.player for each in entries]
    assert [f"+{p.name}" if p.tentative else p.public_id for p in players] == expected


@each_way
def test_players_who_are_renamed_or_merged_in_between(play, director, officer, pool, players):
    files = play(director, seed(director, pool, "9\n10"))
    edit_player(officer, "9", name="Bodil Marriedname")
    Player.objects.create(public_id="90", name="Bo Ek")
    merge_players(Player.objects.get(public_id="10"), Player.objects.get(public_id="11"), by=None)
    entries = imported(director, pool, files, warned=["is taken for Bodil Marriedname (9)"])
    assert ids(entries) == ["9", "11"]
    undo_merge(Merge.objects.get(), by=None)
    assert ids(Entry.objects.order_by("number")) == ["9", "10"]


@each_way
def test_newcomer_who_has_played_in_between_is_that_player(play, director, pool, players):
    files = play(director, seed(director, pool, "9\nJan Newby"))
    send(pool, "Friday,2020-03-06,1,Jan Newby,400,Cy Young,300")
    assert ids(imported(director, pool, files)) == ["9", "P1"]


def test_name_that_is_settled_after_the_download(director, pool, players):
    entry_list = seed(director, pool, "9\nAnn Lee")
    files = by_trf(director, entry_list)
    [doubt] = director.client.get(send_back(director, pool, files)).context["doubts"]
    assert doubt.entrant.name == "Ann Lee"
    settle(director, entry_list, "Ann Lee", "<small>2")
    assert ids(imported(director, pool, files)) == ["9", "2"]


def test_latecomer_in_the_file_is_not_taken_for_a_namesake_on_the_list(director, pool, players):
    entry_list = seed(director, pool, "1\n9\n10")
    played = played_in_tsh(file_of(director, entry_list, "t/") + b"Lee, Ann 1890 ;\n")
    files = {"a.t": played, "config.tsh": file_of(director, entry_list, "tsh")}
    [doubt] = director.client.get(send_back(director, pool, files)).context["doubts"]
    assert (doubt.entrant.name, doubt.is_unsettled) == ("Lee, Ann", True)


def test_name_that_is_typed_in_a_second_time_is_asked_about(director, pool, players):
    entry_list = seed(director, pool, "9\n10\n11")
    played = played_in_tsh(file_of(director, entry_list, "t/") + b"Ek, Bo 0 ;\n")
    files = {"a.t": played, "config.tsh": file_of(director, entry_list, "tsh")}
    doubts = director.client.get(send_back(director, pool, files)).context["doubts"]
    assert [each.entrant.name for each in doubts] == ["Bo Ek", "Ek, Bo"]


def test_only_a_rating_that_the_director_typed_is_offered_as_the_files(director, pool, players):
    entry_list = seed(director, pool, "9\nJan Newby")
    content = file_of(director, entry_list, "t/").replace(b"   0 ;", b"1444 ;")
    files = {"a.t": played_in_tsh(content), "config.tsh": file_of(director, entry_list, "tsh")}
    send(pool, "Friday,2020-03-01,1,Bo Ek,400,Cy Young,300")
    imported(director, pool, files)
    offered = file_ratings_in(Revision.objects.latest("pk"))
    assert [(each.player.name, each.rating) for each in offered] == [("Jan Newby", 1444)]


def test_sheet_among_the_results_gives_no_starting_ratings(director, pool, players):
    entry_list = seed(director, pool, "9\n10")
    files = by_tsh(director, entry_list) | {"spring.csv": file_of(director, entry_list, "csv")}
    address = send_back(director, pool, files)
    assert "No column was recognised as rating" in text_of(press(director, address, "import"))
    assert not Entry.objects.exists()


def test_divisions(director, pool, players):
    entry_list = seed(director, pool, "\n".join(IDS[:8]), sizes="4", name="Bob's \\ Cup")
    files = {f"{n.lower()}.t": played_in_tsh(file_of(director, entry_list, f"t/{n}")) for n in "AB"}
    entries = imported(director, pool, files | {"config.tsh": file_of(director, entry_list, "tsh")})
    assert ids(entries) == IDS[:8]
    assert [each.section.name for each in entries] == [*"AAAABBBB"]
    assert Revision.objects.get().name == "Bob's \\ Cup"


def test_divisions_trfs_are_one_tournament_under_one_name(director, pool, players):
    entry_list = seed(director, pool, "\n".join(IDS[:8]), sizes="4")
    files = {f"{n}.trf": played_in_trf(file_of(director, entry_list, f"trf/{n}")) for n in "AB"}
    typed = {f"file-{n}-name": "Spring" for n in (0, 1)}
    typed |= {"file-0-section": "A", "file-1-section": "B"}
    press(director, send_back(director, pool, files), "import", **typed)
    assert [each.name for each in Revision.objects.get().sections.all()] == ["A", "B"]
    assert ids(Entry.objects.order_by("section__position", "number")) == IDS[:8]


def test_list_of_another_day_says_nothing(director, pool, players):
    played = by_trf(director, seed(director, pool, "1\n9"))["spring.trf"]
    later = played.replace(b"2020/03/07", b"2020/03/22")
    plan = director.client.get(upload(director, pool, later, "a.trf")).context["plan"]
    assert plan.entry_lists == []


def asked(user, pool, files):
    """The review page's address, and the one question that holds up the import."""
    address = send_back(user, pool, files)
    assert "Nothing is imported yet" in text_of(press(user, address, "import"))
    [finding] = [e for e in user.client.get(address).context["plan"].findings if e.question]
    return address, finding.question


def give_line(user, entry_list, id, to):
    row = entry_list.names.get(player__public_id=id)
    address = reverse("entry_list_name", args=[entry_list.pk, row.pk])
    user.client.post(address, {"player": to, "seen": row.player.label})


def a_week_later(files):
    return {name: each.replace(b"2020/03/07", b"2020/03/14") for name, each in files.items()}


@pytest.mark.parametrize(("is_its", "expected"), [(True, ["11", "10"]), (False, ["9", "10"])])
def test_last_weeks_list_is_asked_about(is_its, expected, director, pool, players):
    entry_list = seed(director, pool, "9\n10")
    files = a_week_later(by_trf(director, entry_list))
    give_line(director, entry_list, "9", "11")
    address, question = asked(director, pool, files)
    answer = {f"answer-{question.key}": entry_list.pk if is_its else "none"}
    press(director, address, "import", **answer)
    assert ids(Entry.objects.order_by("number")) == expected


def test_list_that_says_what_the_names_do_is_not_asked_about(director, stranger, pool, players):
    files = a_week_later(by_trf(director, seed(director, pool, "9\nJan Newby")))
    assert [each.claimed_rating for each in imported(stranger, pool, files)] == [None, None]


def test_another_directors_list_is_asked_about(director, stranger, pool, players):
    theirs = seed(stranger, pool, "9\n10")
    files = by_trf(stranger, theirs)
    give_line(stranger, theirs, "9", "11")
    assert list(asked(director, pool, files)[1].choices) == [str(theirs.pk), "none"]
    by_trf(director, seed(director, pool, "9\n10"))
    assert ids(imported(director, pool, files)) == ["9", "10"]


def test_two_lists_of_one_day_are_asked_about(director, pool, players):
    for namesake in "12":
        entry_list = seed(director, pool, "9\nAnn Lee")
        files = by_trf(director, entry_list)
        settle(director, entry_list, "Ann Lee", f"<small>{namesake}")
    assert len(asked(director, pool, files)[1].choices) == 3


@pytest.fixture
def two_lists(director, pool, players):
    """A file that fits both, and their ids. The second has given Bo Ek's line to player 11."""
    lists = [seed(director, pool, "9\n10") for _twice in range(2)]
    files = [by_trf(director, each) for each in lists]
    give_line(director, lists[1], "9", "11")
    return files[0]["spring.trf"], *(each.pk for each in lists)


@pytest.mark.parametrize(("is_its", "expected"), [(True, ["11", "10"]), (False, ["9", "10"])])
def test_command_is_told_which_list(is_its, expected, two_lists, pool, tmp_path):
    content, first, second = two_lists
    (tmp_path / "a.trf").write_bytes(content)
    sending = "import_results", tmp_path / "a.trf", "--pool", pool.slug
    with pytest.raises(CommandError, match=r"id, or “none”.*\(--entry-list\)") as refusal:
        command(*sending)
    assert all(f"{pk} (Spring, {DAY})" in str(refusal.value) for pk in (first, second))
    with pytest.raises(CommandError, match="Entry list 0 is not one"):
        command(*sending, "--entry-list", 0)
    command(*sending, "--entry-list", second if is_its else "none")
    assert ids(Entry.objects.order_by("number")) == expected


@pytest.mark.parametrize(("is_its", "expected"), [(True, ["11", "10"]), (False, ["9", "10"])])
def test_api_is_told_which_list(is_its, expected, two_lists, pool, client):
    content, _first, second = two_lists
    headers = {"Authorization": f"Bearer {add_token(pool, 'Pairer', trusted=False, by=None)}"}

    def sent(**options):
        data = {"files": SimpleUploadedFile("a.trf", content), **options}
        return client.post(f"/api/v1/pools/{pool.slug}/tournaments", data, headers=headers)

    refusal = sent()
    assert refusal.status_code == 422
    assert '"option": "entry_list"' in refusal.text
    assert f"{second} (Spring, {DAY})" in refusal.text
    assert sent(entry_list=second if is_its else "none").status_code == 200
    assert ids(Entry.objects.order_by("number")) == expected


def test_line_that_is_given_to_a_substitute(director, pool, players):
    entry_list = seed(director, pool, "9\n10")
    before = by_tsh(director, entry_list)
    give_line(director, entry_list, "9", "11")
    [warning] = director.client.get(send_back(director, pool, before)).context["plan"].findings
    assert "is taken for Margit Hazelwick (11)" in warning.text
    back_after_all = played_in_tsh(file_of(director, entry_list, "t/") + b"Bo Ek 0 ;\n")
    assert ids(imported(director, pool, before | {"a.t": back_after_all})) == ["10", "11", "9"]


def test_trf_has_what_a_pairing_program_needs_and_no_birth_year(director, pool, players):
    entry_list = seed(director, pool, "Jan Newby\nSK-7.b", rounds=5)
    lines = file_of(director, entry_list, "trf/").decode().splitlines()
    assert {"012 Spring", "042 2020/03/07", "XXR 5", "XXC white1"} <= set(lines)
    assert lines[-2:] == [
        f"001    1      {'Ľubomír Ďurčo':<33} 1880 {'':3} {1503014:>11} {'':10}  0.0    1",
        f"001    2      {'Jan Newby':<33} {'':4} {'':3} {'':11} {'':10}  0.0    2",
    ]

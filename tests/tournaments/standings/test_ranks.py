import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Change, Player
from tests.office import (
    HEADER,
    command,
    decide,
    make_pool,
    save_round,
    send,
    sheet,
    text_of,
    with_file,
)
from tournaments.models import Revision, Tournament

RANKED = f"{HEADER},final_rank1,final_rank2"


def games(ranks=",,,,,", last="Ed,330,Fay,300"):
    """Ann, Cy and Ed have a point each, and by spread the order is Ann, Cy, Ed, Fay, Di, Bo."""
    cells = ranks.split(",")
    played = ["Ann,400,Bo,300", "Cy,350,Di,300", last]
    rows = zip(played, cells[::2], cells[1::2], strict=True)
    return "\n".join(f"Open,2020-01-05,1,{','.join(row)}" for row in rows)


@pytest.fixture
def pool(db):
    return make_pool("screlo")


def enter(pool, *args, flags=(), **kwargs):
    return send(pool, games(*args, **kwargs), *flags, header=RANKED)


def shown(client):
    answer = client.get(f"/api/v1/tournaments/{Tournament.objects.get().pk}").json()
    [section] = answer["sections"]
    rows = (f"{row['rank']}{row['player']['name']}" for row in section["standings"])
    return section["ranking"], " ".join(rows)


def page(client):
    return text_of(client.get(Tournament.objects.get().get_absolute_url()))


def correction(officer):
    officer.client.post(reverse("correct", args=[Tournament.objects.get().pk]))
    return Revision.objects.open().get()


def settle(user, revision, seen=None, **ranks):
    address = reverse("ranks", args=[revision.pk, 1])
    form = user.client.get(address).context["form"]
    data = {field.name: field.value() or "" for field in form} | ({"seen": seen} if seen else {})
    for name, rank in ranks.items():
        data[f"rank-{Player.objects.get(name=name).public_id}"] = rank
    return user.client.post(address, data, follow=True)


def approve(officer, revision):
    decide(officer, revision, "submit", reason="Play-off")
    decide(officer, revision, "approve")
    assert revision.state == "approved"


COMPUTED = "1Ann 2Cy 3Ed 4Fay 5Di 6Bo"


@pytest.mark.parametrize(
    ("ranks", "ranking", "order", "note"),
    [
        (",,,,,", "computed", COMPUTED, "The pool's tie-breaks: Spread, Buchholz Cut-1, Buchholz,"),
        ("3,4,1,4,1,6", "given", "1Cy 1Ed 3Ann 4Di 4Bo 6Fay", "The ranks are the arbiter's"),
        ("2,3,1,3,1,4", "given", "1Cy 1Ed 2Ann 3Di 3Bo 4Fay", "The ranks are the arbiter's"),
        ("3.,4=,1.0,T4,1st,6", "given", "1Cy 1Ed 3Ann 4Di 4Bo 6Fay", "are the arbiter's"),
        (",,,,1,", "partly_given", "1Ed 2Ann 3Cy 4Fay 5Di 6Bo", "°1 Ed"),
        ("2,,,,,", "partly_given", "1Cy 2Ann 3Ed 4Fay 5Di 6Bo", "Ranks marked °"),
        ("2,3,1,5,,3", "order_given", "1Cy 2Ann 3Ed 4Fay 4Bo 6Di", "The order is the arbiter's"),
        ("1,2,3,4,5,6", "against_points", COMPUTED, "do not follow the points"),
        (",1,,,,", "against_points", COMPUTED, "Arbiter's rank"),
    ],
)
def test_files_ranks_are_shown_exported_and_read_again(pool, client, ranks, ranking, order, note):
    assert ("not used" in enter(pool, ranks).err) == (ranking == "against_points")
    assert shown(client) == (ranking, order)
    assert note in page(client)
    exported = command("export_results", "--pool", pool.slug).out
    assert ("final_rank1" in exported) == (ranking != "computed")
    with_file("import_results", exported, "--pool", pool.slug, "--approve")
    assert Revision.objects.count() == 1
    with_file("import_results", exported, "--pool", make_pool("elo").slug, "--approve")
    assert command("export_results", "--pool", "elo").out == exported


@pytest.mark.parametrize("cell", ["0", "first", "1.5", "-1", "99999999999"])
def test_bad_rank_is_named(pool, cell):
    with pytest.raises(CommandError, match=f"row 2: “{cell}” is not a rank"):
        enter(pool, f"{cell},,,,,")


def test_ranks_in_a_league_are_left_out_with_a_warning(pool):
    assert "no final ranks" in "".join(enter(pool, ",,,,1,", flags=["--league"]))


def test_two_ranks_for_one_player_are_refused(pool):
    with pytest.raises(CommandError, match="row 4: Ann has another final rank"):
        enter(pool, "1,,,,2,", last="Ann,330,Fay,300")


@pytest.mark.parametrize(
    ("first", "again"),
    [(",,,,,", "1,6,2,5,3,4"), (",,,,,", "1,2,3,4,5,6"), (",,,,1,", ",,,,,")],
)
def test_file_that_would_show_the_same_ranks_is_unchanged(pool, first, again):
    enter(pool, first)
    enter(pool, again)
    assert Revision.objects.count() == 1


@pytest.mark.parametrize("ranks", [(",,,,,", ",,,,1,"), (",,,,1,", ",,,,,")])
def test_of_two_files_with_the_same_games_the_one_with_ranks_is_taken(
    pool, client, tmp_path, ranks
):
    paths = [tmp_path / "one.csv", tmp_path / "other.csv"]
    for path, own in zip(paths, ranks, strict=True):
        path.write_text(sheet(games(own), RANKED))
    command("import_results", *paths, "--pool", pool.slug, "--approve")
    assert shown(client)[1].startswith("1Ed")


def test_other_ranks_come_by_a_correction_that_reaches_no_list(pool, client):
    enter(pool)
    assert "only its final ranks differ" in enter(pool, ",,,,1,").err
    assert Revision.objects.count() == 1
    enter(pool, ",,,,1,", flags=["--replace"])
    with pytest.raises(CommandError, match="only its final ranks differ"):
        enter(pool, ",,1,,,")
    assert shown(client)[1].startswith("1Ed")
    assert "Rank of Ed" in page(client)
    assert Change.objects.exclude(version=None).latest("pk").reaches.year == 9999


@pytest.mark.parametrize(
    ("first", "again"), [(",,,,1,", ",,,,,"), (",,,,1,", ",,,,1,"), (",,,,,", "1,6,2,5,3,4")]
)
def test_ranks_that_stay_while_a_file_changes_a_result_are_set_aside(pool, client, first, again):
    enter(pool, first)
    enter(pool, again, last="Ed,360,Fay,300", flags=["--replace"])
    assert shown(client) == ("outdated", "1Ann 2Ed 3Cy 4Di 5Fay 6Bo")
    assert "given before a result was changed" in page(client)
    assert command("export_results", "--pool", pool.slug).rows[2]["final_rank1"] == ""
    enter(pool, again, last="Ed,360,Fay,300")
    assert Revision.objects.count() == 2


def test_director_settles_a_play_off_and_takes_it_back(pool, officer, client):
    enter(pool)
    settle(officer, revision := correction(officer), Ed=1, Cy=1)
    assert shown(client)[1] == COMPUTED
    approve(officer, revision)
    assert shown(client) == ("partly_given", "1Cy 1Ed 3Ann 4Fay 5Di 6Bo")
    revision = correction(officer)
    officer.client.post(reverse("ranks", args=[revision.pk, 1]), {"remove": ""})
    approve(officer, revision)
    assert shown(client) == ("computed", COMPUTED)


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"Ed": 4}, "the rank is from 1 to 3"),
        ({"Ed": "x"}, "the rank is from 1 to 3"),
        ({"Ed": 3, "Cy": 3}, "as in 1, 1, 3"),
        ({"Ed": 1, "Cy": 1, "Ann": 2}, "as in 1, 1, 3"),
        ({"Ed": 1, "seen": "earlier"}, "changed after you opened"),
    ],
)
def test_impossible_order_is_not_saved(pool, officer, typed, error):
    enter(pool)
    revision = correction(officer)
    assert error in text_of(settle(officer, revision, **typed))
    assert not revision.sections.filter(entries__rank__isnull=False)


def test_typed_result_sets_ranks_aside_until_they_are_saved_again(pool, officer, client):
    enter(pool, ",,,,1,")
    revision = correction(officer)
    rows = [("1", "400", "2", "300"), ("3", "350", "4", "300")]
    save_round(officer, revision, "1", *rows, ("6", "300", "5", "330"))
    review = reverse("review", args=[revision.pk])
    assert "A result has changed since" not in text_of(officer.client.get(review))
    save_round(officer, revision, "1", *rows, ("5", "331", "6", "300"))
    assert "A result has changed since" in text_of(officer.client.get(review))
    settle(officer, revision)
    approve(officer, revision)
    assert shown(client) == ("partly_given", "1Ed 2Ann 3Cy 4Fay 5Di 6Bo")


def test_next_stage_begins_without_ranks(pool, officer):
    enter(pool, ",,,,1,")
    revision = correction(officer)
    stage = {"name": "Second", "date": "2020-01-12"}
    officer.client.post(reverse("new_section", args=[revision.pk]), stage)
    assert [each.rank for each in revision.sections.get(position=2).entries.all()] == [None] * 6


def test_own_tie_breaks_last_through_corrections_and_files(pool, officer, client):
    enter(pool, last="Ed,500,Fay,490")
    revision = correction(officer)
    own = {"tie_breaks_0": "total_score", "tie_breaks_1": "wins"}
    officer.client.post(reverse("draft_tie_breaks", args=[revision.pk]), own)
    approve(officer, revision)
    enter(pool, last="Ed,500,Fay,490")
    assert Revision.objects.count() == 2
    enter(pool, last="Ed,501,Fay,490", flags=["--replace"])
    assert shown(client) == ("computed", "1Ed 2Ann 3Cy 4Fay 5Bo 5Di")
    assert "This tournament's own tie-breaks: Total score, Number of wins." in page(client)
    answer = client.get(f"/api/v1/tournaments/{revision.tournament_id}").json()
    assert (answer["tie_breaks"], answer["own_tie_breaks"]) == (["total_score", "wins"], True)
    assert answer["sections"][0]["standings"][0]["tie_breaks"] == {"total_score": 501, "wins": 1}
    assert correction(officer).tie_breaks == ["total_score", "wins"]

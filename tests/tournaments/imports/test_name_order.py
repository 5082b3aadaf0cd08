from itertools import permutations

import pytest
from django.core.management import CommandError

from federation.models import Player, Pool
from tests.office import command, make_pool, ratings, send, send_players, sheet


def game(one, other, day=5):
    return f'Open {day},2020-01-{day:02},1,"{one}",400,"{other}",300'


def register(*names):
    send_players("\n".join(["id,name", *(f'{n},"{name}"' for n, name in enumerate(names, 1))]))


@pytest.mark.parametrize(
    ("ours", "written"),
    [
        ("Jan Novák", "Novak Jan"),
        ("Novak, Jan", "Novak Jan"),
        ("Novak Jan", "Novak, Jan"),
        ("Jan Peter Novak", "Novak Jan Peter"),
        ("Garcia Lopez, Ana Maria", "Garcia Lopez Ana Maria"),
        ("Jan van der Berg", "Van der Berg Jan"),
        ("Anna-Lena Berg-Ek", "Berg-Ek Anna-Lena"),
    ],
)
def test_name_in_the_other_order_finds_its_player(pool, ours, written):
    register(ours, "Bo Ek")
    assert send(pool, game(written, "Ek Bo")).err == ""
    send(pool, game(written, "Ek Bo"))
    assert (set(ratings(pool)), Player.objects.count()) == ({ours, "Bo Ek"}, 2)
    assert pool.tournaments.count() == 1


@pytest.mark.parametrize(
    ("ours", "written"),
    [
        ("Peter, Martin", "Martin, Peter"),
        ("Jan Peter Novak", "Novak Peter Jan"),
        ("Novak, Jan Peter", "Peter Novak Jan"),
    ],
)
def test_other_orders_only_resemble(pool, ours, written):
    register(ours)
    assert "is a new player, and resembles" in send(pool, game(written, "Bo")).err


def test_two_who_fit_are_a_question(pool):
    register("Jan Novak", "Novak, Jan")
    with pytest.raises(CommandError, match="“Novak Jan” could be"):
        send(pool, game("Novak Jan", "Bo"))


def test_name_that_is_a_players_in_each_order(pool):
    register("Peter Martin", "Martin Peter", "Bo Ek")
    assert "in the other order is Martin Peter" in send(pool, game("Peter Martin", "Bo Ek")).err
    assert set(ratings(pool)) == {"Peter Martin", "Bo Ek"}
    with pytest.raises(CommandError, match="“Peter Martin” could be"):
        send(pool, game("Peter Martin", "Ek Bo", day=6))


@pytest.mark.parametrize("opponent", ["Bo Ek", "Ann Ash"])
def test_lone_turned_name_is_pointed_out(pool, opponent):
    register("Peter Martin", "Bo Ek")
    assert "“Martin Peter” is taken for Peter" in send(pool, game("Martin Peter", opponent)).err


@pytest.mark.parametrize("column", ["id", "fide_id"])
@pytest.mark.parametrize(("other", "is_pointed_out"), [("Ek, Bo", True), ("Bo, Ek", False)])
def test_names_with_ids_show_their_lists_order(db, column, other, is_pointed_out):
    send_players("name\nPeter Martin\nBo Ek")
    said = send_players(f'{column},name\n1001,"Peter, Martin"\n1002,"{other}"').err
    assert ("“Peter, Martin” is taken for Peter Martin" in said) == is_pointed_out
    assert Player.objects.filter(merged_into=None).count() == 2


def test_lone_turned_name_among_new_people_is_pointed_out(pool, tmp_path):
    (tmp_path / "a.csv").write_text(sheet(game("Peter Martin", "Bo Ek")))
    (tmp_path / "b.csv").write_text(sheet(game("Martin Peter", "Bo Ek", day=9)))
    assert "in the other order" in command("import_results", tmp_path, "--pool", pool.slug).err


def test_both_orders_in_one_file_are_two_people(pool):
    register("Peter Martin")
    send(pool, game("Martin Peter", "Peter Martin"))
    assert set(ratings(pool)) == {"Peter Martin", "Martin Peter"}


@pytest.mark.parametrize("names", list(permutations(["Peter Martin", "Martin Peter"])))
def test_both_orders_in_a_turned_file_are_a_question(pool, names):
    register("Peter Martin", "Bo Ek", "Ann Ash")
    with pytest.raises(CommandError, match="“Peter Martin” could be"):
        send(pool, f"{game(names[0], 'Ek Bo')}\n{game(names[1], 'Ash Ann')}")


@pytest.mark.parametrize("names", list(permutations(["Peter, Martin", "Martin, Peter"])))
def test_both_orders_in_a_list_with_outside_ids_are_a_question(db, names):
    send_players("name\nMartin Peter\nEk Bo")
    with pytest.raises(CommandError, match="“Peter, Martin” could be"):
        send_players('fide_id,name\n1001,"{}"\n1002,"{}"\n1003,"Ek, Bo"'.format(*names))


def test_new_people_in_two_files_of_one_import_are_added_once(pool, tmp_path):
    (tmp_path / "a.csv").write_text(sheet(game("Novak, Jan", "Ek, Bo")))
    (tmp_path / "b.csv").write_text(sheet(game("Ek Bo", "Novak Jan", day=9)))
    assert command("import_results", tmp_path, "--pool", pool.slug, "--approve").err == ""
    assert set(Player.objects.values_list("name", flat=True)) == {"Novak, Jan", "Ek, Bo"}


def test_usernames_have_no_other_order(db):
    pool = make_pool("elo")
    Pool.objects.update(names=Pool.Names.USERNAMES)
    send(pool, game("dark knight", "Bo"))
    send(pool, game("knight dark", "Bo", day=6))
    assert Player.objects.count() == 3

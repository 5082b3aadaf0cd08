"""Results that have the players' numbers in some files, and only their names in others."""

import pytest
from django.core.management import CommandError

from federation.models import OutsideId, Player
from ratings.players.merge import merge_players, undo_merge
from tests.folders import HEADINGS, write_folder
from tests.office import command, send_players
from tests.ratings.api.sending.program import Program, game
from tournaments.models import Batch

NUMBERED = HEADINGS.strip() + ",Winner Number,Opponent Number\n"


@pytest.fixture
def send(pool, tmp_path):
    """Imports, as one folder, a tournament for each month in which this winner beats Bo Ek."""

    def send(winners, *, approve=True):
        files = {"index.csv": "file,tournament,date\n"}
        for month, (name, *number) in winners.items():
            game = f"1,{name},{400 + month},Bo Ek,300"
            files[f"{month}.csv"] = f"{NUMBERED}{game},{number[0]},5" if number else HEADINGS + game
            files["index.csv"] += f"{month}.csv,Cup {month},2020-{month:02}-01\n"
        folder = write_folder(tmp_path / str(min(winners)), files)
        return command("import_results", folder, "--pool", pool.slug, *["--approve"] * approve).err

    return send


def games_of_winners(pool):
    rows = command("export_ratings", "--pool", pool.slug).rows
    return {(row["id"], row["player"]): row["games"] for row in rows if row["player"] != "Bo Ek"}


def test_number_finds_a_player_who_came_without_one_after_a_change_of_name(pool, send):
    send({1: ["Ada Lind"]})
    assert "Warning" not in send({2: ["Ada Lind", "0078"]})
    assert "The id 78 belongs to Ada Lind, and the file says “Eva Berg”" in send(
        {3: ["Eva Berg", 78]}
    )
    assert games_of_winners(pool) == {("P1", "Ada Lind"): "3"}


def test_namesake_with_another_number_is_another_player(pool, send):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]})
    assert "is a new player, and resembles Ada Lind" in send({3: ["Ada Lind", 79]})
    assert games_of_winners(pool) == {("P1", "Ada Lind"): "2", ("79", "Ada Lind"): "1"}


def test_two_new_numbers_for_one_players_name_are_asked_about(send):
    send({1: ["Ada Lind"]})
    with pytest.raises(CommandError, match="with the new id 79 could be Ada Lind"):
        send({2: ["Ada Lind", 78], 3: ["Ada Lind", 79]})


def test_number_goes_with_the_last_import_that_has_it(send):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]})
    send({3: ["Ada Lind", 78]})
    command("undo_import", Batch.objects.get(files="2").pk)
    assert OutsideId.objects.get(value="number:78").player.name == "Ada Lind"
    command("undo_import", Batch.objects.get(files="3").pk)
    assert not OutsideId.objects.exists()


def test_player_list_gives_the_number_to_its_holder_and_not_to_a_namesake(pool, send, tmp_path):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]})
    write_folder(tmp_path, {"list.csv": "id,name\n79,Ada Lind\n78,Eva Berg"})
    said = command("import_players", tmp_path / "list.csv").err
    assert "The id 78 belongs to Ada Lind, and the file says “Eva Berg”" in said
    assert games_of_winners(pool) == {("78", "Eva Berg"): "2"}
    assert Player.objects.get(public_id="79").name == "Ada Lind"


def test_two_names_under_one_number_in_one_import_are_pointed_out(send):
    said = send({1: ["Ada Lind", 78], 2: ["Eva Berg", 78], 3: ["Eva Berg"]})
    assert "2.csv, row 2: The id 78 belongs to Ada Lind, and the file says “Eva Berg”." in said
    assert "3.csv, row 2: “Eva Berg” is a new player, and resembles Ada Lind" in said


@pytest.mark.parametrize("none", ["0000", "new", "N/A", "?"])
def test_newcomers_without_a_number_stay_apart(pool, send, none):
    assert "Warning" not in send({1: ["Ada Lind", none], 2: ["Eva Berg", none]})
    assert games_of_winners(pool) == {("P1", "Ada Lind"): "1", ("P2", "Eva Berg"): "1"}


def test_number_finds_its_player_among_usernames(pool, send):
    pool.names = pool.Names.USERNAMES
    pool.save()
    send({1: ["ada"]})
    send({2: ["ada", 78]})
    send({3: ["eva", 78]})
    assert games_of_winners(pool) == {("P1", "ada"): "3"}


def test_number_finds_its_player_in_a_game_that_a_program_sends(pool, send):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]})
    players = [{"id": 78, "name": "Ada Lind", "score": 400}, {"id": 5, "score": 300}]
    Program(pool).send(game(players=players))
    assert games_of_winners(pool) == {("P1", "Ada Lind"): "3"}


def test_number_follows_a_merge_and_takes_its_later_games_back(pool, send):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]})
    send({3: ["Eva Berg", 500]})
    merge = merge_players(*(Player.objects.get(public_id=id) for id in ("P1", "500")), by=None)
    assert "Warning" not in send({2: ["Ada Lind", 78], 4: ["Ada Lind", 78]})
    assert games_of_winners(pool) == {("500", "Eva Berg"): "4"}
    undo_merge(merge, by=None)
    assert games_of_winners(pool) == {("P1", "Ada Lind"): "3", ("500", "Eva Berg"): "1"}


def test_number_that_only_a_draft_has_gives_no_games_to_a_listed_player(pool, send):
    send({1: ["Ada Lind"]})
    send({2: ["Ada Lind", 78]}, approve=False)
    send_players("id,name\n78,Eva Berg\n87,Ada Lind")
    assert games_of_winners(pool) == {("87", "Ada Lind"): "1"}

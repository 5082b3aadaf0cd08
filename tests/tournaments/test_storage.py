"""Approved games never change, and no write leaves their packed copy behind."""

import threading

import pytest
from django.db import connection

from federation.refusals import Refused
from tests.office import command, make_pool, ratings, send
from tournaments.models import Game, Section
from tournaments.storage import load_sections, replace_contents

RATED = {"Ann": 1563, "Bo": 1537}


@pytest.fixture
def game(pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    game = Game.objects.get()
    game.score1, game.score2 = 300, 400
    return game


WRITES = {
    "save": lambda game: game.save(),
    "delete": lambda game: game.delete(),
    "update": lambda game: Game.objects.update(score1=1),
    "rename the round": lambda game: game.section.games.update(round="2"),
    "move": lambda game: game.section.revision.sections.create(position=2).games.add(game),
    "save its entry": lambda game: game.entry1.save(),
    "delete its section": lambda game: game.section.delete(),
    "delete through the section": lambda game: game.section.games.all().delete(),
    "bulk_update": lambda game: Game.objects.bulk_update([game], ["score1", "score2"]),
    "bulk_create": lambda game: Game.objects.bulk_create([game]),
}


@pytest.mark.parametrize("write", WRITES)
def test_game_cannot_be_written_through_its_model(game, pool, write):
    with pytest.raises(TypeError, match="writes games"):
        WRITES[write](game)
    assert list(Game.objects.values_list("round", "score1", "score2")) == [("1", 400, 300)]


def test_contents_of_an_approved_section_are_not_replaced(game, pool):
    section = Section.objects.select_related("revision").get()
    section.revision.state = "draft"  # As it was when a slow request read it.
    [contents] = load_sections([section])
    contents.games = [contents.games[0]._replace(scores=(300, 400))]
    with pytest.raises(Refused):
        replace_contents(section, contents)
    command("recalculate", "--full")
    assert ratings(pool) == RATED


def test_section_that_is_saved_while_it_is_read_comes_whole(transactional_db):
    send(make_pool("elo"), "Open,2020-01-05,1,Ann,400,Bo,300", approve=False)
    section = Section.objects.get()
    [mended] = load_sections([section])
    mended.games = [mended.games[0]._replace(scores=(410, 300))]

    def save():
        replace_contents(section, mended)
        connection.close()

    def save_before_the_games(execute, sql, *rest):
        if Game._meta.db_table in sql:
            writer = threading.Thread(target=save)
            writer.start()
            writer.join()
        return execute(sql, *rest)

    with connection.execute_wrapper(save_before_the_games):
        [read] = load_sections([section])
    assert [game.scores for game in read.games] == [(400, 300)]
    assert load_sections([section])[0].games[0].scores == (410, 300)

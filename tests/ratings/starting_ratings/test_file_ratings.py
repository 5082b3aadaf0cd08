"""A starting rating beside the rating that a program's file gives."""

from ratings.models import SetRating
from tests.office import (
    make_pool,
    ratings,
    send,
    with_file,
)
from tests.ratings.starting_ratings.samples import STARTED, review
from tests.starting_ratings import STARTS, type_start
from tournaments.models import Revision

PGN = """[Event "Open"]
[Date "2020.01.05"]
[White "Ann"]
[Black "Bo"]
[Result "1-0"]
[WhiteElo "2100"]
[BlackElo "1550"]

1. e4 1-0
"""


def test_files_own_rating_is_not_set_for_a_newcomer_who_has_one(pool, officer):
    with_file("import_results", PGN, "--pool", pool.slug)
    type_start(officer, revision := Revision.objects.get(), "Ann", 1800)
    offered = review(officer, revision).response.context["file_ratings"]
    assert [each.player.name for each in offered] == ["Bo"]
    flags = "--pool", pool.slug, "--replace", "--approve", "--accept-ratings"
    with_file("import_results", PGN.replace("[White ", '[Round "2"]\n[White '), *flags)
    assert list(SetRating.objects.values_list("player__name", flat=True)) == ["Bo"]
    assert ratings(pool)["Ann"] == STARTED["Ann"]


def test_files_own_rating_is_offered_beside_one_under_the_floor(db, officer):
    pool = make_pool("fide")
    with_file("import_results", PGN, "--pool", pool.slug)
    type_start(officer, revision := Revision.objects.get(), "Ann", 1399)
    offered = review(officer, revision).response.context["file_ratings"]
    assert [each.player.name for each in offered] == ["Ann", "Bo"]
    flags = "--pool", pool.slug, "--replace", "--approve", "--accept-ratings"
    with_file("import_results", PGN.replace("[White ", '[Round "2"]\n[White '), *flags)
    assert SetRating.objects.get(player__name="Ann").rating == 2100


def test_files_own_rating_does_not_oust_one_from_earlier_in_the_month(db):
    pool = make_pool("fide")
    send(pool, "Cup,2020-01-02,1,Ann,400,Cy,300,1800,,Northern list", header=STARTS)
    with_file("import_results", PGN, "--pool", pool.slug, "--approve", "--accept-ratings")
    assert [each.player.name for each in SetRating.objects.all()] == ["Bo"]

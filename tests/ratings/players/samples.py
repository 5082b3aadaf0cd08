"""Results and steps that the tests of merging and moving share."""

from django.urls import reverse

from ratings.models import Merge
from tests.office import command, make_pool, send_players

TYPO = """
    Open,2020-01-05,1,Margit Hazelwick,400,Bo,300
    Open,2020-01-05,2,Margit Hazlewick,410,Cy,300
    Cup,2020-02-05,1,Margit Hazlewick,300,Bo,420
"""
MERGE = {"source": "Margit Hazlewick", "target": "Margit Hazelwick (P1)"}


def history(pool):
    return command("export_ratings", "--pool", pool.slug, "--history").out


def undo(officer):
    officer.client.post(reverse("undo_merge", args=[Merge.objects.first().pk]))


def juniors_pool():
    """Ida, born in 2007, and two adults are rated 2000. "Ida Frosst" has no birth year."""
    pool = make_pool("fide")
    players = "id,name,club,birth_year,rating\n1,Ida Frost,Eastmere,2007,2000\n"
    players += "2,Ida Frosst,,,2000\n3,Bo,,,2000\n4,Cy,,,2000"
    send_players(players, "--pool", "fide", "--as-of", "2019-12-31", "--games", "99")
    return pool

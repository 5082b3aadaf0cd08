from django.db import transaction

from federation.database import writing
from federation.deleting import delete_rows
from ratings.players.personal_data import our_tables
from tests.office import send
from tournaments.models import EntryList, FormerAddress, Game, Tournament


def everything():
    return {model: list(model._base_manager.order_by("pk").values()) for model in our_tables()}


def test_rows_go_as_django_would_delete_them(pool, director):
    rows = "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-02-05,1,Ann,410,Cy,300"
    send(pool, rows, approve=False)
    going = Tournament.objects.get(revisions__name="Open")
    FormerAddress.objects.create(pk=99, tournament=going)
    EntryList.objects.create(pool=pool, director=director, day="2020-01-05", tournament=going)
    with writing():
        Tournament.objects.filter(pk=going.pk).delete()
        expected = everything()
        transaction.set_rollback(True)
    with writing():
        delete_rows(Tournament, [going.pk])
    assert everything() == expected
    assert Game.objects.get().score1 == 410
    assert EntryList.objects.get().tournament is None

"""Rounds that look unfinished."""

from django.urls import reverse

from tests.office import decide, save_round, send, send_players, text_of
from tournaments.models import Revision

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]


def boards(round, count):
    pairs = zip(NAMES[: 2 * count : 2], NAMES[1::2], strict=False)
    return [f"Cup,2020-01-05,{round},{one},{400 + round},{other},300" for one, other in pairs]


def test_typed_round_that_lacks_one_board_needs_a_tick(director, pool):
    send_players("id,name\n" + "\n".join(f"{n},{name}" for n, name in enumerate(NAMES, 1)))
    details = {"name": "Open", "date": "2020-01-05", "pool": pool.pk}
    director.client.post(reverse("new_tournament"), details)
    revision = Revision.objects.get()
    for id in range(1, 9):
        director.client.post(reverse("entrants", args=[revision.pk, 1]), {"player": id})
    tables = [(str(n), "1-0", str(n + 1), "") for n in (1, 3, 5, 7)]
    for round, rows in [("1", tables), ("2", tables[:3]), ("3", tables[:3])]:
        save_round(director, revision, round, *rows)
    page = text_of(director.client.get(reverse("review", args=[revision.pk])))
    assert "Round 2 may be unfinished. These have no game and no bye: Gus; Hal." in page
    assert page.count("may be unfinished") == 1
    decide(director, revision, "submit")
    assert revision.acknowledged == ["unpaired:0:2:2"]


def test_file_is_doubted_when_a_third_of_a_round_is_missing(pool):
    assert send(pool, "\n".join(boards(1, 4) + boards(2, 3)), "--dry-run").err == ""
    said = send(pool, "\n".join(boards(1, 4) + boards(2, 2)), "--dry-run").err
    assert "row 7: Round 2 may be unfinished" in said

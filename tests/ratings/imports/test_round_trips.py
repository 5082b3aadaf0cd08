"""A tournament that is downloaded in any format on offer, and sent again, is unchanged."""

import datetime as dt
import os
import random
from decimal import Decimal
from pathlib import Path

import pytest
from django.urls import reverse

from federation.database import writing
from tests.office import make_pool, sheet, with_file
from tournaments.formats.files import read_results
from tournaments.formats.reading import Options, Reading, Source
from tournaments.formats.records import (
    Entrant,
    Event,
    GameRecord,
    Result,
    Scoring,
    SectionRecord,
    Status,
)
from tournaments.formats.registry import extensions_for
from tournaments.imports.plan import plan_results
from tournaments.imports.planned import ImportAction
from tournaments.imports.store import import_results
from tournaments.models import Revision
from tournaments.storage import load_event

pytestmark = pytest.mark.django_db

REAL = os.environ.get("RATINGDESK_REAL_RESULTS")
NAMES = [
    *("Åberg, Jan", "Ким Мария", "Mary O'Dell", "Šťastný, Ľuboš", "Lee, Bo, Jr", "Cher"),
    *(
        "Wolfeschlegel-Featherstonehaugh, Maximiliana Rosalind",
        "王小明",
        "Ida Corvin",
        "Ida Corvin",
    ),
]


def invented(dice):
    scored, is_plain = dice.random() < 0.6, dice.random() < 0.5
    people = dice.sample(list(enumerate(NAMES, 101)), dice.randint(3, 8))
    entrants = {}
    for number, (id, name) in enumerate(people, 1):
        bonus = Decimal(dice.choice(["0", "0", "0", "0", "-0.5", "2", "0.25"]))
        entrants[number] = Entrant(name, str(id), bonus=bonus)
    games = [GameRecord("1", (1, 2), (400, 300) if scored else (), None if scored else Result.WIN)]
    for round in map(str, range(2, dice.randint(3, 6))):
        waiting = dice.sample(list(entrants), len(entrants) - dice.randint(0, 1))
        while waiting:
            if len(waiting) == 1 or dice.random() < 0.2:
                result = dice.choice([None, None, Result.DRAW, Result.LOSS])
                spread = (
                    dice.choice([(), (-50 if result is Result.LOSS else 50,)]) if scored else ()
                )
                games.append(GameRecord(round, (waiting.pop(),), spread, result, Status.BYE))
                continue
            statuses = [Status.PLAYED] * 4 + [Status.UNRATED, Status.FORFEIT] * (not is_plain)
            scores = (dice.randint(200, 600), dice.randint(200, 600)) if scored else ()
            result = None if scored and is_plain else dice.choice(list(Result))
            seats = waiting.pop(), waiting.pop()
            games.append(GameRecord(round, seats, scores, result, dice.choice(statuses)))
    section = SectionRecord(entrants=entrants, games=games)
    if dice.random() < 0.4:
        section.scoring = Scoring(
            *map(Decimal, (3, 1, 0, dice.choice([0, 1]), dice.choice([2, 3])))
        )
    day = dt.date(2024, 3, 4)
    time, start = dice.choice([None, dt.time(19)]), dice.choice([None, day, day.replace(day=1)])
    return Event("Vårcupen, 2024", day, time, start, sections=[section])


@writing()
def store(plan):
    import_results(plan, files="", by=None, approve=True)


def changed_by_a_round_trip(client, pool, revision):
    """The formats whose file would not be skipped, or would bring a player or a finding."""
    changed = []
    for extension in extensions_for(load_event(revision)):
        address = reverse("export_tournament", args=[revision.tournament_id, extension])
        source = Source(f"again.{extension}", client.get(address).content)
        plan = plan_results(pool, read_results([source], Options()))
        actions = [each.action for each in plan.events]
        if actions != [ImportAction.SKIP] or plan.findings or any(p.is_new for p in plan.people):
            changed.append((extension, [each.text for each in plan.findings][:3]))
    return changed


@pytest.mark.parametrize("seed", range(40))
def test_invented_tournament_comes_back_unchanged(client, seed):
    pool = make_pool("elo")
    plan = plan_results(pool, Reading(events=[invented(random.Random(seed))]))
    store(plan)
    revision = Revision.objects.rated().get()
    assert "trf" in extensions_for(load_event(revision))
    assert changed_by_a_round_trip(client, pool, revision) == []


@pytest.mark.skipif(not REAL, reason="RATINGDESK_REAL_RESULTS names no folder")
@pytest.mark.parametrize(
    "pattern", ["trf/*", "tou/*", "pgn/*", "sheets/*", "tsh/*/*.t", "crosstables/*"]
)
def test_real_tournaments_come_back_unchanged(client, pattern):
    for number, path in enumerate(sorted(Path(REAL).glob(pattern))):
        pool = make_pool("elo", f"pool{number}")
        options = Options("Open", dt.date(2024, 3, 24), "dmy")
        plan = plan_results(pool, read_results([Source(path.name, path.read_bytes())], options))
        store(plan)
        revision = Revision.objects.rated().get(tournament__pool=pool)
        assert changed_by_a_round_trip(client, pool, revision) == [], path.name


@pytest.mark.parametrize(
    ("extension", "old", "new"), [("trf", " w 1", " w 0"), ("tou", " 300", " 310")]
)
def test_changed_export_is_not_taken_for_the_stored_tournament(client, extension, old, new):
    pool = make_pool("elo")
    with_file(
        "import_results",
        sheet("Open,2020-01-05,1,Ann Lee,400,Bo Ek,300"),
        "--pool",
        "elo",
        "--approve",
    )
    address = reverse("export_tournament", args=[Revision.objects.get().tournament_id, extension])
    text = client.get(address).text.replace(old, new).replace(" b 0", " b 1")
    plan = plan_results(pool, read_results([Source("a", text.encode())], Options()))
    assert [each.action for each in plan.events] == [ImportAction.REPLACE]

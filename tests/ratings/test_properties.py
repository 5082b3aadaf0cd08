"""What must hold for any history. Each seed invents one, with all that a results sheet can hold."""

import datetime as dt
import random
from contextlib import contextmanager, nullcontext, suppress
from itertools import permutations

import pytest
from django.core.management import CommandError
from django.db import transaction

from federation.database import writing
from federation.models import Player
from federation.refusals import Refused
from ratings.engine.protocol import Period
from ratings.engine.replay import replay
from ratings.engine.systems import SYSTEMS
from ratings.imports.undo import undo_import
from ratings.lists.replayed import lines_as_of
from ratings.models import HistoryRow, Merge, OfficialList, Run
from ratings.players.clashes import clash_of
from ratings.players.merge import merge_players, undo_merge
from ratings.pools.rules import change_rules
from ratings.previews.proposals import Proposal, preview
from ratings.runs.load import load_history
from tests.office import command, make_pool, send, send_players, with_file
from tournaments.approval.decisions import make_current, swap_places, withdraw_tournament
from tournaments.entry.drafts import start_correction
from tournaments.models import Batch, Revision
from tournaments.storage import load_event, load_sections, replace_contents

HEADER = (
    "tournament,date,start_date,kind,section,section_date,round,"
    "player1,score1,player2,score2,player3,score3,result,status,abandoned"
)
NAMES = ["Ann Lee", "=Bo Ek", "Вера Ольхова", "-Cy", "Ľubor O'Dell", "Di Young", "Eve Åberg"]
START = dt.date(2005, 12, 27)

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.parametrize("system", SYSTEMS),
    pytest.mark.parametrize("seed", range(3)),
]


def invent_game(dice, system, players):
    seats = [*players[: 3 if system == "betapet" and dice.random() < 0.3 else 2], ""][:3]
    cells = [cell for name in seats for cell in (name, dice.randint(-20, 600) if name else "")]
    if not seats[2] and dice.random() < 0.2:
        return [*cells, dice.choice(["1-0", "1/2-1/2"]), dice.choice(["played", "forfeit"]), ""]
    return [*cells, "", "played", dice.choice(["", "", "", "1"])]


def invent_event(dice, system, number, day, busy):
    """On `busy` days other events take place too, and a league's stages fall among them."""
    kind = dice.choice(["tournament", "tournament", "match"])
    if kind == "match":
        pair = dice.sample(NAMES[:3], 2)
        occasions = [["", f"{day} {number // 60:02}:{number % 60:02}", "", kind, "", ""]]
    else:
        stages = dice.sample(busy, 2) if busy and dice.random() < 0.5 else ["", ""]
        first = dice.choice(["", day - dt.timedelta(days=1)])
        occasions = [
            [f"T{number}", day, first, kind, *each] for each in zip("BA", stages, strict=True)
        ]
    rows = [
        [
            *occasion,
            round,
            *invent_game(dice, system, dice.sample(NAMES, 3) if occasion[0] else pair),
        ]
        for occasion in occasions
        for round in range(1, dice.randint(2, 6))
    ]
    if kind == "tournament":
        rows.append([*occasions[0], "Final", dice.choice(NAMES), *[""] * 6, "bye", ""])
    return "\n".join(",".join(map(str, row)) for row in rows)


def invent(dice, system, *, shared_days):
    days = [START + dt.timedelta(days=3 * n) for n in range(3 if shared_days else 8)]
    return [
        invent_event(dice, system, number, days[number % len(days)], days if shared_days else [])
        for number in range(8)
    ]


def set_some_ratings(dice, pool):
    rows = [
        f"{name},{dice.randint(1700, 2450)},{dice.randint(0, 60)},{START + dt.timedelta(days=day)}"
        for name in NAMES[:3]
        for day in dice.sample(range(-3, 9), 2)
    ]
    send_players("\n".join(["name,rating,games,as_of", *rows]), "--pool", pool.slug)


def any_order(dice, system):
    is_monthly = SYSTEMS[system].traits.period is Period.MONTH
    return "last_day" if is_monthly else dice.choice(["first_day", "last_day"])


def any_settings(system, seed):
    """Elo's numbers: its own for seed 0, and otherwise any that these histories can reach."""
    if system != "elo" or not seed:
        return {}
    dice = random.Random(seed)
    return {
        **{name: dice.randint(100, 6000) / 100 for name in ("k", "novice_k", "master_k")},
        "novice_games": dice.randint(0, 30),
        "master_rating": dice.randint(1600, 2400),
        "curve": ["table", "logistic"][seed % 2],
        "decimals": seed % 3,
        "floor": dice.randint(1530, 1550),
        "tournaments": ["mean", "opponents", "games"][(seed + seed // 3) % 3],
    }


def exported(pool, *flags):
    return command("export_ratings", "--pool", pool.slug, *flags).rows


def without_ids(rows):
    return [{key: value for key, value in row.items() if key != "id"} for row in rows]


@contextmanager
def another_install():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def test_order_of_entering_tournaments_with_different_dates_does_not_matter(system, seed):
    dice = random.Random(seed)
    events = invent(dice, system, shared_days=False)
    with another_install():
        pool = make_pool(system, **any_settings(system, seed))
        set_some_ratings(random.Random(seed), pool)
        send(pool, "\n".join(events), header=HEADER)
        at_once = without_ids(exported(pool, "--history"))
    pool = make_pool(system, **any_settings(system, seed))
    set_some_ratings(random.Random(seed), pool)
    for event in dice.sample(events, len(events)):
        send(pool, event, header=HEADER)
        command("recalculate")
    assert without_ids(exported(pool, "--history")) == at_once != []


def test_second_run_changes_nothing_after_any_sequence_of_changes(system, seed):
    dice = random.Random(seed)
    pool = make_pool(system, order=any_order(dice, system), **any_settings(system, seed))
    for step, event in enumerate(invent(dice, system, shared_days=True)):
        send(pool, event, header=HEADER)
        rated = [each.tournament for each in Revision.objects.rated()]
        if step == 2:
            set_some_ratings(dice, pool)
        if step in (3, 6):
            withdraw_tournament(dice.choice(rated), reason="Test", by=None)
        if step in (4, 7):
            swap_places(*dice.sample(rated, 2), by=None)
        command("recalculate")
    before = list(HistoryRow.objects.values()), exported(pool)
    command("recalculate", "--full")
    assert (list(HistoryRow.objects.values()), exported(pool)) == before
    assert Run.objects.first().players_moved == 0


def test_exports_imported_into_an_empty_install_give_the_same_ratings(system, seed):
    dice = random.Random(seed)
    with another_install():
        pool = make_pool(system, **any_settings(system, seed))
        for event in invent(dice, system, shared_days=True):
            send(pool, event, header=HEADER)
        set_some_ratings(dice, pool)
        send_players(f"name,rating\n{NAMES[4]},1900", "--pool", system, "--as-of", "2006-01-31")
        players = command("export_players", "--pool", system).out
        results = command("export_results", "--pool", system).out
        expected = exported(pool), exported(pool, "--history")
        assert "Events: 0." in with_file("import_results", results, "--pool", system).out
    pool = make_pool(system, **any_settings(system, seed))
    with_file("import_players", players, "--pool", system)
    with_file("import_results", results, "--pool", system, "--approve")
    assert (exported(pool), exported(pool, "--history")) == expected


def test_preview_gives_the_ratings_that_approval_then_gives(system, seed):
    dice = random.Random(seed)
    pool = make_pool(system, **any_settings(system, seed))
    late, owed, *rest = invent(dice, system, shared_days=True)
    send(pool, "\n".join(rest), header=HEADER)
    set_some_ratings(dice, pool)
    command("recalculate")
    send(pool, owed, header=HEADER)
    send(pool, late, header=HEADER, approve=False)
    revision = Revision.objects.open().get()
    foretold = preview(pool, [Proposal(load_event(revision), revision.tournament)]).ratings
    with writing():
        make_current(revision.tournament.pool, [revision], by=None)
    assert foretold == {row["id"]: float(row["rating"]) for row in exported(pool)}


def test_live_ratings_equal_a_fresh_replay_and_lists_stand_whatever_the_office_does(
    system, seed, admin
):
    dice = random.Random(seed)
    pool = make_pool(system, order=any_order(dice, system), **any_settings(system, seed))
    waiting = invent(dice, system, shared_days=True)
    for _ in range(3):
        send(pool, waiting.pop(), header=HEADER)
    set_some_ratings(dice, pool)
    lists = {}

    def rated():
        return dice.choice([each.tournament for each in Revision.objects.rated()])

    def approve():
        event = waiting.pop() if waiting else ""
        # Under a second spelling, so that there are two records which have never met.
        send(
            pool,
            event.replace("Di Young", "Di Yuong") or "X,2006-01-01,,,,,1,Di Young,1,=Bo Ek,2",
            header=HEADER,
        )

    def correct():
        revision = start_correction(rated(), by=admin)
        section = revision.sections.first()
        [contents] = load_sections([section])
        contents.games = [game._replace(scores=game.scores[::-1]) for game in contents.games]
        replace_contents(section, contents)
        revision.reason = "Swapped"
        with writing():
            make_current(revision.tournament.pool, [revision], by=admin)

    def withdraw():
        if Revision.objects.rated().count() > 2:
            withdraw_tournament(rated(), reason="Void", by=None)

    def merge():
        pairs = permutations(Player.objects.current(), 2)
        if strangers := [pair for pair in pairs if not clash_of(*pair)]:
            merge_players(*dice.choice(strangers), by=None)

    def undo():
        if merge := Merge.objects.first():
            undo_merge(merge, by=None)
        else:
            undo_import(Batch.objects.filter(undone_at=None).first(), by=None)

    def change_rule():
        settings = {} if system == "fide" else {"start": dice.randint(900, 1900)}
        settings |= any_settings(system, dice.randrange(18))
        if "floor" in settings:
            settings["start"] = settings["floor"] + dice.randint(0, 50)
        change_rules(pool, START + dt.timedelta(days=dice.randint(-1, 7)), settings, by=admin)

    def publish():
        day = START + dt.timedelta(days=dice.randint(0, 7))
        command("publish_list", "--pool", system, "--date", day, "--reason", "Again")
        official = OfficialList.objects.latest("pk")
        lists[official] = list(official.rows.values())
        live = [(line.rank, line.public_id, line.rating) for line in lines_as_of(pool, day)]
        assert sorted(live) == sorted(
            official.rows.values_list("rank", "player__public_id", "rating")
        )

    actions = [approve, approve, correct, withdraw, merge, merge, undo, change_rule, publish]
    for action in [publish, *dice.sample(actions * 2, 14), publish]:
        with suppress(Refused, CommandError) if action in (approve, undo) else nullcontext():
            action()
        if dice.random() < 0.7:
            command("recalculate")
            fresh = {row.player: row.after for row in replay(load_history(pool))}
            live = dict(pool.live_ratings.values_list("player", "rating"))
            assert live == {player: rating for player, rating in fresh.items() if rating}
    assert not Run.objects.exclude(state="done").exists()
    assert {each: list(each.rows.values()) for each in lists} == lists
    assert command("verify_list", "--all").out.count("confirmed") == len(lists)

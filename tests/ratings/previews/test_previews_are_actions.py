"""Every preview, in every system, against what its action then does."""

import datetime as dt
import re
from collections import defaultdict

import pytest
from django.urls import reverse

from federation.models import Federation, Player, Pool, Token
from ratings.engine.systems import SYSTEMS, declared_settings
from ratings.models import OfficialList, Run, SetRating, traits_of
from ratings.queued_runs import do_queued
from tests.club_nights import Page, save_evening
from tests.office import (
    command,
    decide,
    draft,
    make_pool,
    send,
    send_players,
    sheet,
    text_of,
    upload,
    with_file,
)
from tests.previewing import (
    as_shown,
    cells_of,
    confirm_as_shown,
    foretelling,
    live_list,
    live_ratings,
    preview_then_act,
    table_rows,
)
from tests.ratings.api.sending.program import Program, game
from tournaments.models import Batch, Entry, Revision

PREVIEWS = defaultdict(list)
"""The tests of each address or command that previews. `test_every_preview.py` holds it complete."""

WITHOUT_SCORES = [name for name, system in SYSTEMS.items() if not system.traits.needs_scores]
TODAY = dt.date(2020, 8, 20)
HEADER = "tournament,start_date,date,round,player1,score1,player2,score2"
PLAYERS = """
    id,name,birth_year,rating,games
    A,Ann,2005,1890,45
    B,Bo,,1810,29
    C,Cyril,1970,1745,60
    D,Dagny,,1702,12
    E,Edvin,2004,1655,33
    F,Frida,,1598,80
    G,Gustav,,1930,5
"""
GAMES = """
    Long,2020-02-01,2020-04-20,1,Ann,300,Bo,420
    Long,2020-02-01,2020-04-20,1,Cyril,390,Dagny,310
    Long,2020-02-01,2020-04-20,2,Dagny,450,Ann,280
    March,,2020-03-10,1,Ann,400,Cyril,300
    March,,2020-03-10,1,Bo,350,Edvin,350
    March,,2020-03-10,2,Frida,500,Bo,320
    Morning,,2020-05-09,1,Edvin,480,Ann,300
    Morning,,2020-05-09,1,Frida,410,Cyril,330
    Evening,,2020-05-09,1,Ann,430,Frida,300
    Evening,,2020-05-09,1,Cyril,460,Edvin,290
    Evening,,2020-05-09,2,Gustav,290,Edvin,460
    Evening,,2020-05-09,2,Dagny,390,Frida,360
    July,,2020-07-04,1,Ann,440,Dagny,300
    July,,2020-07-04,1,Bo,300,Cyril,415
    July,,2020-07-04,1,Hedda,405,Frida,300
    August,,2020-08-08,1,Bo,470,Ann,300
    August,,2020-08-08,1,Cyril,300,Frida,425
"""
JUNE = """
    June,,2020-06-06,1,Ann,250,Frida,480
    June,,2020-06-06,1,Ivar,400,Bo,310
    June,,2020-06-06,2,Edvin,445,Bo,300
"""
TSH = """\
Ivar 1950 2 3; 400 310
Ann 1500 1 4; 300 420
Hedda 1777 4 1; 455 390
Jonna 1720 3 2; 300 380
"""
VISIT = {"name": "Visit", "date": "2020-03-20"}
PGN_GAME = (
    '[Event "{}"]\n[Date "{}"]\n[White "{}"]\n[WhiteElo "{}"]\n[Black "{}"]\n[BlackElo "{}"]\n'
)
VISITS = [
    ("Return", "2020.06.15", "Ivar", 1999, "Lena", 1960),
    ("Return", "2020.06.15", "Hedda", 1777, "Jonna", 1700),
    ("Visit", "2020.03.20", "Ivar", 2050, "Ann", 1500),
    ("Visit", "2020.03.20", "Jonna", 1720, "Bo", 1840),
    ("Again", "2020.03.20", "Jonna", 1600, "Karl", 1840),
]


def previews(*names):
    def register(test):
        for name in names:
            PREVIEWS[name].append(test)
        return test

    return register


@pytest.fixture(params=SYSTEMS)
def pool(request, db, monkeypatch):
    """A pool with juniors, a month in progress, a listing rule and a title every 20 points."""
    monkeypatch.setattr(Federation, "today", lambda: TODAY)
    titles = ";".join(f"Class{level}. {level}" for level in range(1400, 2100, 20))
    pool = make_pool(request.param, thresholds=titles, least_games=1)
    send_players(PLAYERS.replace("    ", ""), "--pool", pool.slug, "--as-of", "2019-12-31")
    send(pool, GAMES, header=HEADER)
    return pool


def rated(name):
    return Revision.objects.rated().get(name=name)


def is_monthly(pool):
    return traits_of(pool).period.value == "month"


def approve_as_shown(officer, pool, revision):
    def approve(page):
        decide(officer, revision, "submit-and-approve", reason="Mended")
        assert revision.state == Revision.State.APPROVED

    address = reverse("review", args=[revision.pk])
    page = preview_then_act(pool, lambda: officer.client.get(address), approve)
    stored = set()
    for row in revision.sections.get().history.select_related("player"):
        stored.add((row.player.name, as_shown(pool, row.before), as_shown(pool, row.after)))
    shown = {(row[0], row[-3], row[-1]) for row in table_rows(page, "data-preview")}
    assert shown
    return shown, stored


@previews("review")
def test_approval_of_a_late_tournament(officer, pool):
    shown, stored = approve_as_shown(officer, pool, draft(officer, pool, JUNE, HEADER))
    assert shown == stored


@previews("review")
def test_correction(officer, pool):
    mended = """
        July,,2020-07-04,1,Ann,300,Dagny,440
        July,,2020-07-04,1,Bo,300,Cyril,415
        July,,2020-07-04,1,Hedda,405,Frida,300
    """
    send(pool, mended, "--replace", header=HEADER, approve=False)
    shown, stored = approve_as_shown(officer, pool, Revision.objects.open().get())
    assert shown == {row for row in stored if row[0] in ("Ann", "Dagny")}


NIGHT = [("Ann", 250, "Frida", 480), ("Edvin", 100, "Bo", 0), ("Ivar", 400, "Ann", 310)]


def bundle_as_shown(officer, pool, address, ticked):
    """Returns the page's ratings after each player's last game."""
    page = Page.at(officer, address)
    ticks = page.ticks if ticked else []
    shown = preview_then_act(
        pool,
        lambda: page.send(tick=ticks).response,
        lambda response: Page(officer, response).press("approve", tick=ticks),
    )
    assert Revision.objects.open().count() == len(page.ticks) - len(ticks)
    return {row[0]: row[-1] for row in table_rows(shown, "data-preview")}


@previews("review_batch")
@pytest.mark.parametrize("ticked", [False, True])
def test_club_night_with_and_without_what_is_held_back(officer, pool, ticked):
    batch = save_evening(officer, pool, *NIGHT, day="2020-08-19")
    shown = bundle_as_shown(officer, pool, reverse("review_batch", args=[batch.pk]), ticked)
    assert ("Edvin" in shown) is ticked
    if not is_monthly(pool):  # The month is not over.
        assert shown["Ann"] == live_ratings(pool)["Ann"]


@previews("review_sent_games")
def test_late_games_of_a_token(officer, pool):
    games = [
        game(f"g{n}", own, other, names=(one, two), time=f"2020-06-06T1{9 - n}:00:00")
        for n, (one, own, two, other) in enumerate(NIGHT)
    ]
    Program(pool, trusted=False).send(*games)
    address = reverse("review_sent_games", args=[Token.objects.get().pk])
    bundle_as_shown(officer, pool, address, ticked=False)


UPLOADS = {
    "plain": (sheet(JUNE, HEADER), {}),
    "ratings left": (TSH.replace("Jonna", "Bo"), VISIT),
    "ratings accepted": (TSH, VISIT | {"accept_ratings": "on"}),
    "correction": (sheet("July,,2020-07-05,1,Ann,300,Dagny,440", HEADER), {"replace": "on"}),
    "name and date": (
        "player1,score1,player2,score2\nAnn,300,Gustav,400",
        {"name": "Spring", "date": "2020-04-04"},
    ),
    "order of dates": (sheet("Odd,,04/06/2020,1,Ann,300,Bo,400", HEADER), {"date_order": "mdy"}),
}


@previews("review_upload")
@pytest.mark.parametrize("case", UPLOADS)
def test_dry_run_of_an_upload(officer, pool, case):
    text, options = UPLOADS[case]
    dry_run_as_shown(officer, pool, text, options)


@previews("review_upload")
def test_dry_run_with_answers_and_chosen_columns(officer, pool):
    text = "tournament,date,player1,score1,player2,score2,x\nOdd,2020-06-01,Cyrill,1,Bo,300,400"
    address = upload(officer, pool, text)
    [doubt] = officer.client.get(address).context["doubts"]
    options = {f"who-{doubt.key}": "id/C", "column-3": "ignore", "column-6": "score1"}
    assert set(dry_run_as_shown(officer, pool, text, options)) == {"Cyril", "Bo"}


def dry_run_as_shown(officer, pool, text, options):
    address, foretold = upload(officer, pool, text), {}

    def approve(page):
        foretold.update(table_rows(page, "data-outcome"))
        with foretelling(pool, foretold):
            sent = {"do": "approve", "shown": page.context["shown"], **options}
            sent["previewed"] = page.context["stamp"]
            assert officer.client.post(address, sent).status_code == 302

    preview_then_act(
        pool, lambda: officer.client.post(address, {"do": "dry-run", **options}), approve
    )
    return foretold


@previews("import_results")
@pytest.mark.parametrize("case", UPLOADS)
def test_dry_run_by_command(pool, case):
    text, options = UPLOADS[case]
    flags = ["--pool", pool.slug]
    for name, value in options.items():
        flags += [f"--{name.replace('_', '-')}", *[value] * (value != "on")]
    said = with_file("import_results", text, *flags, "--dry-run").out
    listed = said.partition("Live ratings afterwards:")[2]
    with foretelling(pool, dict(re.findall(r"\n  (\w+): ([\d.]+)", listed))):
        done = with_file("import_results", text, *flags, "--approve").out
    for counts in (r"Set ratings: \d+", r"Events: .*"):
        assert re.findall(counts, said) == re.findall(counts, done)


@previews("review_upload")
@pytest.mark.parametrize(
    ("pool", "order"),
    [*((name, "last_day") for name in WITHOUT_SCORES), ("elo", "first_day")],
    indirect=["pool"],
)
def test_dry_run_accepts_the_ratings_of_several_events_by_date(admin, pool, order):
    """PGN has no scores."""
    if order != pool.order:
        confirm_as_shown(admin, pool, *settings_form(pool, order=order))
    text = "".join(PGN_GAME.format(*game) + '[Result "1-0"]\n\n1. e4 1-0\n\n' for game in VISITS)
    dry_run_as_shown(admin, pool, text, {"accept_ratings": "on"})
    accepted = SetRating.objects.filter(day__year=2020).values_list("player__name", "rating")
    assert sorted(accepted) == [
        ("Hedda", 1777),
        ("Ivar", 2050),
        ("Jonna", 1720),
        ("Karl", 1840),
        ("Lena", 1960),
    ]


@previews("withdraw")
def test_withdrawal(officer, pool):
    address = reverse("withdraw", args=[rated("July").tournament_id])
    confirm_as_shown(officer, pool, address, {"reason": "Void"})


@previews("same_day_order")
def test_same_day_order(officer, pool):
    pair = [rated(name).tournament_id for name in ("Morning", "Evening")]
    address, swap = reverse("same_day_order", args=pair[:1]), "{} {}".format(*pair)
    confirm_as_shown(officer, pool, address, {"swap": swap}, moves=not is_monthly(pool))


@previews("edit_pool")
@pytest.mark.parametrize(
    "pool", [name for name in SYSTEMS if declared_settings(name)], indirect=True
)
def test_rules_and_their_removal(admin, pool):
    address = reverse("edit_pool", args=[pool.slug])
    rules = {"do": "rules", "since": "2020-07-01"}
    moving = "beta" if pool.system == "norwegian" else "start"  # Its newcomers forget the start.
    confirm_as_shown(admin, pool, address, rules | {moving: 900})
    confirm_as_shown(admin, pool, address, rules | {moving: 300})
    confirm_as_shown(admin, pool, address, {"drop": pool.rules.last().pk})


def settings_form(pool, **changed):
    data = {"do": "details", "name": pool.name, "least_games": 1, "thresholds": "Master 1800"}
    return reverse("edit_pool", args=[pool.slug]), data | changed


@previews("edit_pool")
@pytest.mark.parametrize("pool", ["screlo", "elo", "betapet"], indirect=True)
@pytest.mark.parametrize("also", [{"least_games": 35}, {"idle_months": 1}])
def test_order_that_is_saved_with_other_settings(admin, pool, also):
    page = confirm_as_shown(admin, pool, *settings_form(pool, order="first_day", **also))
    assert "No longer on the list 0" not in text_of(page)


@previews("set_rating")
def test_set_ratings_and_their_removal(officer, pool):
    address = reverse("set_rating", args=["B"])
    form = {"pool": pool.pk, "reason": "Abroad"}
    for rating, day, games in [(2010, "2020-03-15", 3), (1500, "2020-07-20", "")]:
        given = {"rating": rating, "day": day, "games": games}
        confirm_as_shown(officer, pool, address, form | given)
    for each in list(SetRating.objects.filter(player__public_id="B"))[1:]:
        confirm_as_shown(officer, pool, address, {"remove": each.pk})


@previews("merge")
@pytest.mark.parametrize(("source", "target"), [("Gustav", "Ann"), ("Ann", "Gustav")])
def test_merge_and_its_undo(officer, pool, source, target):
    before = live_list(pool)
    confirm_as_shown(officer, pool, reverse("merge"), {"source": source, "target": target})
    officer.client.post(reverse("undo_merge", args=[Player.objects.get(name=source).merge.pk]))
    assert live_list(pool) == before


@previews("move_entry")
@pytest.mark.parametrize("target", ["Gustav", "Edvin", ""])
def test_moving_an_entry(officer, pool, target):
    entry = Entry.objects.get(section__revision=rated("Long"), player__name="Ann")
    address, data = reverse("move_entry", args=["A"]), {"entry": entry.pk, "target": target}
    confirm_as_shown(officer, pool, address, data, new_name="Ann")


@previews("undo_import")
@pytest.mark.parametrize("case", ["plain", "ratings accepted", "correction"])
def test_undo_of_an_import(officer, pool, case):
    dry_run_as_shown(officer, pool, *UPLOADS[case])
    confirm_as_shown(
        officer, pool, reverse("undo_import", args=[Batch.objects.latest("pk").pk]), {}
    )


NEW_LIST = "id,name,birth_year,rating,games,as_of\nA,Ann,1980,,,\nZ,Zara,,1900,40,2020-01-31"


@previews("undo_import", "review_upload")
def test_player_list_and_its_undo(officer, pool):
    address = upload(officer, pool, NEW_LIST, page="upload_players")
    page = text_of(officer.client.get(address))
    assert "Players: 2. Ratings to set: 1." in page
    assert re.search(r"Details that change Ann \(A\) .* → 1980", page)
    with foretelling(pool, {"Zara": as_shown(pool, 1900)}):
        officer.client.post(address, {"do": "import"})
    assert Player.objects.get(name="Ann").birth_year == 1980
    confirm_as_shown(
        officer, pool, reverse("undo_import", args=[Batch.objects.latest("pk").pk]), {}
    )


@previews("import_players", "import_list")
@pytest.mark.parametrize("flags", [["import_players"], ["import_list", "--date", "2019-06-30"]])
def test_dry_run_of_a_list_by_command(pool, flags):
    name, *flags = *flags, "--pool", pool.slug
    text = NEW_LIST.replace("1980,,,", "1980,1850,50,2020-01-31")
    before = live_ratings(pool), list(Player.objects.values())
    said = with_file(name, text, *flags, "--dry-run").out.splitlines()
    assert (live_ratings(pool), list(Player.objects.values())) == before
    assert said[said.index("New players:") + 1] == "  Zara"
    assert said[-2] == with_file(name, text, *flags).out.splitlines()[-1]
    assert Player.objects.count() == len(before[1]) + 1


def official_list(pool):
    rows = pool.lists.in_force().first().rows.values_list("player", "player__name", "rating")
    return {pk: (name, rating) for pk, name, rating in rows}


@previews("list_preview")
def test_official_list(admin, pool):
    command("publish_list", "--pool", pool.slug, "--date", "2020-03-31")
    asked = {"pool": pool.pk, "cut_off": "2020-07-31"}

    def preview():
        address = admin.client.post(reverse("new_list"), asked).url
        do_queued(Run.objects.first().pk)
        return admin.client.get(address)

    def publish(page):
        admin.client.post(page.request["PATH_INFO"], {"do": "publish"})

    preview_then_act(pool, preview, publish, lists=official_list)


@previews("publish_list")
def test_official_list_by_command(pool):
    flags = "publish_list", "--pool", pool.slug, "--date", "2020-07-31"
    entering = command(*flags, "--dry-run").out.partition("Crossing")[0]
    assert not OfficialList.objects.exists()
    command(*flags)
    published = {name: as_shown(pool, rating) for name, rating in official_list(pool).values()}
    assert dict(re.findall(r"  (\w+) \(\w+\): — → ([\d.]+)", entering)) == published


@previews("erase")
def test_erasure(officer, pool):
    send(pool, "Frida Cup,,2020-08-15,1,Frida,400,Bo,300", header=HEADER)
    address, before = reverse("erase", args=["F"]), live_list(pool)
    page = officer.client.post(address, {"words": "Frida"})
    foretold, _was = cells_of(re.search(r"<li><span>.*?Frida Cup</small>", page.text)[0])
    officer.client.post(address, {"words": "Frida", "shown": "Frida", "erase": ""})
    assert Revision.objects.latest("pk").name == foretold
    assert [rating for _name, rating in live_list(pool).values()] == [r for _, r in before.values()]


def play_today(pool, kind, *games):
    rows = [f"{kind},Today,{TODAY},{number},{game}" for number, game in enumerate(games, 1)]
    send(pool, "\n".join(rows), header="kind,tournament,date,round,player1,score1,player2,score2")


@previews("calculator")
@pytest.mark.parametrize(
    ("name", "ticked"),
    [
        ("Bo", {}),
        ("Ann", {}),
        ("Edvin", {"junior": "on"}),
        ("Hedda", {}),
        ("Dagny", {"match": "on"}),
    ],
)
def test_calculator(client, pool, name, ticked):
    send_players("id,name,rating\nF,Frida,1640", "--pool", pool.slug, "--as-of", "2020-08-10")
    before = live_ratings(pool).get(name, "—")
    opponents = ["Cyril", "Cyril"] if "match" in ticked else ["Cyril", "Frida"]
    asked = {"player": name, **ticked}
    for n, opponent in enumerate(opponents, 1):
        asked |= {f"opponent{n}": opponent, f"result{n}": "1-0", f"own{n}": 450, f"other{n}": 300}
    page = client.get(reverse("calculator", args=[pool.slug]), asked)
    figures = cells_of(re.search(r'<dl class="figures">.*?</dl>', page.text, re.S)[0])
    assert figures[:2] == ["Before", before]
    kind = "match" if "match" in ticked else "tournament"
    play_today(pool, kind, *(f"{name},450,{opponent},300" for opponent in opponents))
    assert live_ratings(pool).get(name, "—") == figures[-1]


@previews("head_to_head")
@pytest.mark.parametrize(("line", "scores"), [(0, (400, 300)), (1, (350, 350)), (2, (300, 400))])
def test_head_to_head(client, pool, line, scores):
    before = live_ratings(pool)
    page = client.get(reverse("head_to_head", args=["A", "F"]))
    _result, change, ann, _change, frida = table_rows(page, "data-outcomes")[line]
    assert float(before["Ann"]) + float(change.replace("−", "-")) == pytest.approx(float(ann))
    with foretelling(pool, {"Ann": ann, "Frida": frida}):
        play_today(pool, "match", "Ann,{},Frida,{}".format(*scores))


@previews("members", "undo_import")
def test_adding_members_and_taking_that_back(officer, pool):
    Pool.objects.update(members_only=True)
    send_players("id,name,member_from\nA,Ann,2020\nB,Bo,2020")
    send_players(
        "id,name,member_from,rating\nF,Frida,2020,1700",
        "--pool",
        pool.slug,
        "--as-of",
        "2020-06-30",
    )
    listed = Batch.objects.first()
    data = {"first_day": "2020-08-01", "names": "Bo\nCyril\nDagny"}
    confirm_as_shown(officer, pool, reverse("members"), data)
    added = Batch.objects.first()
    confirm_as_shown(
        officer,
        pool,
        reverse("members"),
        {"first_day": "2021-01-01", "names": "Edvin"},
        moves=False,
    )
    for batch in (listed, added):
        confirm_as_shown(officer, pool, reverse("undo_import", args=[batch.pk]), {})
    assert {name for name, _rating in live_list(pool).values()} == {"Ann", "Bo"}

"""Members only, recent games and the provisional mark, on every kind of list."""

import datetime as dt
import json
import random
from collections import Counter

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.models import Federation, Membership, Player, Pool
from ratings.engine.systems import SYSTEMS
from ratings.lists.errata import errata
from ratings.lists.listing import listed
from ratings.lists.overtaken import overtaken_lists
from ratings.lists.proofs import pack_proof, read_proof
from ratings.lists.replayed import lines_as_of
from ratings.models import OfficialList
from ratings.players.erase import erase_player
from ratings.pools.rules import change_pool
from tests.office import (
    HEADER,
    command,
    decide,
    draft,
    make_pool,
    rate,
    send_players,
    text_of,
)
from tests.previewing import confirm_as_shown, preview_then_act
from tests.ratings.lists.steps import preview, publish
from tests.starting_ratings import STARTS
from tournaments.approval.decisions import withdraw_tournament
from tournaments.models import Revision

pytestmark = pytest.mark.django_db

GAMES = "Open,2020-01-05,1,Ann,400,Bo,300\nOpen,2020-01-05,1,Cy,400,Di,300"
CUT_OFF = "2020-01-31"


@pytest.fixture
def today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr(Federation, "today", lambda: dt.date.fromisoformat(str(day)))

    return set_to


def join(name, first=None, last=None):
    return Player.objects.get(name=name).memberships.create(first_day=first, last_day=last)


def live(pool):
    return set(listed(Pool.objects.get(pk=pool.pk)).values_list("player__name", flat=True))


def as_of(pool, day):
    return {line.name for line in lines_as_of(pool, dt.date.fromisoformat(str(day)))}


def latest():
    return OfficialList.objects.latest("pk")


def names_on(official):
    return set(official.rows.values_list("name", flat=True))


def proof_of(official):
    return json.loads(b"".join(read_proof(official.proof)))


def save(admin, pool, **typed):
    data = {"do": "details", "name": pool.name, "order": "last_day", "least_games": 0, **typed}
    return admin.client.post(reverse("edit_pool", args=[pool.slug]), data, follow=True)


@pytest.fixture
def club():
    """Ann is a member, Bo was until the cut-off, Cy is from the day after, and Di never."""
    pool = make_pool("elo", members_only="yes")
    rate(pool, GAMES)
    join("Ann"), join("Bo", last=CUT_OFF), join("Cy", first="2020-02-01")
    return pool


def test_each_list_takes_the_members_of_its_day(club):
    publish(CUT_OFF)
    assert names_on(latest()) == as_of(club, CUT_OFF) == {"Ann", "Bo"}
    assert live(club) == as_of(club, "2020-02-01") == {"Ann", "Cy"}
    assert club.live_ratings.count() == 4


def test_backdated_payment_leaves_a_published_list_alone_until_it_is_revised(club):
    publish(CUT_OFF)
    first = latest()
    join("Di", "2020-01-01")
    assert first.checksum in command("verify_list", "--all").out
    assert not overtaken_lists()
    publish(CUT_OFF, "--reason", "Di had paid")
    assert names_on(first) == {"Ann", "Bo"}
    assert [(e.name, e.differences[0].title) for e in errata(latest())] == [
        ("Di", "Enters the list")
    ]
    assert command("verify_list", "--all").out.count("confirmed") == 2


def test_revising_a_list_from_before_all_periods_takes_nobody_off(pool, admin):
    rate(pool, GAMES)
    publish(CUT_OFF)
    join("Ann", "2021-01-01")
    save(admin, pool, members_only="yes")
    rate(pool, "Cup,2020-01-10,1,Di,400,Ann,300")
    publish(CUT_OFF, "--reason", "A late result")
    assert names_on(latest()) == {"Ann", "Bo", "Cy", "Di"}
    assert live(pool) == {"Ann"}
    join("Bo", "2020-01-01")
    publish(CUT_OFF, "--reason", "Members only")
    assert names_on(latest()) == {"Bo"}
    assert command("verify_list", "--all").out.count("confirmed") == 3


def test_erased_member_keeps_their_place_in_a_revision(club, admin):
    publish(CUT_OFF)
    erase_player(Player.objects.get(name="Ann"), [], {}, by=admin)
    publish(CUT_OFF, "--reason", "Again")
    assert list(latest().rows.order_by("rank").values_list("player__erased", "rank")) == [
        (True, 1),
        (False, 2),
    ]


def test_list_forgets_that_an_erased_person_was_no_member_and_stays_as_published(club, admin):
    publish(CUT_OFF)
    cy, di = (Player.objects.get(name=name) for name in ("Cy", "Di"))
    published = list(latest().rows.values()), b"".join(read_proof(latest().proof))
    erase_player(cy, [], {}, by=admin)
    assert latest().non_members == [di.pk, None]
    assert (list(latest().rows.values()), b"".join(read_proof(latest().proof))) == published


def test_preview_forgets_someone_who_is_erased_while_it_is_made(club, admin, monkeypatch):
    cy, di = (Player.objects.get(name=name) for name in ("Cy", "Di"))

    def erase_and_pack(proof):
        erase_player(cy, [], {}, by=admin)
        return pack_proof(proof)

    monkeypatch.setattr("ratings.lists.recalculation.pack_proof", erase_and_pack)
    publish(CUT_OFF)
    assert latest().non_members == [di.pk, None]


def test_erasing_all_who_were_left_off_puts_none_of_them_on_a_revision(club, admin):
    publish(CUT_OFF)
    for name in ("Cy", "Di"):
        erase_player(Player.objects.get(name=name), [], {}, by=admin)
    Membership.objects.all().delete()
    join("Ann", "2021-01-01")
    publish(CUT_OFF, "--reason", "Again")
    assert not latest().rows.filter(player__erased=True)


def test_revision_says_that_it_goes_by_other_settings(club, admin):
    def printed():
        options = "--pool", club.slug, "--date", CUT_OFF, "--dry-run"
        return command("publish_list", *options).out

    publish(CUT_OFF)
    assert "not members on that day: 2." in printed()
    assert "a revision goes by today's" not in printed()
    save(admin, club, recent_games=5, recent_months=12)
    assert "a revision goes by today's" in printed()
    assert "a revision goes by today" in text_of(admin.client.get(preview(admin, club, CUT_OFF)))


def test_pool_without_these_rules_has_no_note_on_a_players_page(client):
    rate(make_pool("elo", least_games=5), GAMES)
    assert 'id="absence"' not in client.get("/players/P1/").text


def test_payment_does_not_keep_a_list_overtaken_that_the_results_still_give(club, admin):
    publish(CUT_OFF)
    join("Cy", "2020-01-01")
    rate(club, "Cup,2020-01-10,1,Di,400,Ed,300")
    assert overtaken_lists()
    preview(admin, club, CUT_OFF)
    assert not overtaken_lists()


@pytest.mark.parametrize(
    ("change", "is_stale"),
    [
        (lambda: join("Di", CUT_OFF), True),
        (lambda: Membership.objects.filter(player__name="Bo").delete(), True),
        (lambda: join("Di", "2020-02-01"), False),
        (lambda: join("Ann", "2019-01-01"), False),
    ],
)
def test_preview_is_stale_once_memberships_would_alter_it(club, admin, change, is_stale):
    address = preview(admin, club, CUT_OFF)
    assert "not members on that day: 2." in text_of(admin.client.get(address))
    change()
    page = admin.client.post(address, {"do": "publish"}, follow=True)
    assert ("Preview it again" in text_of(page)) == is_stale
    assert OfficialList.objects.published().exists() != is_stale


@pytest.mark.parametrize("has_played", [False, True])
def test_preview_of_a_merge_gives_the_survivor_the_membership(club, officer, has_played):
    send_players("name\nZed")
    join("Zed")
    if has_played:
        rate(club, "Cup,2020-03-05,1,Zed,400,Bo,300")
    confirm_as_shown(officer, club, reverse("merge"), {"source": "Zed", "target": "Di"})
    assert live(club) == {"Ann", "Cy", "Di"}


def test_proof_names_only_those_whose_absence_shows_and_not_why():
    pool = make_pool("elo", members_only="yes", least_games=2)
    rate(pool, f"{GAMES}\nOpen,2020-01-05,2,Ann,400,Cy,300\nOpen,2020-01-05,2,Bo,400,Ed,300")
    join("Ann"), join("Bo")
    Player.objects.filter(name__in=["Bo", "Ed"]).update(unlisted=True)
    publish(CUT_OFF)
    proof = proof_of(latest())
    ids = sorted(Player.objects.get(name=name).public_id for name in ("Bo", "Cy"))
    assert proof["content"]["listing"] == {"least_games": 2, "idle_months": None, "unlisted": ids}
    assert proof["version"] == 1


def test_only_staff_are_told_that_someone_is_no_member(club, client, officer):
    address = Player.objects.get(name="Di").get_absolute_url()
    assert "not listed" in text_of(client.get(address))
    assert "member" not in text_of(client.get(address))
    assert "not a member today" in text_of(officer.client.get(address))
    assert "Only members are listed." in text_of(client.get("/ratings/elo/rules/"))


def test_form_offers_members_only_once_memberships_are_used(pool, admin):
    address = reverse("edit_pool", args=[pool.slug])
    assert "members_only" not in admin.client.get(address).text
    rate(pool, GAMES)
    join("Ann")
    assert '<option value="no" selected>' in admin.client.get(address).text
    assert '<option value="yes" selected>' in save(admin, pool, members_only="yes").text
    save(admin, pool)  # From a page that was opened before it had the field.
    assert live(pool) == {"Ann"}
    save(admin, pool, members_only="no")
    assert len(live(pool)) == 4


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"members_only": "perhaps"}, "members_only: Write yes or no"),
        ({"recent_games": 5}, "recent_months: Give both"),
        ({"recent_months": 5}, "recent_games: Give both"),
        ({"recent_games": 5, "recent_months": 0}, "recent_months: .* greater than or equal to 1"),
    ],
)
def test_settings_that_say_nothing_clear_are_refused(settings, error):
    with pytest.raises(CommandError, match=error):
        make_pool("elo", **settings)


def test_recent_games_run_out_without_a_run(today, client):
    today("2020-03-31")
    pool = make_pool("elo", recent_games=2, recent_months=1)
    rate(pool, "A,2020-02-28,1,Ann,400,Cy,300\nB,2020-02-29,1,Ann,400,Bo,300")
    rate(pool, "C,2020-03-20,1,Bo,400,Cy,300")
    assert live(pool) == {"Bo"}
    page = text_of(client.get(Player.objects.get(name="Ann").get_absolute_url()))
    assert "Rated games needed in the last 1 month: 2. This player has 1." in page
    today("2020-04-01")
    assert live(pool) == set()


def test_live_list_follows_a_new_rule(pool, admin, today):
    today("2020-06-01")
    rate(pool, f"{GAMES}\nOld,2019-01-05,1,Cy,400,Di,300\nOpen,2020-01-05,2,Ann,400,Bo,300")
    for games, months, count in [(2, 12, 2), (2, 24, 4), (3, 24, 0), ("", "", 4)]:
        save(admin, pool, recent_games=games, recent_months=months)
        command("recalculate")
        assert len(live(pool)) == count


def test_preview_shows_who_enters_by_a_game_that_moves_no_rating(officer, today):
    today("2020-01-31")
    pool = make_pool("fide", recent_games=2, recent_months=6)
    send_players(
        "name,rating,games\nAnn,2000,40\nBo,2000,40", "--pool", "fide", "--as-of", "2019-12-31"
    )
    rate(pool, "Late,2020-01-20,1,Ann,400,Bo,300")
    revision = draft(officer, pool, "Early,2020-01-05,1,Ann,400,Cy,300")
    address = reverse("review", args=[revision.pk])
    preview_then_act(
        pool,
        lambda: officer.client.get(address),
        lambda _page: decide(officer, revision, "submit-and-approve"),
    )
    assert live(pool) == {"Ann"}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_kind_of_list_counts_the_games_that_were_played(
    system, seed, today, admin, monkeypatch
):
    """Against a count of the sheet's own rows, with byes, set ratings and late results."""
    dice, names = random.Random(f"{system}{seed}"), ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
    by_first_day = seed and SYSTEMS[system].traits.period.value == "section"
    order = "first_day" if by_first_day else "last_day"
    if (seed + list(SYSTEMS).index(system)) % 2:  # As in a large pool.
        monkeypatch.setattr("ratings.runs.recent_games._FEW_PLAYERS", 0)
    today("2020-07-15")
    pool = make_pool(system, recent_games=4, recent_months=3, order=order)
    given = "".join(f"\n{name},1900,40" for name in [*names[:5], "Idle"])
    send_players(f"name,rating,games{given}", "--pool", system, "--as-of", "2019-12-31")
    days = ["02-14", "02-15", "03-02", "04-14", "04-15", "04-30", "05-15", "05-16", "07-01"]
    played = []
    for day in dice.sample(days, len(days)):
        last = dt.date.fromisoformat(f"2020-{day}")
        event, rows = f"Event {day},{last}", []
        first = last - dt.timedelta(days=dice.choice([0, 20]))
        for round in range(1, dice.choice([2, 3])):
            a, b, c, d, e = dice.sample(names, 5)
            rows += [f"{event},{round},{x},400,{y},390,{first}" for x, y in ((a, b), (c, d))]
            rows.append(f"{event},{round},{e},,BYE,,{first}")
            played += [(last, name) for name in (a, b, c, d)]
        rate(pool, "\n".join(rows), header=f"{HEADER},start_date")
    send_players("name,rating,games\nAnn,2000,90", "--pool", system, "--as-of", "2020-05-10")
    command("recalculate")
    open_to_all = Pool.objects.get()
    open_to_all.recent_games = None

    def expected(since, day, least=4):
        counts = Counter(name for last, name in played if since <= str(last) <= day)
        return {name for name in as_of(open_to_all, day) if counts[name] >= least}

    assert live(pool) == as_of(pool, "2020-07-15") == expected("2020-04-15", "2020-07-15")
    publish("2020-05-15", slug=system)
    assert names_on(latest()) == as_of(pool, "2020-05-15") == expected("2020-02-15", "2020-05-15")
    assert names_on(latest())
    assert "Idle" not in names_on(latest())
    assert "confirmed" in command("verify_list", "--all").out
    assert proof_of(latest())["version"] == 2
    assert live(pool) == expected("2020-04-15", "2020-07-15")
    for pool.recent_games in (1, 3, 5):
        change_pool(pool, ["recent_games"], by=admin)
        command("recalculate")
        assert live(pool) == expected("2020-04-15", "2020-07-15", pool.recent_games)


def test_withdrawn_games_are_not_recent(today, officer):
    today("2020-02-01")
    pool = make_pool("elo", recent_games=2, recent_months=6)
    rate(pool, f"{GAMES}\nCup,2020-01-20,1,Ann,400,Cy,300")
    assert live(pool) == {"Ann", "Cy"}
    withdraw_tournament(Revision.objects.get(name="Open").tournament, reason="Void", by=officer)
    command("recalculate")
    assert live(pool) == set()


def test_provisional_mark_is_everywhere_and_an_official_list_keeps_it(client, admin):
    pool = make_pool("elo", provisional_games=2)
    rate(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nOpen,2020-01-05,2,Ann,400,Cy,300")
    publish(CUT_OFF)

    def marks(address):
        items = client.get(f"/api/v1/pools/elo/{address}").json()["items"]
        return {each["player"]["name"]: each["provisional"] for each in items}

    expected = {"Ann": False, "Bo": True, "Cy": True}
    assert marks("ratings") == marks(f"ratings?as_of={CUT_OFF}") == expected
    for address in ("/", "/ratings/elo/", f"/ratings/elo/lists/{CUT_OFF}/"):
        assert client.get(address).text.count('title="Provisional"') == 2
    sheet = client.get("/ratings/elo/?download=csv").text
    assert "Provisional" in sheet
    assert sheet.count("Yes") == 2
    assert text_of(client.get("/players/P2/")).count("provisional") == 2
    assert "provisional" not in text_of(client.get("/players/P1/"))
    [ratings] = client.get("/api/v1/players/P2").json()["ratings"]
    assert ratings["live"]["provisional"] is ratings["official"]["provisional"] is True

    save(admin, pool)
    assert set(marks("ratings").values()) == {None}
    assert "Provisional" not in client.get("/ratings/elo/?download=csv").text
    assert marks(f"lists/{CUT_OFF}/1/rows") == expected
    publish(CUT_OFF, "--reason", "No marks")
    gone = [("Provisional", "Yes", "—")]
    assert {e.name: e.differences for e in errata(latest())} == {"Bo": gone, "Cy": gone}


def test_games_of_a_starting_rating_end_the_mark_but_are_not_recent(today):
    today(CUT_OFF)
    pool = make_pool("elo", recent_games=2, recent_months=6, provisional_games=10)
    rate(pool, "Open,2020-01-05,1,Ann,400,Bo,300,1900,50,Abroad", header=STARTS)
    assert live(pool) == as_of(pool, CUT_OFF) == set()
    rate(pool, "Cup,2020-01-20,1,Ann,400,Bo,300")
    publish(CUT_OFF)
    assert dict(latest().rows.values_list("name", "provisional")) == {"Ann": False, "Bo": True}
    assert "confirmed" in command("verify_list", "--all").out

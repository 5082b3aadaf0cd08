"""Every kind of page of the demo: accessible, within a phone's width, and asking no other host."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.faults import faults_of
from tests.browser.steps import press
from tests.installation import MIGRATE, Installation, holding
from tests.servers import MailServer, free_port

pytestmark = pytest.mark.browser

PREPARE = """
import datetime, json, uuid
from federation.database import writing
from ratings.lists.publishing import ask_for_preview
from ratings.pools.comparison import ask_for_comparison
from ratings.queued_runs import do_queued
from tournaments.entry.drafts import start_correction
from tournaments.entry.evenings import Edits, Evening, TypedGame, save_evening
from tournaments.formats.records import GameRecord
admin, pool = User.objects.get(username="admin"), Pool.objects.get(slug="classic")
upload = admin.uploads.create(content="results", pool=pool)
name = Player.objects.first().name
sheet = f"tournament,date,player1,score1,player2,score2\\nX,2020-01-05,{name}x,50,New,0"
upload.files.create(name="results.csv", content=sheet.encode())
upload.files.create(name="seeds.csv", content=b"Name,Rating\\nNew,1500")
preview = ask_for_preview(pool, pool.lists.published().first().cut_off, by=admin)
do_queued(preview.run.pk)
do_queued(ask_for_comparison(pool, [("glicko2", {}), ("fide", {})], by=admin).pk)
rows = {row.pool.slug: row for row in HistoryRow.objects.exclude(section=None).exclude(before=None)}
row = rows["classic"]
club = Pool.objects.get(slug="club")
evening = Evening(str(uuid.uuid4()), admin)
pair = list(Player.objects.all()[:2])
games = [GameRecord("1", (1, 2), scores) for scores in [(400, 300), (100, 0)]]
with writing():
    typed = Edits([TypedGame(0, 0, "", game, pair) for game in games])
    night = save_evening(evening, club, datetime.date(2020, 1, 5), typed)
now = datetime.datetime.now(datetime.UTC)
follow = pair[0].follows.create(address="a@example.invalid", asked_at=now)
from ratings.seeding.entry_lists import start_entry_list
from ratings.seeding.pasting import read_pasted
seeded = EntryList(director=admin, pool=pool, name="Open", day=preview.cut_off, sizes=[2])
start_entry_list(seeded, read_pasted(f"1001\\n1002\\n{name}x\\nJan Newby", pool))
print(json.dumps({
    "follow": follow.token,
    "seeded": seeded.pk,
    "entered": seeded.names.first().pk,
    "workings": [
        f"/tournaments/{r.section.revision.tournament_id}/{r.section.position}/{r.player.public_id}/"
        for r in rows.values()
    ],
    "tournament": row.section.revision.tournament_id,
    "league": Revision.objects.get(name="Federation League").tournament_id,
    "player": Restatement.objects.exclude(through=[]).first().player.public_id,
    "draft": start_correction(row.section.revision.tournament, by=admin).pk,
    "submitted": Revision.objects.get(state="submitted", kind="tournament").pk,
    "visitor": Player.objects.get(name="Wanda Farthingale").public_id,
    "game": Revision.objects.rated().single_games().last().tournament_id,
    "report": row.section.revision.tournament.reports.create(text="Wrong").token,
    "evening": night.key,
    "night": night.pk,
    "imported": Revision.objects.rated().exclude(batch=None).first().batch_id,
    "preview": preview.pk,
    "announced": Announcement.objects.empty().first().pk,
    "day": str(preview.cut_off),
}))
"""
JOB = "/desk/uploads/2/"
KEEP_A_JOB_OPEN = f"""
import sys
from federation.database import lock
with lock("jobs"):
    admin = User.objects.get(username="admin")
    admin.jobs.create(title="Review", path="{JOB}", role=admin.role, tries=2, progress="reading 12")
    print("held", flush=True)
    sys.stdin.read()
"""
PUBLIC = """
    / /about/ /clubs/ /clubs/1/ /search/?q=a /tournaments/ /nowhere/ /sign-in/ /api/v1/docs
    /ratings/classic/?country=SWE /ratings/online/ /ratings/classic/lists/
    /ratings/classic/lists/{day}/
    /ratings/classic/statistics/most-improved/?least_games=1
    /ratings/classic/statistics/ /ratings/classic/recalculations/ /ratings/classic/rules/
    /ratings/standard/rules/ /ratings/club/calculator/?player=900&opponent1=800&own1=4&other1=3
    /players/{player}/?pool=classic /players/{player}/games/ /players/{player}/versus/
    /players/1001/versus/1002/ /tournaments/{tournament}/ /tournaments/{league}/
    /tournaments/{tournament}/report/ /ratings/club/games/ /players/1001/?pool=club
    /players/1001/follow/ /following/{follow}/ /following/{follow}/stop/
    /series/ /series/1/ /players/1001/games/?pool=club /tournaments/{game}/
    /calendar/ /tournaments/{announced}/
"""
STAFF = """
    /desk/announce/ /tournaments/{announced}/ /desk/announcements/{announced}/
    /desk/announcements/{announced}/join/ /desk/announcements/{announced}/remove/
    /desk/ /desk/new-tournament/ /desk/new-match/club/ /desk/upload/ /desk/uploads/1/ /desk/runs/
    /desk/runs/1/ /desk/drafts/{draft}/ /desk/drafts/{draft}/1/round/ /desk/drafts/{draft}/review/
    /desk/drafts/{submitted}/review/ /reports/{report}/ /password/ /office/players/
    /office/players/{player}/ /office/players/{player}/set-rating/ /office/players/{player}/erase/
    /office/players/{player}/move-entry/ /office/duplicates/ /office/merge/ /office/clubs/
    /office/titles/ /office/titles/1/ /office/titles/2/reached/ /office/awards/1/
    /office/players/{player}/titles/ /office/categories/ /office/categories/1/
    /office/categories/1/edit/
    /office/members/ /office/non-members/ /office/players/{player}/membership/
    /office/imports/ /office/imports/1/undo/ /office/log/ /office/lists/ /office/lists/{preview}/
    /office/tournaments/{tournament}/order/ /office/pools/ /office/new-pool/ /office/pools/classic/
    /office/pools/classic/compare/ /office/accounts/ /office/accounts/1/ /office/federation/
    /two-factor/ /office/backups/ /desk/club-nights/{evening}/ /desk/batches/{night}/
    /desk/new-entry-list/ /desk/entry-lists/{seeded}/ /desk/entry-lists/{seeded}/details/
    /desk/entry-lists/{seeded}/{entered}/
    /desk/batches/{imported}/ /office/tokens/ /office/sent-games/1/
    /office/new-series/ /office/series/1/ /office/series/1/classes/1/ /office/series/1/freeze/
    /office/series/1/add-tournaments/?first=2000-01-01 /office/series/1/events/1/
    /office/series/1/new-placings/
    /desk/drafts/{submitted}/1/ranks/ /desk/drafts/{submitted}/tie-breaks/
    /desk/drafts/{submitted}/ /desk/drafts/{submitted}/1/starting-rating/{visitor}/
"""


@pytest.fixture(scope="module")
def demo(browser, tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("demo")).prepare(MIGRATE)
    site.password = re.search(r"admin +(\w+)", site.run("demo").stdout)[1]
    site.things = json.loads(site.run("shell", "--verbosity", 0, "--command", PREPARE).stdout)
    with MailServer() as mail:
        port = free_port()
        site.environment |= {"EMAIL_URL": mail.url, "RATINGDESK_URL": f"http://127.0.0.1:{port}"}
        with holding(site, KEEP_A_JOB_OPEN), site.serving(port=port):
            yield site


def without_refresh(route):
    response = route.fetch()
    route.fulfill(response=response, headers=response.headers | {"refresh": "3600"})


@pytest.mark.parametrize(
    ("addresses", "theme", "language"),
    [
        (PUBLIC, "light", "en"),
        (PUBLIC, "dark", "ru"),
        (STAFF, "light", "sk"),
        (STAFF, "dark", "sv"),
    ],
    ids=["public-light-en", "public-dark-ru", "staff-light-sk", "staff-dark-sv"],
)
def test_pages(browser, demo, addresses, theme, language):
    phone = {"width": 360, "height": 740}
    with browser.new_context(base_url=demo.address, viewport=phone, color_scheme=theme) as context:
        page, asked, faults = context.new_page(), set(), {}
        page.on("request", lambda request: asked.add(request.url))
        page.goto("/sign-in/")
        more = demo.things["workings"]
        if addresses is STAFF:
            page.get_by_label("Username").fill("admin")
            page.get_by_label("Password").fill(demo.password)
            press(page, "Sign in")
            expect(page.get_by_role("heading", name="Desk")).to_be_visible()
            assert page.locator(".staff-bar").bounding_box()["height"] < 48
            page.goto(f"/office/tournaments/{demo.things['tournament']}/withdraw/")
            page.get_by_label("Reason").fill("To see its preview")
            press(page, "Show a preview")
            expect(page.get_by_role("button", name="Withdraw")).to_be_visible()
            faults["confirming"], more = faults_of(page), []
            page.route(f"**{JOB}", without_refresh)
            page.goto(JOB)
            expect(page.get_by_role("progressbar")).to_be_visible()
            faults[JOB] = faults_of(page)
        page.goto(f"/preferences/?language={language}")
        for address in [*addresses.format(**demo.things).split(), *more]:
            assert page.goto(address).status == (404 if "nowhere" in address else 200), address
            page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
            faults[address] = faults_of(page)
    assert {address: found for address, found in faults.items() if found} == {}
    assert [url for url in asked if not url.startswith((demo.address, "data:"))] == []


def test_navigation_leaves_a_phone_to_the_list(browser, demo):
    phone = {"width": 360, "height": 740}
    with browser.new_context(
        base_url=demo.address, viewport=phone, locale="ru", java_script_enabled=False
    ) as context:
        page = context.new_page()
        page.goto("/ratings/classic/")
        assert page.locator("tbody tr").first.bounding_box()["y"] < 320
        page.get_by_role("searchbox").click()
        assert page.get_by_role("searchbox").bounding_box()["width"] > 300
        page.keyboard.type("greta\n")
        expect(page.locator("main .found")).to_contain_text("Greta")

"""The secretary's year: one tournament from its announcement to the season table and the mail."""

import datetime as dt
import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ADD_POOL, await_list, follow, press
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation, eventually
from tests.servers import free_port

pytestmark = pytest.mark.browser

DAY = dt.date.today() - dt.timedelta(days=2)
FAN = "fan@example.invalid"

# SCRELO's worked example, with Di as its newcomer. They end at 1883.20, 1835.60, 1973.84, 1595.18.
PLAYERS = "name,rating,games\nAnn Lee,1780,21\nBo Ek,1850,121\nCy Falk,1990,60"
ROUNDS = [
    [("Ann Lee", 400, "Bo Ek", 300), ("Cy Falk", 400, "Di Nord", 300)],
    [("Ann Lee", 410, "Cy Falk", 300), ("Bo Ek", 350, "Di Nord", 350)],
    [("Ann Lee", 420, "Di Nord", 300), ("Cy Falk", 400, "Bo Ek", 300)],
    [("Ann Lee", 430, "Cy Falk", 300), ("Bo Ek", 400, "Di Nord", 300)],
]


@pytest.fixture
def site(browser, tmp_path, mail):
    port = free_port()
    site = Installation(tmp_path, EMAIL_URL=mail.url, RATINGDESK_URL=f"http://127.0.0.1:{port}")
    site.prepare(MIGRATE, ADD_ACCOUNTS, ADD_POOL)
    players = site.write("players.csv", PLAYERS)
    site.run("import_players", players, "--pool", "classic", "--as-of", "2019-12-31")
    site.run("recalculate")
    with site.serving(port=port):
        yield site


def download(page, name, folder):
    with page.expect_download() as started:
        press(page, name)
    started.value.save_as(folder / name)
    return folder / name


def play(division):
    """Add the rounds to a `.t` file as tsh does: the opponents by line number, then the scores."""
    ratings = dict(re.findall(r"^(\D+?) +(\d+) ;", division.read_text(), re.MULTILINE))
    opponents, scores = dict.fromkeys(ratings, ""), dict.fromkeys(ratings, "")
    for games in ROUNDS:
        for game in games:
            for name, score, other, _score in (game, game[2:] + game[:2]):
                opponents[name] += f" {list(ratings).index(other) + 1}"
                scores[name] += f" {score}"
    lines = [f"{name} {ratings[name]}{opponents[name]};{scores[name]}\n" for name in ratings]
    division.write_text("".join(lines))


def links_in(letter):
    return re.findall(r"http\S+", letter.get_content())


def test_from_announcement_to_season_table_and_mail(site, visit, mail):
    director = visit("director")
    follow(director, "Announce a tournament")
    director.get_by_label("Name").fill("Spring Open")
    director.get_by_label("First day").fill(str(DAY))
    director.get_by_label("Venue").fill("Eastmere")
    press(director, "Announce")
    expect(director.get_by_role("heading", name="Spring Open")).to_be_visible()
    announced = director.url

    officer = visit("officer")
    follow(officer, "Season tables")
    follow(officer, "New series")
    officer.get_by_label(re.compile("^\\s*Name")).fill("Tour")
    officer.get_by_label("First day").fill(str(DAY - dt.timedelta(days=100)))
    officer.get_by_label("Last day").fill(str(DAY + dt.timedelta(days=100)))
    officer.get_by_label("How many qualify").fill("2")
    press(officer, "Save")
    officer.get_by_label("Name").fill("Qualifiers")
    officer.get_by_role("textbox", name="Points by place").fill("10, 6, 3")
    officer.get_by_label("Points for each place after those").fill("1")
    press(officer, "Save")
    follow(officer, "Add tournaments")
    officer.get_by_label("Spring Open").check()
    press(officer, "Add")
    expect(officer.get_by_text("No results yet")).to_be_visible()

    fan = visit()
    fan.goto("/players/P1/")
    follow(fan, "Tell me by mail")
    fan.get_by_label("Your e-mail address").fill(FAN)
    press(fan, "Send")
    [letter] = eventually(lambda: mail.to(FAN))
    fan.goto(links_in(letter)[0])
    press(fan, "Yes, tell me")
    expect(fan.get_by_text("You now follow Ann Lee")).to_be_visible()

    follow(director, "Seed")
    director.get_by_label("Names").fill("1. Lee, Ann\n2. Di Nord\n3. bo ek\n4. Cy Falk")
    director.get_by_label("Number of rounds").fill("4")
    press(director, "Seed")
    expect(director.locator(".seeds tbody tr")).to_contain_text(
        [re.compile(each, re.DOTALL) for each in ("Cy.*1990", "Bo.*1850", "Ann.*1780", "newcomer")]
    )
    files = [download(director, name, site.folder) for name in ("a.t", "config.tsh")]
    play(files[0])

    follow(director, "← Spring Open")
    follow(director, "Upload results")
    director.get_by_label("Files").set_input_files(files)
    press(director, "Read and review")
    expect(director.get_by_text("matched as it says")).to_be_visible()
    expect(director.get_by_role("radio", name="Spring Open")).to_be_checked()
    press(director, "Make a draft")
    press(director, "Submit for approval")
    expect(director.get_by_text("An officer will look at it")).to_be_visible()
    follow(fan, "Calendar")
    fan.get_by_label("When").select_option(str(DAY.year))
    press(fan, "Show")
    follow(fan, "Spring Open")
    expect(fan.locator(".subtitle")).to_contain_text("Received")
    assert (fan.url, len(mail.to(FAN))) == (announced, 1)

    follow(officer, "Desk")
    follow(officer, "Spring Open")
    press(officer, "Approve and rate")
    await_list(fan, ["Cy Falk 1974", "Ann Lee 1883", "Bo Ek 1836", "Di Nord 1595"])
    fan.goto(announced)
    expect(fan.locator("main")).to_contain_text("+103.20")

    # They have 4, 2, 1½ and ½ game points.
    follow(fan, "Season tables")
    follow(fan, "Tour")
    table = fan.locator("table.season tbody")
    expect(table.locator("th a")).to_have_text(["Ann Lee", "Cy Falk", "Bo Ek", "Di Nord"])
    expect(table.locator("th + td")).to_have_text(["10", "6", "3", "1"])
    expect(table.locator(".qualifies-yes th a")).to_have_text(["Ann Lee", "Cy Falk"])

    [letter] = eventually(lambda: mail.to(FAN)[1:])
    assert "Spring Open" in letter.get_content()
    assert "1780.00 → 1883.20 (+103.20)" in letter.get_content()
    working, stop = links_in(letter)
    fan.goto(working)
    expect(fan.locator(".sum")).to_contain_text("as far as 1800")
    fan.goto(stop)
    press(fan, "Unsubscribe")
    expect(fan.get_by_text("its address is deleted")).to_be_visible()
    assert len(mail.letters) == 2

import pytest
from playwright.sync_api import expect

from tests.browser.steps import await_list, follow, press, round_is_open, rows_of, type_in
from tests.installation import MIGRATE, Installation
from tests.office import sheet

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("site", ["alone", "redis"], indirect=True)
def test_results_entered_by_a_director_and_approved_by_an_officer_become_public_ratings(
    site, visit
):
    listed = site.write("list.csv", "name,rating,games\nAnn,1780,21\nBo,1850,121\nCy,1990,60")
    site.run("import_players", listed, "--pool", "classic", "--as-of", "2019-12-31")

    director = visit("director")
    follow(director, "New tournament")
    director.get_by_label("Name").fill("Winter Open")
    director.get_by_label("Last day").fill("2020-01-05")
    press(director, "Continue to the entrants")
    for name in ("Ann", "Bo", "Cy"):
        director.get_by_label("Add a player").press_sequentially(name[:2].lower())
        director.locator("#found").get_by_role("button", name=name).click()
        expect(director.locator(".rows li").last).to_contain_text(name)
    director.get_by_label("Add a player").press_sequentially("Di")
    follow(director, "+ New player “Di”")
    press(director, "Add and enter")
    follow(director, "Enter round 1")
    rounds = [
        "ann 400 bo 300 cy 400 di 300",
        "ann 410 cy 300 bo 350 di 350",
        "ann 420 di 300 cy 400 bo 300",
        "ann 430 cy 300 bo 400 di 300",
    ]
    for number, entries in enumerate(rounds, 1):
        round_is_open(director, number)
        type_in(director, *entries.split(), "")
    round_is_open(director, 5)
    follow(director, "← Winter Open")
    follow(director, "Check and submit")
    press(director, "Submit for approval")
    expect(director.get_by_text("An officer will look at it")).to_be_visible()

    officer = visit("officer")
    follow(officer, "Winter Open")
    press(officer, "Approve and rate")
    expect(officer.locator(".subtitle")).to_contain_text("Rated")

    public = visit()
    await_list(public, ["Cy 1974", "Ann 1883", "Bo 1836", "Di 1595"])
    follow(public, "Ann")
    expect(public.locator("#rating")).to_have_text("1883.20")
    follow(public, "+103.20")
    expect(public.locator(".sum")).to_contain_text("as far as 1800")


def test_upload_with_two_namesakes_and_a_typo(site, visit):
    players = "id,name,club\n1,Ann Lee,Eastmere\n2,Ann Lee,Saltholm\n3,Margit Hazelwick,"
    site.run("import_players", site.write("players.csv", players))
    results = site.write("results.csv", sheet("Open,2020-01-05,1,Ann Lee,400,Margit Hazlewick,300"))

    officer = visit("officer")
    follow(officer, "Upload results")
    officer.get_by_label("Files").set_input_files(results)
    press(officer, "Read and review")
    press(officer, "Make a draft")
    expect(officer.get_by_text("Nothing is imported yet")).to_be_visible()
    officer.get_by_label("Saltholm").check()
    officer.get_by_label("Margit Hazelwick").check()
    press(officer, "Make a draft")
    press(officer, "Approve and rate")

    # 30 × ½ is 15, of which 10 is past 5 a game and counts twice. The loser gets 1/20 of those.
    public = visit()
    await_list(public, ["Ann Lee Saltholm 1625", "Margit Hazelwick 1586"])


def test_correction_from_report_to_new_ratings(site, visit):
    director = visit("director")
    follow(director, "Upload results")
    results = site.write("results.csv", sheet("Open,2020-01-05,1,Ann,400,Bo,300"))
    director.get_by_label("Files").set_input_files(results)
    press(director, "Read and review")
    press(director, "Make a draft")
    press(director, "Submit for approval")
    expect(director.get_by_text("An officer will look at it")).to_be_visible()
    officer = visit("officer")
    follow(officer, "Open")
    press(officer, "Approve and rate")

    player = visit()
    await_list(player, ["Ann 1625", "Bo 1586"])
    follow(player, "Tournaments")
    follow(player, "Open")
    follow(player, "Report a wrong result")
    player.get_by_label("What is wrong?").fill("I won that game. Bo")
    press(player, "Send")
    expect(player.get_by_text("Keep this page")).to_be_visible()

    follow(director, "Desk")
    follow(director, "Open")
    director.get_by_label("Answer").fill("So you did.")
    press(director, "Send the answer")
    press(director, "Correct the tournament")
    follow(director, "Round 1")
    round_is_open(director, 1)
    director.get_by_label("Score 1").first.fill("300")
    director.get_by_label("Score 2").first.fill("400")
    press(director, "Save")
    follow(director, "Check and submit")
    director.get_by_label("Why is it corrected?").fill("The scores were swapped.")
    press(director, "Submit for approval")
    expect(director.get_by_text("An officer will look at it")).to_be_visible()

    follow(officer, "Desk")
    follow(officer, "Open")
    expect(officer.locator("ins")).to_have_text("Ann 300 – Bo 400")
    press(officer, "Approve and rate")

    player.reload()
    expect(player.get_by_text("So you did.")).to_be_visible()
    await_list(player, ["Bo 1625", "Ann 1586"])
    player.goto("/tournaments/1/")
    expect(player.get_by_text("The scores were swapped.")).to_be_visible()


def test_set_up_and_a_first_game(browser, tmp_path):
    with (
        Installation(tmp_path).prepare(MIGRATE).serving() as site,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(site.console.split("federation at ")[1].split()[0])
        page.get_by_label("Name of the federation").fill("Lakeland")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill("a long enough one")
        page.get_by_label("Name of the pool").fill("Club")
        page.get_by_label("Betapet").check()
        press(page, "Open the office")
        follow(page, "Single game or match")
        page.get_by_label("Player 1").fill("Ann")
        page.get_by_label("Player 2").fill("Bo")
        page.get_by_label("Score 1").first.fill("400")
        page.get_by_label("Score 2").first.fill("300")
        press(page, "Check and submit")
        page.get_by_label("Add the unknown names").check()
        press(page, "Check and submit")
        press(page, "Approve and rate")
        expect(page.locator("main table")).to_contain_text("1042")
        assert rows_of(page)[1].endswith("1000 −42 958")

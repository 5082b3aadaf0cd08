import pytest
from playwright.sync_api import expect

from tests.browser.steps import follow, press, round_is_open, rows_of
from tests.installation import eventually
from tests.office import sheet

pytestmark = pytest.mark.browser

RESULTS = "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2020-01-20,1,Bo,400,Cy,300"


def preview(page):
    page.goto("/office/lists/")
    page.get_by_label("Cut-off date").fill("2020-01-31")
    press(page, "Recalculate and preview")
    expect(page.get_by_role("heading", name="The list", exact=True)).to_be_visible()


def test_preview_publish_correct_explain_and_revise(site, visit):
    listed = site.write("list.csv", "name,rating\nAnn,1600\nBo,1600\nCy,1600")
    site.run("import_players", listed, "--pool", "classic", "--as-of", "2019-12-31", "--games", 99)
    site.run(
        "import_results", site.write("r.csv", sheet(RESULTS)), "--pool", "classic", "--approve"
    )

    # At K 20, Ann takes 10 from Bo. Then Bo, 10 behind Cy, expects 0.49 and takes 10.2.
    admin = visit("admin")
    preview(admin)
    assert rows_of(admin, "[data-shifts]") == ["Ann — 1610.00", "Bo — 1600.20", "Cy — 1589.80"]
    press(admin, "Publish this list")
    expect(admin.get_by_role("heading", name="Official list of 31 Jan 2020")).to_be_visible()

    admin.goto("/tournaments/")
    follow(admin, "Open")
    press(admin, "Correct")
    follow(admin, "Round 1")
    round_is_open(admin, 1)
    admin.get_by_label("Score 2").first.fill("500")
    press(admin, "Save")
    follow(admin, "Check and submit")
    expect(admin.get_by_text("also moves 1 player who did not take part")).to_be_visible()
    admin.get_by_label("Why is it corrected?").fill("Bo scored 500.")
    press(admin, "Approve and rate")
    expect(admin.locator(".subtitle")).to_contain_text("Rated")

    player = visit()
    player.get_by_label("Search").press_sequentially("cy")
    player.locator(".found").get_by_role("link", name="Cy").click()
    eventually(lambda: player.reload() and player.locator("#rating").inner_text() == "1590.20")
    expect(player.locator("#official")).to_have_text("1589.80")
    explanation = player.locator("#recalculations + ul")
    expect(explanation).to_contain_text("Tournament corrected: Open")
    expect(explanation).to_contain_text("reached this player in Cup (20 Jan 2020), through Bo")
    expect(explanation).to_contain_text("+0.40")

    preview(admin)
    expect(admin.get_by_text("Tournament corrected")).to_be_visible()
    admin.get_by_label("Why is the list revised?").fill("A score in the Open was wrong.")
    press(admin, "Publish this revision")
    expect(admin.get_by_text("The list is published")).to_be_visible()

    player.goto("/ratings/classic/lists/2020-01-31/")
    player.get_by_text("Errata").click()
    assert rows_of(player, "[data-errata]") == [
        "Bo", "Rating 1600.20 1619.80", "Rank 2 1",
        "Cy", "Rating 1589.80 1590.20", "Rank 3 2",
        "Ann", "Rating 1610.00 1590.00", "Rank 1 3",
    ]  # fmt: skip
    follow(player, "Revision 1")
    assert rows_of(player)[0].startswith("1 Ann 1610")
    with player.expect_download() as download:
        follow(player, "Download the proof")
    assert "confirmed" in site.run("verify_list", download.value.path()).stdout

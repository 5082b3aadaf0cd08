"""Pointing a name in a file at a player."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import await_list, follow, press
from tests.office import sheet

pytestmark = pytest.mark.browser


def test_married_name_is_found_by_search_and_can_be_changed_before_approval(site, visit):
    site.run("import_players", site.write("players.csv", "id,name\n7,Margit Ashby\n8,Eva Ashby"))
    page = visit("officer")
    follow(page, "Upload results")
    results = site.write("cup.csv", sheet("Cup,2020-01-05,1,Maggie Thorn,400,Bo Ek,300"))
    page.get_by_label("Files").set_input_files(results)
    press(page, "Read and review")
    page.locator("li", has_text="Maggie Thorn").get_by_text("One of our players").click()
    search = page.get_by_label("Search our players for Maggie Thorn")
    search.fill("eva")
    search.press("Enter")
    page.get_by_role("radio", name="Eva Ashby").check()
    page.get_by_text("How the file is read").click()
    press(page, "Read again")
    expect(page.locator("fieldset").get_by_role("radio", name="Eva Ashby")).to_be_checked()
    search.fill("margit")
    page.get_by_role("radio", name="Margit Ashby").check()
    search.fill("nobody")
    search.fill("ashby")
    expect(page.get_by_role("radio", name="Eva Ashby")).to_have_count(2)
    press(page, "Import and approve")
    await_list(page, ["Margit Ashby 1625", "Bo Ek 1586"])

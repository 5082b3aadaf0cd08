"""A starting rating from the director's keyboard to the player's page."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import await_list, follow, press
from tests.office import sheet

pytestmark = pytest.mark.browser


def test_director_types_two_and_the_officer_strikes_one(site, visit):
    page = visit("director")
    follow(page, "Upload results")
    results = site.write("cup.csv", sheet("Cup,2020-01-05,1,Ann Lee,400,Bo Ek,300"))
    page.get_by_label("Files", exact=False).first.set_input_files(results)
    press(page, "Read and review")
    press(page, "Make a draft")
    follow(page, "Edit the results")
    for name, rating in [("Ann Lee", "1710"), ("Bo Ek", "2400")]:
        page.get_by_role("link", name=f"Starting rating ({name})").click()
        page.get_by_label("Starting rating").fill(rating)
        page.get_by_label("Where it is from").fill("Northern list")
        press(page, "Save")
    follow(page, "Check and submit")
    press(page, "Submit for approval")

    page = visit("officer")
    follow(page, "Cup")
    page.locator("[data-starts] li", has_text="Bo Ek").get_by_role("button").click()
    expect(page.locator("[data-starts] li", has_text="Bo Ek")).to_contain_text("Struck")
    press(page, "Approve and rate")
    # 110 points apart, Ann expects 0.65, and K is 30. What is over 5 of her 10.5 is added again,
    # and Bo gets a twentieth of that: 1600 − 10.5 + 0.275.
    await_list(page, ["Ann Lee 1726", "Bo Ek 1590"])
    follow(page, "Ann Lee")
    expect(page.locator("[data-start]")).to_contain_text("Starting rating: Northern list")

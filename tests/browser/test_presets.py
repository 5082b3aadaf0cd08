import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_named_choice_and_numbers_follow_each_other(site, visit):
    site.run("add_pool", "blitz", "--system", "elo")
    page = visit("admin")
    page.goto("/office/pools/blitz/")
    k, club = page.get_by_label("Usual K"), page.get_by_role("radio", name="Plain Elo for a club")
    expect(k).to_be_hidden()
    club.check()
    page.get_by_text("The numbers", exact=True).click()
    expect(k).to_have_value("32")
    k.fill("20")
    expect(page.get_by_role("radio", name="Own numbers")).to_be_checked()
    k.fill("32")
    expect(club).to_be_checked()
    k.fill("24")
    club.check()
    page.get_by_role("radio", name="Own numbers").check()
    page.get_by_role("button", name="Show a preview").click()
    expect(page.locator(".facts")).to_contain_text("24 (was 15)")
    expect(page.locator(".facts")).to_contain_text("none (was 2400)")

    page.go_back()
    expect(k).to_have_value("24")
    club.check()
    page.get_by_role("radio", name="Own numbers").check()
    expect(k).to_have_value("24")

"""Forms that are sent while another process holds the turn to write."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ADD_POOL, press
from tests.installation import ADD_ACCOUNTS, MIGRATE, PASSWORD, Installation, holding


@pytest.fixture
def page(browser, tmp_path):
    """Not from `visit`, which takes a 503 for an error."""
    site = Installation(tmp_path, DJANGO_SETTINGS_MODULE="tests.patient_settings", PATIENCE="1")
    site.prepare(MIGRATE, ADD_ACCOUNTS, ADD_POOL)
    with site.serving(), browser.new_context(base_url=site.address) as context:
        page = context.new_page()
        page.site = site
        yield page


def send_when_busy(page, button):
    with holding(page.site):
        press(page, button)
        expect(page.get_by_text("nothing was saved")).to_be_visible()
        assert PASSWORD not in page.content()
        with page.expect_navigation():
            press(page, "Try again")
        expect(page.get_by_text("nothing was saved")).to_be_visible()
    press(page, "Try again")


def test_password_text_and_file_each_get_through_with_one_click(page):
    page.goto("/desk/")
    page.get_by_label("Username").fill("officer")
    page.get_by_label("Password").fill(PASSWORD)
    send_when_busy(page, "Sign in")
    expect(page.get_by_role("heading", name="Desk")).to_be_visible()

    page.goto("/office/clubs/new/")
    page.get_by_label("Name").first.fill('Ö "<b>" & Co')
    send_when_busy(page, "Save")
    expect(page.get_by_role("link", name='Ö "<b>" & Co')).to_be_visible()

    page.goto("/desk/")
    page.get_by_role("link", name="Upload").first.click()
    sheet = "tournament,date,round,player1,player2,result\nCup,2024-03-01,1,Ada Alm,Bo Berg,1-0\n"
    page.locator("[name=files]").set_input_files(page.site.write("cup.csv", sheet))
    send_when_busy(page, "Read and review")
    expect(page.get_by_text("Ada Alm").first).to_be_attached()

    # No page saves through htmx yet.
    page.goto("/office/clubs/new/")
    page.get_by_label("Name").first.fill("Second")
    save = "htmx.ajax('POST', location.href, {source: 'main form', swap: 'none'})"
    with holding(page.site):
        page.evaluate(save)
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    page.evaluate(save)
    expect(page.get_by_role("alert")).to_have_count(0)

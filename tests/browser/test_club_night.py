"""A club night from the first key to the public list."""

import pytest
from playwright.sync_api import expect

from tests.browser.faults import faults_of
from tests.browser.steps import follow, press, rows_of, type_in
from tests.installation import eventually

pytestmark = pytest.mark.browser

MEMBERS = "id,name,club\n1,Ann Ash,\n2,Bo Birch,\n3,Cy Clover,Eastmere\n4,Cy Clover,Saltholm\n"


@pytest.fixture
def director(site, visit, tmp_path):
    (tmp_path / "members.csv").write_text(MEMBERS)
    site.run("import_players", tmp_path / "members.csv")
    site.run("add_pool", "club", "--system", "elo")
    page = visit("director")
    follow(page, "Club night")
    press(page, "Club")
    expect(page.get_by_role("button", name="Club", exact=True)).to_have_attribute(
        "aria-current", "page"
    )
    expect(page.locator(".player").first).to_be_focused()
    return page


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def listed(page):
    return page.locator("[data-events] a").all_inner_texts()


def typed(page):
    return [box.input_value() for box in page.locator(".player").all() if box.input_value()]


def test_evening_is_typed_with_tab_and_enter_and_approved_as_a_whole(director, visit):
    page = director
    page.keyboard.type("ann")
    expect(page.get_by_role("option", name="Ann Ash (1)")).to_be_visible()
    keys(page, "Tab", "Enter")
    type_in(page, "400", "bo birch", "300")
    type_in(page, "Bo Birch", "1-0", "Ann Ash")
    type_in(page, "Dagny Ek", "100", "Cy Clover", "0")
    type_in(page, "Ann Ash", "=")
    page.keyboard.type("dag")
    expect(page.get_by_role("option", name="Dagny Ek")).to_be_visible()
    assert faults_of(page) == []
    keys(page, "Tab", "Enter", "Enter", "Enter")

    expect(page.get_by_role("radio", name="New player “Dagny Ek”")).to_be_focused()
    assert faults_of(page) == []
    keys(page, "Enter", "Tab")
    expect(page.get_by_role("radio", name="Saltholm")).to_be_focused()
    keys(page, "Enter", "Enter")

    expect(page.get_by_role("heading", name="Held back")).to_be_visible()
    assert listed(page) == [
        "Ann Ash 400 – Bo Birch 300",
        "Bo Birch – Ann Ash, 1–0",
        "Dagny Ek 100 – Cy Clover 0",
        "Ann Ash – Dagny Ek, ½–½",
    ]
    page.get_by_label("Dagny Ek 100").check()
    press(page, "Submit for approval (4)")
    expect(page.get_by_text("Waiting for approval: 4")).to_be_visible()

    officer = visit("officer")
    officer.get_by_role("link", name="Club night, ").click()
    press(officer, "Approve and rate (3)")
    expect(officer.get_by_text("Held back, and listed below: 1.")).to_be_visible()
    officer.get_by_label("Dagny Ek 100").check()
    press(officer, "Approve and rate (1)")
    expect(officer.get_by_text("Approved: 4")).to_be_visible()

    def is_rated():
        officer.goto("/ratings/club/")
        return len(rows_of(officer)) == 4

    eventually(is_rated)
    officer.goto("/players/4/")
    expect(officer.locator("main")).to_contain_text("Dagny Ek")


def test_typing_outlasts_leaving_an_error_back_and_a_double_click(director):
    page = director
    page.set_viewport_size({"width": 360, "height": 740})
    type_in(page, "Ann Ash", "400", "Bo Birch", "300", "Bo Birch", "", "Ann Ash")
    names = ["Ann Ash", "Bo Birch", "Bo Birch", "Ann Ash"]
    follow(page, "Desk")
    page.go_back()
    expect(page.get_by_text("This browser kept what you typed")).to_be_visible()
    assert typed(page) == names

    follow(page, "Desk")
    follow(page, "Club night")
    follow(page, "Go on with that")
    expect(page.get_by_text("Row 2: Give the scores")).to_be_visible()
    press(page, "Save")
    expect(page.locator(".wrong .player").first).to_be_focused()
    assert (typed(page), faults_of(page)) == (names, [])

    page.locator(".wrong .score").first.fill("0-1")
    page.get_by_role("button", name="Check and submit").dblclick()
    expect(page.get_by_role("heading", name="Club night, ")).to_be_visible()
    page.go_back()
    expect(page.locator(".player").nth(4)).to_be_focused()
    type_in(page, "Ann Ash", "1-0", "Bo Birch")
    page.go_forward()
    expect(page.get_by_text("typing that is not saved")).to_be_visible()
    follow(page, "Edit the results")
    expect(page.get_by_text("This browser kept what you typed")).to_be_visible()
    press(page, "Check and submit")
    expect(page.get_by_role("button", name="Submit for approval (3)")).to_be_visible()
    expect(page.locator(".subtitle")).to_contain_text("Club")
    assert listed(page) == [
        "Ann Ash 400 – Bo Birch 300",
        "Bo Birch – Ann Ash, 0–1",
        "Ann Ash – Bo Birch, 1–0",
    ]


def test_by_mouse_a_namesake_is_picked_all_are_ticked_and_old_typing_is_forgotten(director):
    page = director
    type_in(page, "Left Behind")
    follow(page, "Desk")
    follow(page, "Club night")
    press(page, "Forget it")
    page.locator(".player").first.click()
    page.keyboard.type("Cy Clover")
    page.get_by_role("option", name="Saltholm").click()
    type_in(page, "100", "Ann Ash", "0", "Ann Ash", "50", "Bo Birch", "0", "", "")
    page.get_by_label("Tick all").check()
    press(page, "Submit for approval (2)")
    expect(page.get_by_text("Waiting for approval: 2")).to_be_visible()
    kept = page.evaluate("[localStorage, sessionStorage].flatMap(Object.keys)")
    assert [key for key in kept if "evening" in key] == []

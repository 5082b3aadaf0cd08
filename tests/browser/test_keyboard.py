import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import ADD_POOL, follow, press, round_is_open, rows_of, type_in
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation
from tests.office import sheet

pytestmark = pytest.mark.browser

FIRST_NAMES = ["Alma", "Boris", "Cleo", "Dag", "Edita", "Folke", "Greta", "Hynek"]
LAST_NAMES = ["Åsgrove", "Mossvale", "Orrskär", "Quill"]
NAMES = [f"{first} {last}" for last in LAST_NAMES for first in FIRST_NAMES]
PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
    document.activeElement.dispatchEvent(event);
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """One site for all these tests. Each replaces the draft with a fresh one."""
    site = Installation(tmp_path_factory.mktemp("keyboard"))
    with site.prepare(MIGRATE, ADD_ACCOUNTS, ADD_POOL).serving():
        yield site


@pytest.fixture
def page(site, visit):
    """Round 2 of a draft with 32 entrants, in which each odd start number has won 400–300."""
    pairs = zip(NAMES[::2], NAMES[1::2], strict=True)
    rows = "\n".join(f"Open,2020-01-05,1,{one},400,{other},300" for one, other in pairs)
    results = site.write("results.csv", sheet(rows))
    site.run("import_results", results, "--pool", "classic", "--replace")
    page = visit("officer")
    follow(page, "Open")
    follow(page, "Enter round 2")
    round_is_open(page, 2)
    return page


def draft_of(page):
    return re.search(r"/desk/drafts/\d+/", page.url)[0]


def stored_games(page):
    page.goto(f"{draft_of(page)}1/round/?round=2")
    round_is_open(page, 2)
    expect(page.locator("[data-restored]")).to_be_hidden()
    rows = page.locator(".game").evaluate_all(
        "all => all.map(row => [...row.querySelectorAll('[type=text], select')].map(f => f.value))"
    )
    return ["|".join(row) for row in rows if row[0]]


def test_round_of_32_is_entered_by_keyboard_alone_with_one_save(page):
    type_in(page, "alma as", "512", "cleo")
    expect(page.locator(".player").nth(1)).to_be_focused()
    expect(page.locator(".unpaired .fits")).to_have_count(4)
    expect(page.locator(".game").first).to_contain_text("3 Cleo Åsgrove · 11 Cleo Mossvale")
    type_in(page, " a", "301")
    expect(page.locator("[data-unpaired-count]")).to_have_text("30")
    type_in(page, "2", "=", "4")
    type_in(page, "5", "+", "6", "-")
    type_in(page, "7", "50", "bye")
    type_in(page, "8", "", "bye")
    for number in range(9, 33, 2):
        type_in(page, str(number), "350", str(number + 1), "360")
    expect(page.locator("[data-unpaired-count]")).to_have_text("0")
    page.keyboard.press("Enter")

    round_is_open(page, 3)
    assert rows_of(page)[0] == "1 Alma Åsgrove 2 +311"
    games = stored_games(page)
    assert len(games) == 17
    assert games[:5] == [
        "1 Alma Åsgrove|512|3 Cleo Åsgrove|301|",
        "2 Boris Åsgrove||4 Dag Åsgrove||draw",
        "5 Edita Åsgrove||6 Folke Åsgrove||forfeit 1-0",
        "7 Greta Åsgrove|50|||bye",
        "8 Hynek Åsgrove||||bye",
    ]


def test_rows_pasted_from_a_spreadsheet(page):
    rows = [
        "1\t400\t3\t390",
        "12\tQuill, Dag\tboris quill\t0-1",
        "Cleo Mossvale\t380\t\tDag Mossvale\t385",
        "5\t6\t0-1",
        "4\tGreta Quill\t0,5-0,5\tHynek Quill",
    ]
    page.evaluate(PASTE, "\r\n".join(rows) + "\r\n")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Round 2 is saved")).to_be_visible()
    assert stored_games(page) == [
        "1 Alma Åsgrove|400|3 Cleo Åsgrove|390|",
        "28 Dag Quill||26 Boris Quill||0-1",
        "11 Cleo Mossvale|380|12 Dag Mossvale|385|",
        "5 Edita Åsgrove||6 Folke Åsgrove||0-1",
        "31 Greta Quill||32 Hynek Quill||draw",
    ]


def test_row_pasted_over_a_forfeit_is_a_played_game(page):
    type_in(page, "1", "+/-", "2")
    press(page, "Save")
    assert stored_games(page) == ["1 Alma Åsgrove||2 Boris Åsgrove||forfeit 1-0"]
    page.locator(".player").first.focus()
    page.evaluate(PASTE, "1\t300\t2\t400")
    press(page, "Save")
    assert stored_games(page) == ["1 Alma Åsgrove|300|2 Boris Åsgrove|400|"]


def test_round_that_is_pasted_again_keeps_its_marks_in_any_order(page):
    page.evaluate(PASTE, "1\t400\t2\t300\n3\t410\t4\t380\n5\t400\t6\t300")
    page.locator(".outcome").nth(0).select_option("unrated")
    page.locator(".outcome").nth(1).select_option("0-1")
    press(page, "Save")
    stored_games(page)
    page.locator(".player").first.focus()
    page.evaluate(PASTE, "5\t400\t6\t350\n1\t420\t2\t300\n3\t410\t4\t380")
    press(page, "Save")
    assert stored_games(page) == [
        "1 Alma Åsgrove|420|2 Boris Åsgrove|300|unrated",
        "3 Cleo Åsgrove|410|4 Dag Åsgrove|380|0-1",
        "5 Edita Åsgrove|400|6 Folke Åsgrove|350|",
    ]


def test_outcome_that_follows_the_typing_is_still_shown_after_a_reload(page):
    type_in(page, "1", "1-0", "2")
    press(page, "Save")
    stored_games(page)
    page.locator(".score").first.fill("0-1")
    expect(page.locator(".outcome").first).to_have_value("0-1")
    page.reload()
    expect(page.locator(".score").first).to_have_value("0-1")
    expect(page.locator(".outcome").first).to_have_value("0-1")


def test_typing_outlasts_a_save_of_that_round_in_another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    round_is_open(other, 2)
    type_in(page, "1", "400", "2", "300")
    type_in(other, "3", "410", "4", "380")
    press(other, "Save")
    expect(other.get_by_text("Round 2 is saved")).to_be_visible()
    page.reload()
    expect(page.locator(".score").first).to_have_value("400")


def test_second_to_save_can_give_way(page, visit):
    other = visit("admin")
    other.goto(page.url)
    round_is_open(other, 2)
    type_in(other, "1", "412", "3", "388")
    press(other, "Save")
    expect(other.get_by_text("Round 2 is saved")).to_be_visible()
    type_in(page, "1", "300", "3", "388")
    press(page, "Save")
    expect(page.get_by_text("Someone else saved this round")).to_be_visible()
    page.wait_for_load_state()
    press(page, "Show the saved round instead")
    expect(page.locator(".score").first).to_have_value("412")


def test_typing_survives_a_closed_page(page):
    type_in(page, "1", "412", "3", "388")
    address, reopened = page.url, page.context.new_page()
    page.close()
    reopened.goto(address)
    expect(reopened.get_by_text("This browser kept what you typed")).to_be_visible()
    press(reopened, "Save")
    expect(reopened.get_by_text("Round 2 is saved")).to_be_visible()
    assert stored_games(reopened) == ["1 Alma Åsgrove|412|3 Cleo Åsgrove|388|"]


def is_saved(page, number=2):
    expect(page.get_by_text(f"Round {number} is saved")).to_be_visible()


def second_browser(page, visit):
    other = visit("admin")
    other.goto(page.url)
    round_is_open(other, 2)
    return other


def test_half_typed_round_is_saved_and_stays_open(page):
    type_in(page, "1", "412", "3", "388")
    page.keyboard.press("Control+Enter")
    is_saved(page)
    expect(page.locator(".player").nth(2)).to_be_focused()
    type_in(page, "2", "400", "4", "300", "")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    round_is_open(page, 2)
    assert len(stored_games(page)) == 2


def test_clash_is_still_there_after_leaving_and_reloading(page, visit):
    other, address = second_browser(page, visit), page.url
    type_in(other, "1", "412", "3", "388", "5", "500", "7", "300")
    press(other, "Save")
    is_saved(other)
    type_in(page, "1", "300", "3", "388", "2", "400", "4", "350")
    press(page, "Save")
    for step in (page.reload, lambda: page.goto("/desk/") and page.go_back(), page.reload):
        expect(page.locator(".clash")).to_contain_text("Alma Åsgrove 412")
        page.wait_for_load_state()
        step()
    expect(page.get_by_text("Edita Åsgrove 500 – Greta Åsgrove 300")).to_be_visible()
    expect(page.locator("[data-unpaired-count]")).to_have_text("26")
    press(page, "Save")
    expect(page.get_by_text("Nothing is saved until you choose")).to_be_visible()
    press(page, "Keep yours and save")
    is_saved(page)
    assert page.url == address
    assert stored_games(page) == [
        "1 Alma Åsgrove|300|3 Cleo Åsgrove|388|",
        "5 Edita Åsgrove|500|7 Greta Åsgrove|300|",
        "2 Boris Åsgrove|400|4 Dag Åsgrove|350|",
    ]


def test_outcome_follows_what_is_typed_until_one_is_chosen(page):
    type_in(page, "1", "+/-", "2", "3", "+/-", "4")
    press(page, "Save")
    is_saved(page)
    stored_games(page)
    for row in page.locator(".game").all()[:2]:
        row.locator(".score").first.fill("400")
        row.locator(".score").last.fill("300")
        expect(row.locator(".outcome")).to_have_value("")
    row.locator(".outcome").select_option("forfeit 1-0")
    row.locator(".score").last.fill("200")
    page.reload()
    expect(page.get_by_text("This browser kept what you typed")).to_be_visible()
    press(page, "Save")
    is_saved(page)
    assert stored_games(page) == [
        "1 Alma Åsgrove|400|2 Boris Åsgrove|300|",
        "3 Cleo Åsgrove|400|4 Dag Åsgrove|200|forfeit 1-0",
    ]


def test_kept_typing_outlasts_a_site_that_does_not_answer(page):
    type_in(page, "1", "412", "3", "388")

    def answer(route):
        route.fulfill(body="") if route.request.method == "POST" else route.continue_()

    page.route("**/round/*", answer)
    page.reload()
    expect(page.get_by_text("the site did not answer")).to_be_visible()
    page.keyboard.type("5")
    page.unroute("**/round/*")
    page.reload()
    expect(page.locator(".score").first).to_have_value("412")


def test_submitting_with_unsaved_typing_needs_a_tick(page):
    review, all_clear = f"{draft_of(page)}review/", page.get_by_text("nothing to look at")
    type_in(page, "1", "412", "3", "388")
    page.goto(f"{draft_of(page)}1/round/?round=1")
    round_is_open(page, 1)
    for score in ("401", "400"):
        page.locator(".score").first.fill(score)
    page.goto(review)
    expect(page.locator("[data-unsaved-rounds] a")).to_have_text(["Round 2"])
    expect(all_clear).to_be_hidden()
    press(page, "Submit for approval")
    expect(page.get_by_label("Go on without the typing")).to_be_focused()
    follow(page, "Round 2")
    with page.expect_navigation():
        press(page, "Show the saved round instead")
    page.goto(review)
    expect(all_clear).to_be_visible()
    expect(page.locator("[data-unsaved-rounds]")).to_be_hidden()


def test_unknown_entrant_stays_in_the_search_until_it_is_typed_over(page):
    page.goto(f"{draft_of(page)}?adding")
    page.get_by_label("Add a player").focus()
    type_in(page, "Ida New")
    expect(page.get_by_role("link", name="New player “Ida New”")).to_be_visible()
    page.keyboard.type("Una")
    expect(page.get_by_label("Add a player")).to_have_value("Una")

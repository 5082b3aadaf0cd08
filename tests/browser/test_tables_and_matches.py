import pytest
from playwright.sync_api import expect

from tests.browser.steps import ADD_POOL, follow, round_is_open, type_in
from tests.installation import ADD_ACCOUNTS, MIGRATE, Installation
from tests.office import sheet

pytestmark = pytest.mark.browser

TYPED = {
    "Søren Kvist": "Sø",
    "Tofus Brink": "bri",
    "Łucja Wrona": "łu",
    "Đuro Mlinar": "ĐU",
    "Uwe Großkopf": "groß",
    "Ærle Holt": "ær",
    "Pat OʼDwyer": "o'dw",
    "Йона Лесной": "йо",
    "Пётр Озеров": "петр",
    "Jan Novakova": "novako",
    "Jan Novak": "jan novak",
    "Novak Jan": "novak jan",
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    site = Installation(tmp_path_factory.mktemp("tables")).prepare(MIGRATE, ADD_ACCOUNTS, ADD_POOL)
    site.run("add_pool", "online", "--system", "betapet")
    players = "\n".join(f"{number},{name}" for number, name in enumerate(TYPED, 1))
    site.run("import_players", site.write("players.csv", f"id,name\n{players}"))
    names = list(TYPED)
    pairs = zip(names[::2], names[1::2], strict=True)
    rows = "\n".join(f"Open,2020-01-05,1,{one},400,{other},300" for one, other in pairs)
    site.run("import_results", site.write("results.csv", sheet(rows)), "--pool", "online")
    with site.serving():
        yield site


@pytest.fixture
def page(visit):
    page = visit("officer")
    follow(page, "Open")
    follow(page, "Enter round 2")
    round_is_open(page, 2)
    return page


def test_names_are_folded_as_on_the_server(page):
    box = page.locator(".player").first
    for number, (name, typed) in enumerate(TYPED.items(), 1):
        box.fill(typed)
        box.press("Enter")
        expect(box).to_have_value(f"{number} {name}")


def test_enter_on_a_tick_or_an_outcome_goes_on_in_the_round(page):
    first, second, third = page.locator(".game").all()[:3]
    type_in(page, "1")
    for key in (*"400", "Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(first.locator(".player").nth(1)).to_be_focused()
    expect(first.get_by_label("gave up").first).to_be_checked()
    type_in(page, "2", "300", "")
    second.locator(".outcome").press("Enter")
    expect(third.locator(".player").first).to_be_focused()
    round_is_open(page, 2)


def test_match_keeps_its_typing_in_another_pool_and_only_a_typed_time(visit):
    page = visit("officer")
    page.goto("/desk/new-match/classic/")
    player, day, time = (page.locator(f"#id_{name}") for name in ("player1", "date", "time"))
    expect(player).to_be_focused()
    page.keyboard.type("Søren Kvist")
    page.get_by_label("Player 2").fill("Tofus Brink")
    page.get_by_label("Score 1").first.fill("400")
    expect(time).not_to_have_value("")
    day.fill("2020-01-06")
    expect(time).to_have_value("")
    time.fill("19:00")
    page.get_by_role("button", name="online").click()
    expect(page.get_by_label("Player 4")).to_be_visible()
    expect(player).to_have_value("Søren Kvist")
    expect(page.get_by_label("Score 1").first).to_have_value("400")
    page.wait_for_load_state()
    day.fill("2020-01-07")
    expect(time).to_have_value("19:00")
    page.get_by_label("Score 2").first.fill("300")
    player.press("Enter")
    expect(page.get_by_role("button", name="Submit for approval")).to_be_visible()

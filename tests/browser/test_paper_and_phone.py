"""Lists on A4, and long words on a phone."""

import re

import pytest

from tests.browser.steps import follow, press, rows_of
from tests.installation import MIGRATE, Installation
from tests.office import command, make_pool, send, send_players

pytestmark = pytest.mark.browser

WORD = "Wolkenhammerschlegelsteinbergdorfer"
CLUB = "Westerfold Games Club"
DAY = "2020-12-31"
LISTS = ["/ratings/classic/?", f"/ratings/classic/?as_of={DAY}&", f"/ratings/classic/lists/{DAY}/?"]
PAGES = f"""
    / /search/?q={WORD} /search/?q=Bem+{WORD} /clubs/ /clubs/2/ /tournaments/ /tournaments/1/
    /ratings/long/ /ratings/long/?club={WORD} /ratings/long/?as_of={DAY} /ratings/long/lists/{DAY}/
    /ratings/long/statistics/ /ratings/long/recalculations/ /players/901/ /players/901/games/
    /players/901/versus/902/ /tournaments/1/1/901/ /tournaments/3/1/901/ /tournaments/4/1/901/
    /tournaments/5/1/901/ /tournaments/6/1/901/ /players/901/?pool=fide /players/902/?pool=long
    /ratings/long/calculator/?player=901&opponent1=902&own1=400&other1=300
"""
# What reaches out of its panel is cut off, or must be scrolled to. Only a crosstable may.
CUT_OFF = """() => [...document.querySelectorAll("html, .panel:not(:has(.crosstable))")]
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => each.innerText.slice(0, 60))"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    """A pool of 230 players, and small ones of each system in which every name has a long word."""
    site = Installation(tmp_path_factory.mktemp("lists")).prepare(MIGRATE)
    script = "from tests.browser.test_paper_and_phone import fill; fill()"
    site.run("shell", "--command", script)
    with site.serving():
        yield site


def fill():
    """Runs in the installation's own shell."""
    classic = make_pool("screlo", "classic", age_groups="Senior 60-120")
    rows = [f"{n},Tereza Quillfeather{n},{CLUB},SWE,1950,{1400 + n / 3:.2f}" for n in range(1, 231)]
    heading, rated = "id,name,club,country,birth_year,rating", ("--as-of=2019-12-31", "--games=99")
    send_players("\n".join([heading, *rows]), "--pool=classic", *rated)
    long_names = f"{heading}\n901,Ann {WORD},{WORD},SWE,,1700\n902,{WORD} Bo,{WORD},SWE,,1600"
    header = "tournament,date,section,id1,score1,id2,score2"
    for system in ("screlo", "elo", "betapet", "fide", "glicko2"):
        pool = make_pool(system, "long" if system == "screlo" else system)
        send_players(long_names, "--pool", pool.slug, *rated)
        send(pool, f"{WORD},2020-03-05,{WORD},901,400,902,300", header=header)
        if system == "screlo":
            command("publish_list", "--pool=long", "--date", DAY)
            send(pool, f"Late{WORD},2020-02-05,,901,200,902,300", header=header)
            send_players(f"id,name,club\n902,{WORD}s Bo,{WORD}s")
            command("publish_list", "--pool=long", "--date", DAY, "--reason", WORD)
    send(classic, "Cup,2020-03-05,,1,400,2,300", header=header)
    command("publish_list", "--pool=classic", "--date", DAY)
    command("recalculate")


def printed(page, address):
    """The sheets of A4 that a page takes, the players on them, and their text."""
    page.goto(address)
    pdf = page.pdf(format="A4")
    page.emulate_media(media="print")
    text = " ".join(page.locator("body").inner_text().split())
    page.emulate_media(media="null")
    players = set(re.findall(rb"/URI \(\S+/players/(\d+)/", pdf))
    return len(re.findall(rb"/Type /Page\b", pdf)), len(players), text


@pytest.mark.parametrize("address", LISTS)
def test_page_of_a_list_is_one_sheet_that_says_what_it_is(visit, address):
    page = visit()
    sheets, players, text = printed(page, f"{address}club={CLUB}&group=Senior")
    assert (sheets, players) == (1, 50)
    assert f"Club: {CLUB} · Age group: Senior · 230 of 230" in text
    assert "This print has only rows 1–50 of 230." in text
    assert re.search(r"\d \w{3} 20\d\d", text.partition("230 players")[0])

    follow(page, "Everyone on one page, to print")
    sheets, players, text = printed(page, page.url)
    assert (sheets, players, "only rows" in text) == (4, 230, False)


def test_club_is_printed_in_parts_or_whole(visit):
    page = visit()
    assert "only rows 1–200 of 230" in printed(page, "/clubs/1/")[2]
    follow(page, "Everyone on one page, to print")
    assert printed(page, page.url)[:2] == (4, 230)


@pytest.mark.parametrize("address", LISTS)
def test_filter_keeps_the_sort_and_the_whole_list(visit, address):
    page = visit()
    page.goto(f"{address}all=1&sort=-games&active=")
    page.evaluate("document.querySelector('.filters').open = true")
    page.get_by_label("Country").select_option("SWE")
    press(page, "Show")
    page.wait_for_url("**country=SWE**")
    rows = rows_of(page)
    assert len(rows) == 230
    assert {row.split()[2] for row in rows[:2]} == {"Quillfeather1", "Quillfeather2"}


def test_filter_keeps_the_sort_of_tournaments(visit):
    page = visit()
    page.goto("/tournaments/?sort=date")
    page.get_by_label("Pool").select_option("long")
    press(page, "Show")
    page.wait_for_url("**pool=long**")
    assert rows_of(page)[0].startswith("5 Feb 2020")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_long_word_pushes_no_figure_off_a_phone(visit, language):
    page, cut_off = visit(), {}
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"/preferences/?language={language}")
    for address in PAGES.split():
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert WORD in page.locator("main").inner_text(), address
        cut_off[address] = page.evaluate(CUT_OFF)
    assert {address: found for address, found in cut_off.items() if found} == {}

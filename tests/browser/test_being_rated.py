"""A tournament's page, which refreshes itself until its ratings are there."""

from playwright.sync_api import expect

from tests.installation import holding

HOLD_POOL = """
import sys
from federation.models import Pool
from ratings.runs.store import pool_lock
with pool_lock(Pool.objects.get()):
    print("held", flush=True)
    sys.stdin.read()
"""


def test_a_half_typed_search_outlasts_the_refresh(site, visit):
    rows = [f"Open,2024-03-01,1,Ann{n},A{n},400,Bo{n},B{n},300" for n in range(201)]
    header = "tournament,date,round,player1,id1,score1,player2,id2,score2"
    results = site.write("open.csv", "\n".join([header, *rows]))
    page = visit("officer")
    with holding(site, HOLD_POOL):
        site.run("import_results", results, "--pool=classic", "--approve")
        page.goto("/tournaments/1/")
        expect(page.get_by_text("Being rated")).to_be_visible()
        page.get_by_label("Find a player in this table").press_sequentially("Ann1")
    expect(page.get_by_text("Rated", exact=True)).to_be_visible()
    page.keyboard.type("99")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 of 402", exact=False).first).to_be_visible()
    expect(page.get_by_label("Find a player in this table")).to_have_value("Ann199")

"""A federation's past, sent as a ZIP or chosen as a folder."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import await_list, follow, press
from tests.folders import FILES, INDEX, write_folder, zipped

pytestmark = pytest.mark.browser

# Between equal novices, SCRELO gives the winner 15 + 10, and the loser -15 + 0.5.


def test_zip_with_an_index_is_compared_approved_and_unchanged_when_it_comes_again(site, visit):
    files = FILES | {"index.csv": INDEX, "__MACOSX/._index.csv": b"\0\5\26\7"}
    archive = write_folder(site.folder, {"all.zip": zipped(files, "Results/")}) / "all.zip"
    page = visit("officer")
    follow(page, "Upload results")
    upload = page.url
    page.get_by_label("Files").set_input_files(archive)
    press(page, "Read and review")
    page.get_by_text("Dry run: see").click()
    now = site.write("now.csv", "Name,Rating\nAda Lind,1725\nCy Falk,1600")
    page.get_by_label("Compare with a rating list").set_input_files(now)
    press(page, "Dry run")
    expect(page.get_by_text("Equal: 1. Different: 1.")).to_be_visible()
    press(page, "Import and approve")
    expect(page.get_by_text("2 events are approved.")).to_be_visible()
    page.goto(upload)
    page.get_by_label("Files").set_input_files(archive)
    press(page, "Read and review")
    expect(page.get_by_text("Already here, unchanged")).to_have_count(2)


def test_chosen_folder_gets_its_names_and_dates_in_the_table(site, visit):
    files = {"cup/results.csv": FILES["autumn-results.csv"], "old/results.csv": "Not finished"}
    files["cup/ratings.csv"] = "Name,Rating\nEva Nord,1687\nBo Ek,1687"
    page = visit("officer")
    follow(page, "Upload results")
    page.get_by_label("Or a whole folder").set_input_files(write_folder(site.folder / "all", files))
    press(page, "Read and review")
    page.get_by_label("Leave out old/results.csv").check()
    page.get_by_label("Last day: cup/results.csv").fill("2020-10-04")
    page.get_by_label("Tournament: cup/results.csv").fill("Autumn Cup")
    with page.expect_download():
        page.get_by_role("button", name="Download as an index").click()
    page.get_by_label("Tournament: cup/results.csv").press("Enter")
    expect(page.get_by_text("Starting ratings · Autumn Cup · 4 Oct 2020")).to_be_visible()
    press(page, "Import and approve")
    await_list(page, ["Eva Nord 1712", "Bo Ek 1673"])

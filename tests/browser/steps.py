from playwright.sync_api import expect

from tests.installation import eventually

ADD_POOL = ("add_pool", "classic", "--system", "screlo")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def type_in(page, *entries):
    """Each entry followed by Enter, into whatever has the focus."""
    for entry in entries:
        page.keyboard.type(entry)
        page.keyboard.press("Enter")


def round_is_open(page, number):
    expect(page.get_by_role("heading", name=f"Round {number}")).to_be_visible()
    expect(page.locator("[data-unpaired-count]")).not_to_be_empty()


def rows_of(page, table="table"):
    rows = page.locator(table).first.locator("tbody tr").all_inner_texts()
    return [" ".join(row.split()) for row in rows]


def await_list(page, expected):
    """Reload the public list until it shows these names and ratings, as the worker gets there."""

    def shown():
        page.goto("/ratings/classic/")
        return [" ".join(row.split()[1:-5]) for row in rows_of(page)] == expected

    eventually(shown)

"""Every address, sent what no page of ours sends: a huge number, a NUL, a claim of many rows."""

# ruff: noqa: F811 (the fixtures are those of the test of permissions)

import io
import re
from copy import deepcopy
from html.parser import HTMLParser
from urllib.parse import quote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse
from django.urls.converters import IntConverter

from federation.models import Club, Federation, Player, Pool
from ratings.runs.live import rate_pool
from tests.office import round_address, round_data, send, send_players, typed_draft
from tests.sitemaps import sitemap_parts
from tests.test_permissions import ADDRESSES, things, token  # noqa: F401
from tournaments.models import Revision

ODD = {"a huge number": "9" * 30, "a NUL": "P\x001"}
PARAMETERS = [
    "tournament",
    "page",
    "page_size",
    "least_games",
    "pool",
    "q",
    "run",
    "section",
    "year",
    "round",
    "replace",
]
"""Those that a link sends, and no form."""
FIELDS = {
    "entrants": ["player", "remove", "replace", "q"],
    "duplicates": ["one", "other"],
    "entry_list": ["file", "who-1"],
    "round": ["row"],
    "evening": ["change_pool"],
    "review_batch": ["tick"],
    "set_rating": ["remove"],
    "category": ["names"],
    "title_candidates": ["tick-1", "day-1"],
    "edit_pool": ["drop"],
    "same_day_order": ["swap"],
    "accept_ratings": ["player", "version"],
}
"""Those that a page has only at times."""


class Controls(HTMLParser):
    """What a page's forms send, which of that names a row, and the buttons that say what to do."""

    def __init__(self, page):
        super().__init__()
        self.values, self.choices, self.buttons = {}, set(), [{}]
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name, value = attributes.get("name"), attributes.get("value") or ""
        if name == "do":
            self.buttons.append({name: value})
        elif name and tag in ("input", "select", "textarea") and name != "csrfmiddlewaretoken":
            self.values[name] = value
            if attributes.get("type") in ("hidden", "radio") or name in ("pool", "entry"):
                self.choices.add(name)


@pytest.fixture
def visit(things, admin, director):
    """Ask as someone who gets in, take back what it did, and note each answer that is an error."""

    def ask(allowed, method, address, data=None):
        client = (director if allowed == ["director"] else admin).client
        client.raise_request_exception, cookies = False, deepcopy(client.cookies)
        with transaction.atomic():
            response = getattr(client, method)(address, data)
            transaction.set_rollback(True)
        client.cookies = cookies
        if response.status_code >= 500:
            ask.errors.append((method, address, data, response.exc_info[1]))
        return response

    ask.errors = []
    return ask


def parts_of(parts, things):
    return [str(things.get(part, part)) for part in parts.split()]


def test_no_address_takes_a_number_of_any_length():
    def converters(resolver):
        for each in resolver.url_patterns:
            yield from map(type, each.pattern.converters.values())
            if isinstance(each, URLResolver):
                yield from converters(each)

    assert IntConverter not in set(converters(get_resolver())), "Use <number:…>."


@pytest.mark.parametrize("odd", [*ODD.values(), "9" * 18], ids=[*ODD, "the largest number"])
def test_no_part_of_an_address_gives_an_error(odd, visit, things):
    for name, method, parts, allowed in ADDRESSES:
        address = reverse(name, args=parts_of(parts, things))
        for number in re.finditer(r"(?<=/)P?\d+(?=/|$)", address):
            visit(allowed, method, address[: number.start()] + quote(odd) + address[number.end() :])
    assert visit.errors == []


@pytest.mark.parametrize("odd", ODD.values(), ids=ODD)
def test_no_parameter_and_no_field_gives_an_error(odd, visit, things):
    for name, method, parts, allowed in ADDRESSES:
        address = reverse(name, args=parts_of(parts, things))
        page = visit(allowed, "get", address).getvalue().decode(errors="replace")
        page = "".join(re.findall(r"<main.*</main>", page, re.DOTALL))
        form = Controls(page)
        visit(allowed, "get", address, dict.fromkeys([*PARAMETERS, *form.values], odd))
        if name.startswith("api:"):  # One bad parameter would shield the others.
            for each in ("page", "pool", "q", "club"):
                visit(allowed, "get", address, {each: odd})
        if method == "post" or 'method="post"' in page:
            for button in form.buttons:
                visit(allowed, "post", address, dict.fromkeys(form.values, odd) | button)
        for each in [*form.choices, *FIELDS.get(name, ())]:
            visit(allowed, "post", address, form.values | form.buttons[-1] | {each: odd})
    assert visit.errors == []


def test_nul_in_a_cookie_is_no_session(db, client):
    assert client.get("/desk/", HTTP_COOKIE='sessionid="abcdefgh\\000"').url.startswith("/sign-in/")


def test_nul_in_a_form_is_a_space(officer):
    officer.client.post(reverse("new_club"), {"name": "East\0Mere"})
    assert Club.objects.get().name == "East Mere"


def test_form_is_answered_with_no_more_rows_than_it_sent(director, pool):
    send_players("id,name\n1,Ann\n2,Bo")
    address = round_address(typed_draft(director, pool, [1, 2]))
    data = round_data(director, address, ("Ann", 400, "Bo", 300))
    look = {"look": "", "games-1499-x": ""}
    for page in (address, reverse("new_match", args=[pool.slug])):
        for claim in (2_000, 10**9, 10**30):
            for counter in ("games-TOTAL_FORMS", "games-INITIAL_FORMS"):
                answer = director.client.post(page, data | {counter: claim, **look})
                assert answer.status_code == 200
                assert len(answer.context["rows"].forms) <= 2  # as many as a new match has


def test_what_xml_cannot_hold_is_not_stored(pool):
    send(pool, "Op\ufffeen,2020-01-05,1,Ann\uffff Ash,400,Bo,300")
    assert Player.objects.get(public_id="P1").name == "Ann Ash"
    assert Revision.objects.get().name == "Open"


def test_what_xml_cannot_hold_breaks_no_feed_and_no_workbook_if_it_is_stored(pool, client):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    rate_pool(pool)
    Federation.objects.create(id=1, name="Lake\x01\uffffland")
    Pool.objects.update(name="E\x0b\ufffelo")
    Player.objects.filter(name="Ann").update(name="A\uffffnn")
    Revision.objects.update(name="O\uffffpen")

    feed = ElementTree.fromstring(client.get(reverse("feed", args=["P1"])).content)
    titles = [each.text for each in feed.iterfind(".//{*}title")]
    assert "Ann" in titles[0]
    assert "Lakeland" in titles[0]
    assert "Open" in titles[1]
    for address in [
        reverse("rating_list", args=[pool.slug]) + "?download=xlsx",
        reverse("export_tournament", args=[Revision.objects.get().tournament_id, "xlsx"]),
    ]:
        with ZipFile(io.BytesIO(client.get(address).content)) as book:
            for member in book.namelist():
                ElementTree.fromstring(book.read(member))
    assert sitemap_parts(client)

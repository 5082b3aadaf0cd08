import datetime as dt
import re
from unittest.mock import patch

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from federation.models import Pool
from tests.office import HEADER, command, confirm, make_pool, ratings, send, text_of
from tests.previewing import confirm_as_shown

LOWER = {"do": "rules", "start": 1000, "tournaments": "games"}


def test_command_takes_the_pools_and_the_systems_settings(db):
    pool = make_pool("screlo", name="Classic", decimals=0, tie_breaks="buchholz,spread")
    assert (pool.name, pool.tie_breaks) == ("Classic", ["buchholz", "spread"])
    assert pool.rules.get().settings == {"start": 1600, "feedback": "opponent", "decimals": 0}


@pytest.mark.parametrize(
    ("system", "setting", "message"),
    [
        ("elo", "tau=20", "with one of: name, order, names, .*start, k, .*tournaments, preset"),
        ("elo", "k=0", "k: Ensure this value is greater than or equal to 0.01"),
        ("elo", "k=12.345", "k: .* no more than 2 decimal places"),
        ("elo", "k=nan", "k: Enter a number"),
        ("elo", "k=none", "k: Enter a number"),
        ("elo", "decimals=3", "decimals: Choose from: 0, 1, 2"),
        ("elo", "floor=1551", "start rating cannot be under the floor"),
        ("elo", "preset=chess", "preset: Choose from: table, club, swiss"),
        ("screlo", "preset=club", "sets nothing"),
        ("elo", "tournaments=swiss", "tournaments: Choose from: mean, games"),
        ("elo", "start=high", "start: Enter a whole number"),
        ("elo", "tie_breaks=luck", "tie_breaks: Choose from: spread"),
        ("betapet", "base=0.8", "must add up to less than 1"),
        ("betapet", "decay=nan", "decay: Enter a number"),
    ],
)
def test_bad_setting_is_named_and_makes_no_pool(db, system, setting, message):
    with pytest.raises(CommandError, match=message):
        command("add_pool", "blitz", "--system", system, "--set", setting)
    assert not Pool.objects.exists()


def test_slug_is_used_once(pool):
    with pytest.raises(CommandError, match="already a pool “elo”"):
        make_pool("screlo", slug="elo")


def test_rules_changed_from_a_date_leave_earlier_tournaments_alone(admin, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2021-01-05,1,Cy,400,Di,300")
    address = reverse("edit_pool", args=["elo"])
    rules = {"do": "rules", "start": 1000, "tournaments": "games", "since": "2021-01-01"}
    assert ratings(pool)["Cy"] == 1563
    confirm(admin, address, rules)
    assert ratings(pool) == {"Ann": 1563, "Bo": 1537, "Cy": 1013, "Di": 987}
    confirm(admin, address, {"drop": pool.rules.last().pk})
    assert ratings(pool)["Cy"] == 1563


def test_pool_can_order_by_first_day(admin, pool):
    rows = "Long,2020-01-20,1,Ann,400,Bo,300,2020-01-01\nShort,2020-01-10,1,Ann,300,Bo,400,"
    send(pool, rows, header=f"{HEADER},start_date")
    assert ratings(pool) == {"Ann": 1551, "Bo": 1549}
    details = {"do": "details", "name": "Elo", "order": "first_day", "least_games": 0}
    confirm(admin, reverse("edit_pool", args=["elo"]), details)
    assert ratings(pool) == {"Ann": 1549, "Bo": 1551}


def test_monthly_pools_rules_form_offers_a_day_that_it_takes(admin):
    send(make_pool("glicko2"), "Open,2020-01-05,1,Ann,400,Bo,300")
    command("recalculate")
    address = reverse("edit_pool", args=["glicko2"])
    with patch("django.utils.timezone.localdate", return_value=dt.date(2020, 3, 17)):
        offered = admin.client.get(address).context["rules"].initial
    page = text_of(admin.client.post(address, offered | {"do": "rules"}))
    assert "Applies from 1 Mar 2020" in page


def test_wrong_set_up_link_takes_no_write_lock(db, client):
    with CaptureQueriesContext(connection) as queries:
        assert client.post(reverse("set_up", args=["0" * 32])).status_code == 404
    assert [each["sql"] for each in queries if "SAVEPOINT" in each["sql"]] == []


def test_rules_form_has_the_rules_of_its_day_and_pages_mark_what_changes(admin, pool):
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    command("recalculate")
    address, july = reverse("edit_pool", args=["elo"]), dt.date(dt.date.today().year + 1, 7, 1)
    rules = {"do": "rules", "start": 1000, "tournaments": "games", "since": july}
    assert "<mark>1000</mark> (was 1550)" in confirm(admin, address, rules).text
    page = admin.client.get(address)
    offered = page.context["rules"].initial
    assert (offered["start"], offered["since"] < july, page.text.count("<mark>")) == (1550, True, 1)
    preview = admin.client.post(address, offered | {"do": "rules", "floor": ""})
    assert f"Later rules take over on 1 Jul {july.year}" in text_of(preview)
    assert "<mark>" not in preview.text
    later = pool.rules.last().pk
    offered = admin.client.get(address, {"rules": later}).context["rules"].initial
    assert (offered["start"], offered["since"]) == (1000, july)
    assert "<mark>1550</mark> (was 1000)" in admin.client.post(address, {"drop": later}).text


def test_preview_of_a_new_order_names_all_that_is_saved_with_it(admin, pool):
    details = {"do": "details", "name": "elo", "order": "first_day", "least_games": 35}
    details |= {"tie_breaks_0": "spread", "thresholds": "Master 2200", "list_interval": 3}
    page = text_of(admin.client.post(reverse("edit_pool", args=["elo"]), details))
    for change in [
        "First day (was Last day)",
        "35 (was 0)",
        "Spread (was Spread, Buchholz",
        "Master 2200 (was —)",
        "Every quarter (was Never)",
    ]:
        assert change in page


@pytest.fixture
def editing(admin, pool):
    """The address that edits the rules from 2021, which start Cy and Di from 1000."""
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300\nCup,2021-01-05,1,Cy,400,Di,300")
    address = reverse("edit_pool", args=["elo"])
    confirm(admin, address, LOWER | {"since": "2021-01-01"})
    return f"{address}?rules={pool.rules.last().pk}"


@pytest.mark.parametrize(
    ("day", "ann", "cy"), [("2099-07-01", 1563, 1563), ("2020-01-01", 1013, 1013)]
)
def test_edited_rules_move_to_their_new_day(admin, pool, editing, day, ann, cy):
    page = confirm_as_shown(admin, pool, editing, LOWER | {"since": day})
    assert [str(each.since) for each in pool.rules.all()] == ["0001-01-01", day]
    assert (ratings(pool)["Ann"], ratings(pool)["Cy"]) == (ann, cy)
    assert (page.text.count("<mark>"), "(was 1 Jan 2021)" in page.text) == (1, True)
    assert "Later rules" not in page.text


def test_edited_rules_do_not_take_the_place_of_others(admin, editing):
    page = admin.client.post(editing, LOWER | {"since": ""})
    assert "Other rules already apply from that day." in page.text


def test_edit_puts_the_focus_in_the_rules_form(admin, editing):
    [focused] = re.findall(r"<input[^>]* autofocus", admin.client.get(editing).text)
    assert 'name="start"' in focused

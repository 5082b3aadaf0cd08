import re

import pytest
from django.core.management import CommandError
from django.test import Client

from federation.models import Pool, User
from ratings.engine.systems import SYSTEMS
from tests.federation.accounts.signing_in import gets_in
from tests.office import command, text_of
from tournaments.approval.bundle_checks import check_bundle
from tournaments.approval.bundles import Bundle
from tournaments.models import Batch, Revision


@pytest.fixture(autouse=True)
def own_data_folder(settings, tmp_path):
    settings.DATA_DIR = tmp_path


def test_demo_has_a_rated_pool_for_each_system_and_a_sign_in_for_each_role(db):
    sign_ins = re.findall(r"  (\w+) +(\w+)", command("demo").out)
    assert [username for username, _ in sign_ins] == ["director", "officer", "admin"]
    assert all(gets_in(name, password) for name, password in sign_ins)
    assert {pool.system for pool in Pool.objects.all() if pool.live_ratings.exists()} == set(
        SYSTEMS
    )
    assert {each.state for each in Revision.objects.open()} == {"submitted"}


def test_demos_club_pool_has_every_way_in_for_single_games(db):
    command("demo")
    club, officer = Pool.objects.get(slug="club"), Client()
    officer.force_login(User.objects.get(username="officer"))
    assert club.live_ratings.filter(games__gt=500).exists()
    assert Revision.objects.get(name="Kitchen Table League").sections.count() > 10
    sent = club.tournaments.exclude(game_id="")
    assert (sent.exclude(current=None).count(), sent.filter(current=None).count()) == (15, 3)
    desk = text_of(officer.get("/desk/"))
    assert "Games from Lakeland Online" in desk
    assert "Club night, " in desk
    assert officer.get("/office/non-members/").context["lines"]
    evening = Bundle.of(Batch.objects.exclude(evening=None).get())
    checked = check_bundle(evening, list(evening.submitted()))
    assert [len(each.findings) for each in checked if each.findings] == [1]
    assert len(checked) > 5
    assert {each.event.sections[0].games[0].status for each in checked} == {"played"}
    assert checked[-1].event.date > evening.batch.evening


def test_demo_has_a_season_of_qualifiers_with_the_best_five_counting(db, client):
    command("demo")
    [series] = client.get("/api/v1/series").json()["items"]
    rows = client.get(f"/api/v1/series/{series['id']}/rows").json()["items"]
    assert max(len(row["results"]) for row in rows) > 5
    assert max(sum(each["counts"] for each in row["results"]) for row in rows) == 5


def test_demo_leaves_a_real_federation_alone(pool):
    with pytest.raises(CommandError, match="in use"):
        command("demo")

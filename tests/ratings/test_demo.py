import re

import pytest
from django.core.management import CommandError

from federation.models import Pool
from ratings.engine.systems import SYSTEMS
from tests.federation.accounts.signing_in import gets_in
from tests.office import command
from tournaments.models import Revision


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
    assert [each.state for each in Revision.objects.open()] == ["submitted"]


def test_demo_leaves_a_real_federation_alone(pool):
    with pytest.raises(CommandError, match="in use"):
        command("demo")

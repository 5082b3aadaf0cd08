"""A tournament with a starting rating, after its approval."""

import pytest

from tests.office import (
    command,
    send,
)
from tests.ratings.starting_ratings.samples import (
    OPEN,
)
from tests.starting_ratings import STARTS
from tournaments.models import Tournament


@pytest.fixture
def rated(pool):
    send(pool, OPEN, header=STARTS)
    command("recalculate")
    return Tournament.objects.get()

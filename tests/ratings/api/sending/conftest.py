import pytest

from tests.ratings.api.sending.program import Program


@pytest.fixture
def site(pool):
    return Program(pool)


@pytest.fixture
def untrusted(pool):
    return Program(pool, "Club app", trusted=False)

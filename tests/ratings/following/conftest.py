import datetime as dt

import pytest
from django.utils import timezone

from tests.ratings.following.steps import SITE


@pytest.fixture
def mail_is_on(db, settings):
    settings.MAIL_URL, settings.SITE_URL = "smtp://127.0.0.1", SITE


@pytest.fixture
def wait(monkeypatch):
    """Start the clock at noon UTC on 16 March 2020. The function moves it on."""
    real = timezone.now
    shifts = [dt.datetime(2020, 3, 16, 12, tzinfo=dt.UTC) - real()]
    monkeypatch.setattr(timezone, "now", lambda: real() + sum(shifts, dt.timedelta()))
    return lambda **time: shifts.append(dt.timedelta(**time))


@pytest.fixture
def server(mail_is_on, smtp):
    return smtp

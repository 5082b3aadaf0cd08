"""The parameters that several addresses share: a day and a pool."""

import datetime as dt
from typing import Annotated

from ninja.errors import HttpError
from pydantic import BeforeValidator

from federation.models import Pool

Day = Annotated[dt.date, BeforeValidator(dt.date.fromisoformat)]
"""Left to itself, pydantic would take a number as seconds since 1970."""


def find_pool(slug: str) -> Pool:
    if pool := Pool.objects.filter(slug=slug).first():
        return pool
    raise HttpError(404, "There is no such pool.")

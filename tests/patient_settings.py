"""The real settings, for a site whose requests wait for as many seconds as PATIENCE says."""

import os

from federation import patience
from federation.settings import *  # noqa: F403

patience.SECONDS = int(os.environ["PATIENCE"])

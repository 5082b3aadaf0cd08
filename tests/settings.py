"""The real settings, in a data folder that is thrown away."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="ratingdesk-")
for _name in [
    name
    for name in os.environ
    if name.startswith("RATINGDESK_") or name in ("EMAIL_URL", "REDIS_URL")
]:
    if _name != "RATINGDESK_REAL_RESULTS":
        del os.environ[_name]
os.environ["RATINGDESK_DATA"] = _folder.name

from federation.settings import *  # noqa: E402, F403
from federation.settings import DATA_DIR, DATABASES  # noqa: E402

if "DATABASE_URL" not in os.environ:
    DATABASES["default"]["ENGINE"] = "django.db.backends.sqlite3"  # It may make the file.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
SECRET_KEY = GIVEN_KEY = "for the tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

WHITENOISE_AUTOREFRESH = True  # Or every test client would first list all the static files.

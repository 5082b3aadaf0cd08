"""Reading the environment's variables. One that makes no sense stops the process with a message.

The messages are in English, since translations need the settings. None repeats a value, which may
hold a password.
"""

import os
import re
import sys
from collections.abc import Container
from typing import Any, NoReturn
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from environ import Env

_WITH_PASSWORD = re.compile(
    r"""
    (?P<before> [\w+]+://[^:/]*: )
    (?! \d+/[^@]*\?\w+= )  # not a port, with an @ in the options after it
    (?P<password> .*? )
    (?P<after> @[^@/?\#]* (/[^@?\#]*)? (\?\w+=[^\#]*)? )
    """,
    re.VERBOSE,
)


def variable(name: str) -> str:
    value = os.environ.get(name, "")
    if value.startswith("$"):
        sys.exit(f"{name} starts with $, which nothing has expanded. Write its value out.")
    return value


def site_url() -> str:
    url = variable("RATINGDESK_URL").rstrip("/")
    if url and not re.fullmatch(r"https?://[^/\s]+.*", url, re.IGNORECASE):
        _refuse("RATINGDESK_URL", "https://ratings.example.org")
    return url


def mail_url() -> str:
    example = "smtp+tls://user:password@mail.example.org:587"
    return _service_url("EMAIL_URL", Env.EMAIL_SCHEMES, example)


def database() -> dict[str, Any]:
    example = "postgres://ratingdesk:password@127.0.0.1/ratingdesk"
    url = _service_url("DATABASE_URL", Env.DB_SCHEMES, example)
    return dict(Env.db_url_config(url)) if url else {}


def redis_url() -> str:
    """Redis's address. With TLS it asks for the certificate to be checked, which Celery omits."""
    schemes = ["redis", "rediss", "redis+socket"]
    url = _service_url("REDIS_URL", schemes, "redis://127.0.0.1:6379/0")
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return parts._replace(query=urlencode(checks | dict(parse_qsl(parts.query)))).geturl()


def _service_url(name: str, schemes: Container[str], example: str) -> str:
    """A variable's URL, in which the password may be written as it is or percent-encoded."""
    url = variable(name)
    if found := _WITH_PASSWORD.fullmatch(url):
        url = found["before"] + quote(found["password"], safe="%") + found["after"]
    if url and not _is_url(url, schemes):
        _refuse(name, example)
    return url


def _is_url(url: str, schemes: Container[str]) -> bool:
    try:
        parts = urlsplit(url)
        # Reading the port checks it. PostgreSQL may be given several hosts, each with its own.
        return parts.scheme in schemes and ("," in parts.netloc or parts.port != 0)
    except ValueError:
        return False


def _refuse(name: str, example: str) -> NoReturn:
    sys.exit(f"{name} is not an address like {example}")

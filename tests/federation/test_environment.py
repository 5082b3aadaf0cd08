"""The environment's variables are read as they are written, or refused by name."""

import pytest
from kombu.utils.url import parse_url

from federation import environment
from tests.installation import Installation

PASSWORDS = ["a/b", "a#b", "12/3?x", "p@ss:w/rd#1", "$a+b c;[d]", "50%", "åäö"]


def test_secret_key_may_start_with_a_dollar(tmp_path):
    site = Installation(tmp_path, sqlite=True, RATINGDESK_SECRET_KEY="$HOME-and-more")
    script = "from django.conf import settings; print(settings.SECRET_KEY)"
    assert site.run("shell", "-v0", "--command", script).stdout == "$HOME-and-more\n"


@pytest.mark.parametrize(
    ("written", "meant"), [*((each, each) for each in PASSWORDS), ("a%2Fb%2541", "a/b%41")]
)
def test_password_is_read_as_written_or_percent_encoded(monkeypatch, written, meant):
    monkeypatch.setenv("DATABASE_URL", f"postgres://me:{written}@db.example/ours?sslmode=require")
    monkeypatch.setenv("REDIS_URL", f"rediss://:{written}@redis.example:6380/2")
    database, redis = environment.database(), parse_url(environment.redis_url())
    assert [database[each] for each in ("PASSWORD", "HOST", "NAME")] == [
        meant,
        "db.example",
        "ours",
    ]
    assert database["OPTIONS"] == {"sslmode": "require"}
    assert (redis["password"], redis["hostname"], redis["port"]) == (meant, "redis.example", 6380)


@pytest.mark.parametrize("start", ["db.example:5432", "me:secret@db.example"])
def test_at_sign_in_an_option_ends_no_password(monkeypatch, start):
    monkeypatch.setenv("DATABASE_URL", f"postgres://{start}/ours?application_name=a@b")
    assert environment.database()["HOST"] == "db.example"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EMAIL_URL", "me:hush@mail.example"),
        ("EMAIL_URL", "smtp://me:hush@mail.example:port"),
        ("DATABASE_URL", "postgress://me:hush@db.example/ours"),
        ("REDIS_URL", "redis.example:6379"),
        ("RATINGDESK_URL", "ratings.example"),
        ("RATINGDESK_DATA", "$STATE_DIRECTORY"),
    ],
)
def test_value_that_makes_no_sense_is_named_and_not_repeated(tmp_path, name, value):
    done = Installation(tmp_path, sqlite=True, **{name: value}).run("check", check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, line.split()[0], "hush" in line) == (1, name, False)

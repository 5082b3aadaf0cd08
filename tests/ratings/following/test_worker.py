"""Real workers write to a real mail server: several at once, killed midway, and after a restore."""

# ruff: noqa: F811 (the fixtures are those of the test of faults)

import datetime as dt
import re
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.installation import MIGRATE, Installation, eventually, fetch
from tests.ratings.following.steps import FAN, LONG_AGO, SITE
from tests.servers import free_port
from tests.test_faults import (  # noqa: F401
    approve,
    ask,
    broker,
    celery_worker,
    connect,
    kill_all,
    site,
)

pytestmark = pytest.mark.server

RECENT = f"Open,{dt.date.today() - dt.timedelta(days=3)},1,Ann,400,Bo,300"
ADD_POOL = ("add_pool", "elo", "--system", "elo", "--set=tournaments=games")
FOLLOW = """
from ratings.following.follows import ask_to_follow, confirm_follow
ann = Player.objects.get(name="Ann")
for n in range({count}):
    ask_to_follow(ann, f"fan{{n}}@example.invalid", language="en", client="")
    confirm_follow(Follow.objects.latest("pk"))
"""
OVERDUE = """
director = User.objects.create(username="director", role=1, email="d@example.invalid")
gala = Tournament.objects.create(pool=Pool.objects.get(), director=director)
Announcement.objects.create(
    tournament=gala, name="Gala", first_day="2020-01-05", last_day="2020-01-05"
)
"""
SEND = "from ratings.following.sending import send_due_mail; send_due_mail()"


def add_followers(site, mail, count):
    site.environment |= {"EMAIL_URL": mail.url, "RATINGDESK_URL": SITE}
    approve(site, LONG_AGO)
    site.run("shell", "--command", FOLLOW.format(count=count))


def submit(address, /, **fields):
    """Open a page and send its form, as a browser without JavaScript does."""
    open = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())).open
    page = open(address).read().decode()
    fields["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)"', page)[1]
    return open(address, urlencode(fields).encode()).read().decode()


def test_serve_confirms_tells_and_unsubscribes_and_rates_while_the_mail_hangs(tmp_path, mail):
    port = free_port()
    site = Installation(tmp_path).prepare(MIGRATE, ADD_POOL)
    site.environment |= {"EMAIL_URL": mail.url, "RATINGDESK_URL": f"http://127.0.0.1:{port}"}
    approve(site, LONG_AGO)
    with site.serving(port=port):
        submit(f"{site.address}/players/P1/follow/", address=FAN)
        [letter] = eventually(lambda: mail.letters)
        assert "You now follow Ann" in submit(re.search(r"http\S+", letter.get_content())[0])

        mail.is_silent = True
        for number in range(18):  # Each hangs for 5 seconds: in all, longer than the test waits.
            submit(f"{site.address}/players/P2/follow/", address=f"fan{number}@example.invalid")
        eventually(lambda: mail.letters[1:])
        approve(site, RECENT)
        eventually(lambda: b"1563" in fetch(f"{site.address}/players/P1/").read())
        mail.is_silent = False

        [letter] = eventually(lambda: mail.to(FAN)[1:])
        assert "1550 → 1563 (+13)" in letter.get_content()
        stop = letter["List-Unsubscribe"].strip(" <>")
        assert b"No subscription" in fetch(stop, b"List-Unsubscribe=One-Click").read()


def test_serve_reminds_a_director_also_without_the_sites_address(tmp_path, mail):
    site = Installation(tmp_path, EMAIL_URL=mail.url).prepare(MIGRATE, ADD_POOL)
    site.run("shell", "--command", OVERDUE)
    with site.serving():
        [letter] = eventually(lambda: mail.letters)
    assert (letter["To"], letter["Subject"]) == ("d@example.invalid", "Overdue results: Gala")


def test_two_workers_send_each_message_once(site, mail):
    add_followers(site, mail, 20)
    with celery_worker(site), celery_worker(site):
        approve(site, RECENT)
        done = "SELECT count(*) FROM ratings_follow WHERE told_on IS NOT NULL AND due_at IS NULL"
        eventually(lambda: ask(site, done) == [(20,)])
    assert len(mail.letters) == len({each["To"] for each in mail.letters}) == 20


def test_worker_killed_in_mid_message_repeats_none_and_another_sends_the_rest(site, mail):
    add_followers(site, mail, 3)
    approve(site, RECENT)
    mail.is_silent = True
    with celery_worker(site) as worker:
        eventually(lambda: mail.letters)
        kill_all(worker)
    mail.is_silent = False
    with celery_worker(site):
        eventually(lambda: not ask(site, "SELECT 1 FROM ratings_follow WHERE told_on IS NULL"))
        eventually(lambda: len(mail.letters) >= 3)
    assert [each["To"] for each in mail.letters] == [f"fan{n}@example.invalid" for n in range(3)]


def test_restore_keeps_the_follows_and_sends_nothing_again(tmp_path, mail):
    site = Installation(tmp_path).prepare(MIGRATE, ADD_POOL)
    add_followers(site, mail, 1)
    approve(site, RECENT)
    site.run("recalculate", "--pool", "elo")
    site.run("backup", tmp_path / "before.zip")
    site.run("shell", "--command", SEND)
    assert len(mail.letters) == 1

    (tmp_path / "new").mkdir()
    restored = Installation(tmp_path / "new", EMAIL_URL=mail.url, RATINGDESK_URL=SITE)
    restored.run("restore", tmp_path / "before.zip")
    restored.run("shell", "--command", SEND)
    assert len(mail.letters) == 1
    approve(restored, RECENT.replace("Open", "Cup").replace("Bo", "Cy"))
    restored.run("recalculate", "--pool", "elo")
    restored.run("shell", "--command", SEND)
    body = mail.letters[1].get_content()
    assert ("Cup" in body, "Open" in body) == (True, False)

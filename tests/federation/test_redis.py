"""A real Redis that is shared with another app, or reached over TLS."""

import pytest
import redis
from celery import Celery

from tests.installation import MIGRATE, Installation, eventually, fetch
from tests.office import sheet
from tests.servers import Certificate, Redis, free_port

pytestmark = pytest.mark.server

SEND_A_TASK = "from ratings.tasks import keep_schedule; keep_schedule.delay()"


def rate_a_tournament(folder, url):
    site = Installation(folder, REDIS_URL=url).prepare(
        MIGRATE, ("add_pool", "elo", "--system", "elo")
    )
    with site.serving():
        results = site.write("r.csv", sheet("Open,2020-01-05,1,Ann,400,Bo,300"))
        site.run("import_results", results, "--pool", "elo", "--approve")
        eventually(lambda: b"1563" in fetch(f"{site.address}/ratings/elo/").read())


def test_another_apps_task_is_left_alone_and_our_keys_are_our_own(tmp_path):
    with Redis() as broker, redis.Redis.from_url(broker.url) as client:
        with Celery("shop", broker=broker.url, set_as_current=False) as shop:
            shop.send_task("shop.send_invoice")
        theirs = set(client.keys())
        rate_a_tournament(tmp_path, broker.url)
        [task] = client.lrange("celery", 0, -1)
        assert b"shop.send_invoice" in task
        assert {key.partition(b":")[0] for key in set(client.keys()) - theirs} == {b"ratingdesk"}


def redis_with_tls(port, certificate):
    files = ["--tls-cert-file", certificate.with_key, "--tls-key-file", certificate.with_key]
    return Redis("--tls-port", port, "--tls-auth-clients", "no", *files)


def test_ratings_are_made_through_redis_over_tls(tmp_path):
    port, certificate = free_port(), Certificate(tmp_path, "127.0.0.1")
    with redis_with_tls(port, certificate):
        rate_a_tournament(
            tmp_path, f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate.authority}"
        )


@pytest.mark.parametrize(
    ("name", "options"),
    [("127.0.0.1", ""), ("redis.example", "?ssl_ca_certs={0.authority}")],
    ids=["an unknown authority", "another's name"],
)
def test_redis_with_a_wrong_certificate_is_told_nothing(tmp_path, name, options):
    port, certificate = free_port(), Certificate(tmp_path, name)
    url = f"rediss://127.0.0.1:{port}/0{options.format(certificate)}"
    with redis_with_tls(port, certificate) as broker, redis.Redis.from_url(broker.url) as client:
        done = Installation(tmp_path, REDIS_URL=url).run("shell", "-c", SEND_A_TASK, check=False)
        assert "certificate verify failed" in done.stderr
        assert client.keys() == []

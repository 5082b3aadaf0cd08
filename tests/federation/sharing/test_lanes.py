"""A crowd that wants costly answers leaves other pages and kept answers their threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.http import HttpResponse
from django.urls import path
from waitress.server import create_server

from federation.lanes import Lanes
from federation.models import Federation
from federation.sharing.answers import is_costly, shared
from tests.installation import fetch

calls, may_end = [], threading.Event()


def probe(request, name):
    calls.append(name)
    if name.startswith("slow"):
        may_end.wait()
    return HttpResponse(name)


urlpatterns = [path("<name>", shared(probe))]


def site(environ, start_response):
    with closing(connection):
        return WSGIHandler()(environ, start_response)


@pytest.mark.server
@pytest.mark.django_db(transaction=True)
def test_pages_and_kept_downloads_answer_while_twenty_wait_for_whole_lists(settings):
    settings.ROOT_URLCONF, settings.ALLOWED_HOSTS = __name__, ["127.0.0.1"]
    Federation.objects.create(id=1, name="League")
    queued = threading.Semaphore(0)

    class Counted(Lanes):
        def add_task(self, channel):
            super().add_task(channel)
            queued.release()

    lanes = Counted(lambda environ: False, is_costly)
    server = create_server(site, host="127.0.0.1", port=0, _dispatcher=lanes)
    threading.Thread(target=server.run, daemon=True).start()
    address = f"http://127.0.0.1:{server.effective_port}"
    slow = [f"slow{number}" for number in range(20)]
    fetch(f"{address}/kept?download=csv")
    with ThreadPoolExecutor(20) as threads:
        lists = threads.map(fetch, [f"{address}/{name}?all" for name in slow])
        try:
            assert all(queued.acquire(timeout=20) for _ in range(21))
            for quick in ("page", "kept?download=csv"):
                assert fetch(f"{address}/{quick}", timeout=20).status == 200
        finally:
            may_end.set()
        assert {each.status for each in lists} == {200}
    assert sorted(calls) == sorted(["kept", "page", *slow])
    lanes.shutdown()
    server.trigger.pull_trigger(server.close)

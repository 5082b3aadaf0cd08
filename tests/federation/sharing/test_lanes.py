"""A crowd that wants costly answers leaves the other pages their threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from waitress.server import create_server

from federation.lanes import Lanes
from federation.sharing.answers import is_costly
from tests.installation import fetch


@pytest.mark.server
def test_pages_answer_while_twenty_wait_for_whole_lists():
    queued, may_end = threading.Semaphore(0), threading.Event()

    class Counted(Lanes):
        def add_task(self, channel):
            super().add_task(channel)
            queued.release()

    def site(environ, start_response):
        if environ["QUERY_STRING"]:
            may_end.wait()
        start_response("200 OK", [("Content-Length", "0")])
        return []

    lanes = Counted(lambda environ: False, is_costly)
    server = create_server(site, host="127.0.0.1", port=0, _dispatcher=lanes)
    threading.Thread(target=server.run, daemon=True).start()
    address = f"http://127.0.0.1:{server.effective_port}"
    with ThreadPoolExecutor(20) as threads:
        lists = threads.map(fetch, [f"{address}/ratings/elo/?all&n={n}" for n in range(20)])
        try:
            assert all(queued.acquire(timeout=20) for _ in range(20))
            for path in ("/health/", "/ratings/elo/"):
                assert fetch(address + path, timeout=20).status == 200
        finally:
            may_end.set()
        assert {each.status for each in lists} == {200}
    lanes.shutdown()
    server.trigger.pull_trigger(server.close)

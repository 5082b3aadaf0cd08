"""The Celery worker that `serve` keeps beside the site, and the keeping of it."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from federation.celery import app
from federation.subprocesses import start_subprocess

logger = logging.getLogger(__name__)


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Run a worker in a child process, and start another whenever it dies or fails to start."""
    stopping = threading.Event()

    def run_worker() -> int:
        # In a session of its own it gets no Ctrl-C, and ends when its input closes.
        with start_subprocess(
            "ratings.runs.worker", stdin=subprocess.PIPE, start_new_session=True
        ) as worker:
            while worker.poll() is None and not stopping.wait(0.2):
                pass
        return worker.returncode

    def supervise() -> None:
        while not stopping.is_set():
            try:
                trouble = f"ended with code {run_worker()}"
            except Exception as error:  # such as no memory for another process, just now
                trouble = f"could not be started: {error}"
            if not stopping.wait(1):
                logger.error("The worker %s. Starting another.", trouble)

    supervisor = threading.Thread(target=supervise, name="supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _end_with_parent() -> None:
    """End this process when its parent does.

    A run stores its ratings in one transaction, so it is safe to stop anywhere.
    """
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # `serve` has just run Django's checks.
    # The solo pool needs no fork, which Windows lacks.
    app.worker_main(["--quiet", "worker", "--pool=solo", "--without-gossip", "--without-mingle"])

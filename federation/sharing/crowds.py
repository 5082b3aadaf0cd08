"""Many visitors at once: one works an answer out, and costly answers take turns."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

COSTLY_AT_ONCE = 2
PATIENCE = 30.0
"""The seconds that a costly answer waits for its turn."""

_turns = threading.Semaphore(COSTLY_AT_ONCE)
_under_way: dict[str, Future[Any]] = {}


class Crowded(Exception):
    """Too many are waiting for costly answers."""


@contextmanager
def turn_to_work(arrived: float) -> Iterator[None]:
    seconds = arrived + PATIENCE - time.monotonic()
    if seconds <= 0 or not _turns.acquire(timeout=seconds):
        raise Crowded
    try:
        yield
    finally:
        _turns.release()


def once(key: str, work: Callable[[], T]) -> tuple[T, bool]:
    """The work's result, and whether it was done in this thread.

    Those who ask while it is under way wait, and get the same result. If it fails, one takes over.
    """
    own: Future[T | None] = Future()
    while (first := _under_way.setdefault(key, own)) is not own:
        if (theirs := first.result()) is not None:
            return theirs, False
    result = None
    try:
        result = work()
        return result, True
    finally:
        del _under_way[key]
        own.set_result(result)

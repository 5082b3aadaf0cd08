"""Separate threads for pages, costly answers, forms and programs' games: none waits for another."""

import time
from collections.abc import Callable
from typing import Any
from wsgiref.types import WSGIEnvironment

from django.http import HttpRequest
from waitress.task import ThreadedTaskDispatcher

READING = ("GET", "HEAD", "OPTIONS")
ARRIVED = "arrived"
"""A header with the time at which a request began to queue. A client's are all in upper case."""


def arrived_at(request: HttpRequest) -> float:
    """When a request began to queue, by `time.monotonic`. Under another server, that is now."""
    return float(request.META.get(f"HTTP_{ARRIVED}", time.monotonic()))


class Lanes:
    """Takes the place of waitress's one queue of requests. A request in a queue holds no thread."""

    def __init__(
        self, is_relayed: Callable[[WSGIEnvironment], bool], is_costly: Callable[[str, str], bool]
    ) -> None:
        self._is_relayed, self._is_costly = is_relayed, is_costly
        self._reading, self._writing, self._relayed = _lane(8), _lane(8), _lane(1)
        self._costly = _lane(8)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        request.headers[ARRIVED] = str(time.monotonic())
        self._lane_of(request).add_task(channel)

    def _lane_of(self, request: Any) -> ThreadedTaskDispatcher:
        if request.error:
            return self._reading
        # The site gets the path with one slash at its start, however many were sent.
        if self._is_costly(f"/{request.path.lstrip('/')}", request.query):
            return self._costly
        if request.command.upper() in READING:
            return self._reading
        environ = request.headers | {"REQUEST_METHOD": request.command, "PATH_INFO": request.path}
        return self._relayed if self._is_relayed(environ) else self._writing

    def shutdown(self) -> None:
        for lane in (self._reading, self._costly, self._writing, self._relayed):
            lane.shutdown()


def _lane(threads: int) -> ThreadedTaskDispatcher:
    lane = ThreadedTaskDispatcher()
    lane.set_thread_count(threads)
    return lane

"""Separate threads for pages, costly answers, forms and programs' games: none waits for another."""

import time
from collections.abc import Callable
from contextvars import ContextVar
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


class _MustWait(BaseException):
    """It is no `Exception`, so that neither Django nor waitress answers the request."""


_is_first_try = ContextVar("is_first_try", default=False)


def move_to_costly_lane() -> None:
    """Call this before costly work or a wait for it. A first try ends here, and begins again."""
    if _is_first_try.get():
        raise _MustWait


class _FirstTry:
    """A request for a costly answer, which need not queue if there is a copy."""

    def __init__(self, channel: Any, costly_lane: ThreadedTaskDispatcher) -> None:
        self._channel, self._costly_lane = channel, costly_lane
        self.cancel = channel.cancel

    def service(self) -> None:
        _is_first_try.set(True)  # Its lane's threads do nothing else.
        try:
            self._channel.service()
        except _MustWait:
            self._costly_lane.add_task(self._channel)


class Lanes:
    """Takes the place of waitress's one queue of requests. A request in a queue holds no thread."""

    def __init__(
        self, is_relayed: Callable[[WSGIEnvironment], bool], is_costly: Callable[[str, str], bool]
    ) -> None:
        self._is_relayed, self._is_costly = is_relayed, is_costly
        self._reading, self._writing, self._relayed = _lane(8), _lane(8), _lane(1)
        self._first_tries, self._costly = _lane(4), _lane(8)

    def add_task(self, channel: Any) -> None:
        request = channel.requests[0]
        request.headers[ARRIVED] = str(time.monotonic())
        lane = self._lane_of(request)
        task: Any = _FirstTry(channel, self._costly) if lane is self._first_tries else channel
        lane.add_task(task)

    def _lane_of(self, request: Any) -> ThreadedTaskDispatcher:
        if request.error:
            return self._reading
        is_reading = request.command.upper() in READING
        # The site gets the path with one slash at its start, however many were sent.
        if self._is_costly(f"/{request.path.lstrip('/')}", request.query):
            return self._first_tries if is_reading else self._costly
        if is_reading:
            return self._reading
        environ = request.headers | {"REQUEST_METHOD": request.command, "PATH_INFO": request.path}
        return self._relayed if self._is_relayed(environ) else self._writing

    def shutdown(self) -> None:
        for lane in (self._reading, self._first_tries, self._costly, self._writing, self._relayed):
            lane.shutdown()


def _lane(threads: int) -> ThreadedTaskDispatcher:
    lane = ThreadedTaskDispatcher()
    lane.set_thread_count(threads)
    return lane

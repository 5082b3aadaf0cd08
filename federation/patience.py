"""How long a request may wait for locks. The worker and commands wait as long as it takes."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

SECONDS = 5
"""For all of a request's waits together, that for a thread included."""
SECONDS_TO_FINISH = 10
"""What it gets besides once it has saved something, since to stop halfway is worse."""
_MOMENT = 0.02
"""What a wait gets when no time is left."""
_reading_threads = threading.Semaphore(2)
"""So many of the threads that serve pages may wait at once."""


class NoTurn(BaseException):
    """The request has waited long enough, and is cancelled.

    It is no `Exception`, or Django would make it a server error on its way out of a session's save.
    """


@dataclass
class Patience:
    seconds: float
    is_reader: bool = False
    """Whether the request has a thread that pages need. A few pages write, if only to a session."""
    has_saved: bool = False

    def note_saved(self) -> None:
        if not self.has_saved:
            self.has_saved, self.seconds = True, max(self.seconds, 0) + SECONDS_TO_FINISH


_current: ContextVar[Patience | None] = ContextVar("patience", default=None)


def current_patience() -> Patience | None:
    return _current.get()


@contextmanager
def with_patience(patience: Patience) -> Iterator[None]:
    token = _current.set(patience)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def waiting(*, is_counted: bool = True) -> Iterator[float]:
    """Give the seconds that a wait may take, or -1 for no limit, and count those it takes."""
    patience = _current.get()
    if not patience:
        yield -1
        return
    has_thread = patience.is_reader and _reading_threads.acquire(blocking=False)
    may_wait = has_thread or not patience.is_reader
    began = time.monotonic()
    try:
        yield max(patience.seconds if may_wait else 0, _MOMENT)
    finally:
        if is_counted:
            patience.seconds -= time.monotonic() - began
        if has_thread:
            _reading_threads.release()

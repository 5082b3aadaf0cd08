"""Python's cycle collector, around work on a whole history."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause Python's cycle collector.

    A history is millions of small objects with no cycles. Searching them is wasted time.
    """
    if not gc.isenabled():  # Whoever paused it resumes it, perhaps in another thread.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()

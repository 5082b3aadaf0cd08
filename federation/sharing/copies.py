"""The copies of answers, compressed, in caches of a bounded size."""

import gzip
import io
import re
import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import caches
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse

PIECE = 2**20
"""A longer answer is unpacked as it is sent."""
_TAKES_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))")


class Copy(NamedTuple):
    headers: dict[str, str]
    packed: bytes
    length: int

    @classmethod
    def of(cls, response: Any) -> "Copy":
        packed = io.BytesIO()
        with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=3, mtime=0) as file:
            length = sum(map(file.write, response))
        return cls(dict(response.headers), packed.getvalue(), length)

    def response_to(self, request: HttpRequest) -> Any:
        if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
            packing = {"Content-Encoding": "gzip", "Content-Length": len(self.packed)}
            return HttpResponse(self.packed, headers=self.headers | packing)
        headers = self.headers | {"Content-Length": self.length}
        if self.length > PIECE:
            return StreamingHttpResponse(self._pieces(), headers=headers)
        return HttpResponse(gzip.decompress(self.packed), headers=headers)

    def _pieces(self) -> Iterator[bytes]:
        with gzip.open(io.BytesIO(self.packed)) as file:
            while piece := file.read(PIECE):
                yield piece


_lock = threading.Lock()
_stamp: str | None = None
"""That all the copies were made under."""


def drop_outdated(stamp: str | None) -> None:
    """Forget what was made under another stamp. It is never served, but may name the erased."""
    global _stamp
    with _lock:
        if stamp != _stamp:
            _stamp = stamp
            for shelf in settings.SHELVES:
                caches[shelf].clear()


def find(key: str) -> Copy | None:
    return next(filter(None, (caches[shelf].get(key) for shelf in settings.SHELVES)), None)


def keep(key: str, copy: Copy, stamp: str, first_shelf: str) -> None:
    """Put a copy on that shelf, or on the first one after it that takes its size."""
    shelves = list(settings.SHELVES)
    for shelf in shelves[shelves.index(first_shelf) :]:
        most_bytes, _count = settings.SHELVES[shelf]
        if len(copy.packed) <= most_bytes:
            with _lock:
                if stamp == _stamp:
                    caches[shelf].set(key, copy)
            return

"""Having some requests answered by a second process of the site.

Python runs one thread at a time, so fifty games a second would otherwise double every page's time,
and a slow page would hold up the games.
"""

import io
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from federation.subprocesses import start_subprocess

_CUT_OFF = (
    "503 Service Unavailable",
    [("Content-Type", "application/json"), ("Retry-After", "1")],
    b'{"detail": "The request was cut off. Send it again."}',
)


class Relay:
    """The site, with the requests that `is_relayed` picks answered in turn by another process.

    That is started when it is first needed, or has died, and ends when this one does.
    """

    def __init__(
        self, site: WSGIApplication, is_relayed: Callable[[WSGIEnvironment], bool]
    ) -> None:
        self._site, self._is_relayed = site, is_relayed
        self._turn = threading.Lock()
        self._process: Any = None

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not self._is_relayed(environ):
            return self._site(environ, start_response)
        variables = {name: value for name, value in environ.items() if isinstance(value, str)}
        request = variables, environ["wsgi.input"].read()
        with self._turn:
            status, headers, content = self._ask(request)
        start_response(status, headers)
        return [content]

    def _ask(self, request: object) -> Any:
        if not self._process or self._process.poll() is not None:
            # In a session of its own it gets no Ctrl-C.
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            hosts = settings.ALLOWED_HOSTS
            self._process = start_subprocess(__name__, *hosts, start_new_session=True, **pipes)
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._process.kill()
            self._process.wait()
            return _CUT_OFF


def _answer(site: Any, variables: dict[str, str], body: bytes) -> object:
    head: list[object] = []
    environ = {**variables, "wsgi.input": io.BytesIO(body), "wsgi.errors": sys.stderr}
    response = site(environ, lambda *status_and_headers: head.extend(status_and_headers))
    content = b"".join(response)
    response.close()
    return *head, content


if __name__ == "__main__":
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    application = get_wsgi_application()
    settings.ALLOWED_HOSTS = sys.argv[1:]
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(application, *pickle.load(requests)), answers)
            answers.flush()

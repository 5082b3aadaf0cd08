import re
import signal
import sqlite3
from argparse import ArgumentParser
from typing import Any, cast
from wsgiref.types import WSGIEnvironment

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from django.utils.translation import gettext as _
from waitress.server import create_server

from federation.accounts.setup import setup_token
from federation.backups.automatic import backing_up_daily, copy_before_migrating
from federation.installing import make_room
from federation.lanes import Lanes
from federation.relay import Relay
from federation.sharing.answers import is_costly
from federation.static_files import collect_static_files
from ratings.runs.worker import supervised_worker
from tournaments.formats import limits

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_GAMES = re.compile(r"/api/v1/pools/[^/]+/games(/|$)")


def _sends_games(request: WSGIEnvironment) -> bool:
    """One that is too large is refused without being read."""
    is_small = int(request.get("CONTENT_LENGTH") or 0) <= limits.SENT_GAMES_BYTES
    is_write = request["REQUEST_METHOD"] in ("POST", "DELETE")
    return is_write and is_small and bool(_GAMES.match(request["PATH_INFO"]))


class Command(BaseCommand):
    help = "Bring the database up to date, then run the site and its worker until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other machines in")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")

    def handle(self, host: str, port: int, **options: Any) -> None:
        self._migrate()
        collect_static_files()
        proxy: dict[str, Any] = {}
        if settings.SITE_URL:
            headers = {"x-forwarded-for", "x-forwarded-proto"}
            proxy = {"trusted_proxy": "127.0.0.1", "trusted_proxy_headers": headers}
        elif host not in LOOPBACK:
            # On a local network the site has no one name, and is reached by any address it has.
            settings.ALLOWED_HOSTS.append("*")
        try:
            server: Any = create_server(
                Relay(get_wsgi_application(), _sends_games),
                host="127.0.0.1" if host == "localhost" else host,
                port=port,
                _dispatcher=cast(Any, Lanes(_sends_games, is_costly)),
                # Writers who wait keep their connections, and readers must still get one.
                connection_limit=500,
                asyncore_use_poll=True,
                # Room above the upload limit, so that a file just past it gets the form's message.
                max_request_body_size=4 * limits.UPLOAD_BYTES,
                **proxy,
            )
        except (OSError, ValueError) as error:
            text = _("Cannot listen on %(host)s, port %(port)s: %(error)s. Try another --port.")
            raise CommandError(text % {"host": host, "port": port, "error": error}) from None

        shown = "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        address = settings.SITE_URL or f"http://{shown}:{server.effective_port}"
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with supervised_worker(), backing_up_daily():
            self.stdout.write(_("Data folder: %(folder)s") % {"folder": settings.DATA_DIR})
            if token := setup_token():
                link = address + reverse("set_up", args=[token])
                self.stdout.write(_("Set up your federation at %(link)s") % {"link": link})
            self.stdout.write(_("Ratingdesk is at %(link)s/ (Ctrl-C stops it)") % {"link": address})
            self.stdout.flush()
            server.run()

    def _migrate(self) -> None:
        make_room()
        try:
            copy = copy_before_migrating()
        except (OSError, sqlite3.Error) as error:
            text = _("The database was not upgraded, because it could not be copied: %(error)s")
            raise CommandError(text % {"error": error}) from None
        if copy:
            text = _("Upgrading the database. A copy of the old one is in %(file)s.")
            self.stdout.write(text % {"file": copy})
        call_command("migrate", verbosity=0)

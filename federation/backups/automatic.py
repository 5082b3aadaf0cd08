"""The backups in the data folder: daily, asked for by an admin, and from before an upgrade."""

import datetime as dt
import logging
import sqlite3
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _

from federation.backups import schema
from federation.backups.files import UNFINISHED, whole_file
from federation.data_folder import file_lock, give_to_owner
from federation.database import is_sqlite
from federation.models import Player, Pool, User
from federation.refusals import Refused
from federation.subprocesses import start_subprocess

logger = logging.getLogger(__name__)

KEPT = 14
"""Of the daily backups, and as many of those that admins ask for."""
LIFETIME = dt.timedelta(days=14)
"""Of what is not daily. It holds the players who are erased after it, and so must go."""
LOOK_SECONDS = 60
RETRY_SECONDS = 3600

DAILY = "ratingdesk-????-??-??.zip"
ASKED_FOR = "ratingdesk-????-??-??-??????.zip"
BEFORE_UPGRADE = "before-upgrade-*.sqlite3"

failure = ""
"""Why the last try failed. It is in memory, because a full disk could not store it."""


@dataclass(frozen=True)
class SavedFile:
    path: Path
    made_at: dt.datetime
    size: int
    expires: dt.datetime | None

    @property
    def stamp(self) -> str:
        return self.path.stem.removeprefix("ratingdesk-")


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def backup_path(stamp: dt.date | str) -> Path:
    return folder() / f"ratingdesk-{stamp}.zip"


def saved(*patterns: str) -> list[SavedFile]:
    """The files of these kinds, the newest first."""
    found = []
    for pattern in patterns:
        for path in folder().glob(pattern):
            with suppress(FileNotFoundError):  # It was the oldest, and has just gone.
                status = path.stat()
                made_at = dt.datetime.fromtimestamp(status.st_mtime, dt.UTC)
                expires = None if pattern == DAILY else made_at + LIFETIME
                found.append(SavedFile(path, made_at, status.st_size, expires))
    return sorted(found, key=lambda each: each.made_at, reverse=True)


def copy_before_migrating() -> Path | None:
    """Copy an SQLite database that is about to be migrated."""
    applied = schema.applied_migrations()
    if not is_sqlite() or not applied or schema.known_migrations().keys() <= applied:
        return None
    # Named for its version, so that retrying a half-done upgrade spares the copy from before it.
    path = folder() / f"before-upgrade-{len(applied):03}.sqlite3"
    with (
        _own_folder(),
        whole_file(path) as unfinished,
        closing(sqlite3.connect(unfinished)) as copy,
    ):
        connection.connection.backup(copy)
    return path


def back_up_today(save: Callable[[Path], object]) -> None:
    """Make today's backup if it is missing, and only then delete what is old. Never raises."""
    global failure
    try:
        with _own_folder():
            now = timezone.now()
            path = backup_path(now.date())
            if not path.exists() and any(each.objects.exists() for each in (User, Pool, Player)):
                save(path)
                _delete_oldest(DAILY, path)
            for each in saved(ASKED_FOR, BEFORE_UPGRADE):
                if each.expires and each.expires <= now:
                    each.path.unlink()
    except Exception as error:
        failure = str(error) or type(error).__name__
        logger.exception("The daily backup failed.")
    else:
        failure = ""


def back_up_now(asked_at: dt.datetime, save: Callable[[Path], object]) -> None:
    """Make a backup beside the daily ones, and in place of none: they may be from before a slip."""
    try:
        with _own_folder():
            path = backup_path(f"{asked_at:%Y-%m-%d-%H%M%S}")
            if not path.exists():  # a double click, or a job that is taken up again
                save(path)
                _delete_oldest(ASKED_FOR, path)
    except OSError as error:
        raise Refused(_("The backup failed: %(error)s") % {"error": error}) from None


def _delete_oldest(pattern: str, newest: Path) -> None:
    for old in sorted(set(folder().glob(pattern)) - {newest}, reverse=True)[KEPT - 1 :]:
        old.unlink()


def _save_in_subprocess(path: Path) -> None:
    """Run `backup` in a process of its own, since a busy thread would slow every page."""
    pipes: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with start_subprocess("federation.command", "backup", str(path), **pipes) as process:
        said = process.communicate()[1].strip().rpartition("\n")[2]
    if process.returncode:
        raise OSError(said.removeprefix("CommandError: ") or process.returncode)


@contextmanager
def backing_up_daily() -> Iterator[None]:
    stopping = threading.Event()

    def keep_up() -> None:
        while not stopping.is_set():
            back_up_today(_save_in_subprocess)
            connection.close()
            stopping.wait(RETRY_SECONDS if failure else LOOK_SECONDS)

    # Stopping does not wait for a backup: the next start clears away an unfinished one.
    threading.Thread(target=keep_up, name="backups", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


@contextmanager
def _own_folder() -> Iterator[None]:
    """Keep other `serve`s out of the folder, and clear away what a killed one left."""
    with file_lock(settings.DATA_DIR, "backups"):
        folder().mkdir(mode=0o700, exist_ok=True)
        for pattern in (DAILY, ASKED_FOR, BEFORE_UPGRADE):
            for left in folder().glob(f"{pattern}.*{UNFINISHED}*"):
                left.unlink()
        yield
        give_to_owner(settings.DATA_DIR, folder())
        for each in saved(DAILY, ASKED_FOR, BEFORE_UPGRADE):
            give_to_owner(settings.DATA_DIR, each.path)

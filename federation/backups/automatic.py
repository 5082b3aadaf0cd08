"""The backups that `serve` makes unasked, in the data folder."""

import datetime as dt
import logging
import sqlite3
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock

from federation.backups import schema
from federation.backups.files import UNFINISHED, whole_file
from federation.database import is_sqlite
from federation.models import Player, Pool, User
from federation.subprocesses import start_subprocess

logger = logging.getLogger(__name__)

KEPT = 14
LOOK_SECONDS = 60
RETRY_SECONDS = 3600

failure = ""
"""Why the last try failed. It is in memory, because a full disk could not store it."""


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def daily_path(day: dt.date) -> Path:
    return folder() / f"ratingdesk-{day}.zip"


def days() -> list[dt.date]:
    """The days that have a backup, the newest first."""
    found = []
    for path in folder().glob("ratingdesk-????-??-??.zip"):
        with suppress(ValueError):
            found.append(dt.date.fromisoformat(path.stem.removeprefix("ratingdesk-")))
    return sorted(found, reverse=True)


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
    """Make today's backup if it is missing, and only then delete the oldest. Never raises."""
    global failure
    try:
        with _own_folder():
            today = timezone.now().date()
            path = daily_path(today)
            if not path.exists() and any(each.objects.exists() for each in (User, Pool, Player)):
                save(path)
                for old in [day for day in days() if day != today][KEPT - 1 :]:
                    daily_path(old).unlink()
    except Exception as error:
        failure = str(error) or type(error).__name__
        logger.exception("The daily backup failed.")
    else:
        failure = ""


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
    with FileLock(settings.DATA_DIR / "locks" / "backups"):
        folder().mkdir(mode=0o700, exist_ok=True)
        for pattern in ("ratingdesk-????-??-??.zip", "before-upgrade-*"):
            for left in folder().glob(f"{pattern}.*{UNFINISHED}*"):
                left.unlink()
        yield

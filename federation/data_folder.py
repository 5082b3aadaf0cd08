"""The folder that holds all that an installation stores, and that only its owner may read."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

DATABASE = "ratingdesk.sqlite3"
_KEY = "secret-key"
_SUBFOLDERS = {"locks", "backups", "static"}


def stored_key(folder: Path) -> str:
    """The folder's secret key, or nothing if it has none yet."""
    try:
        return (folder / _KEY).read_text().strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except PermissionError as error:
        sys.exit(f"Cannot read {error.filename}. Run this as the user that runs the site.")


def make_data_folder(folder: Path, *, with_database: bool) -> None:
    """Make what is missing of the folder, its secret key and an empty database file."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "locks").mkdir(mode=0o700, exist_ok=True)
    give_to_owner(folder, folder / "locks")
    for lock in (folder / "locks").iterdir():
        if not os.access(lock, os.W_OK):  # as root left them under version 0.1.0
            lock.unlink(missing_ok=True)
    for name in (_KEY, DATABASE) if with_database else (_KEY,):
        if not (folder / name).exists():
            (folder / name).touch(mode=0o600)
            give_to_owner(folder, folder / name)
    with file_lock(folder, _KEY):
        if not stored_key(folder):
            (folder / _KEY).write_text(secrets.token_urlsafe(50))
    make_private(folder)


def give_to_owner(folder: Path, path: Path) -> None:
    """Let the site's user have what root makes in their folder, as SQLite does with its journal."""
    owner = folder.stat()
    if path.lstat().st_uid != owner.st_uid:
        with suppress(PermissionError):  # Only root may give a file away.
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def make_private(folder: Path) -> None:
    """Shut other users out of our files, and out of the folder unless others' folders are in it.

    A slip such as RATINGDESK_DATA=/var/lib must not shut every program out of its own files.
    """
    paths = [folder / name for name in (_KEY, *_SUBFOLDERS)] + list(folder.glob(f"{DATABASE}*"))
    if all(each.name in _SUBFOLDERS for each in folder.glob("*/")):
        paths.append(folder)
    for path in paths:
        with suppress(OSError):  # It is not there, or is a mounted volume that is not ours.
            if not (path.name in _SUBFOLDERS and path.is_symlink()):  # Others may share its target.
                path.chmod(path.stat().st_mode & 0o700)


def file_lock(folder: Path, name: str) -> BaseFileLock:
    """A lock whose file the site can still open after a command that root ran has made it.

    The folder around it keeps everyone else out.
    """
    return FileLock(folder / "locks" / name, mode=0o666)

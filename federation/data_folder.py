"""The folder that holds all that an installation stores."""

import secrets
from pathlib import Path

from filelock import FileLock


def open_data_folder(folder: Path) -> str:
    """Make the folder and its secret key where they are missing, and return the key."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder / "secret-key"
    with FileLock(folder / "locks" / "secret-key"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text().strip()

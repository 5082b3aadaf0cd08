"""Starting another process of the same installation."""

import os
import subprocess
import sys
from typing import Any

from django.conf import settings


def start_subprocess(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[Any]":
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=settings.BASE_DIR,
        env={**os.environ, "RATINGDESK_DATA": str(settings.DATA_DIR)},
        **options,
    )

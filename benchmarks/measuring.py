"""Timing a function or a command."""

import os
import subprocess
import time
from collections.abc import Callable, Mapping

from tests.installation import MANAGE


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_command(environment: Mapping[str, str], *args: object) -> tuple[float, float]:
    """Its seconds, start-up included, and its peak memory in MB."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*MANAGE, *map(str, args)], env=environment, **quiet)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0, args
    return time.perf_counter() - start, usage.ru_maxrss / 1024

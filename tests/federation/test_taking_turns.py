"""On SQLite, a writer that never pauses must not keep another waiting."""

import pytest

from tests.installation import MIGRATE, Installation

WRITE_THRICE = """
import threading
from django.conf import settings
from django.db import transaction
from filelock import Timeout
from federation.data_folder import file_lock
from tests.installation import eventually

def someone_waits():
    try:
        with file_lock(settings.DATA_DIR, "next-writer").acquire(blocking=False):
            return False
    except Timeout:
        return True

def write():
    Club.objects.create(name="Waiting")

with transaction.atomic():
    Club.objects.create(name="First")
    waiting = threading.Thread(target={waiting})
    waiting.start()
    eventually(someone_waits)
Club.objects.create(name="Back")
waiting.join()
print(*Club.objects.order_by("pk"))
"""


@pytest.mark.parametrize("waiting", ["write", "transaction.atomic(write)"])
def test_writer_that_waits_goes_before_one_that_comes_back(tmp_path, waiting):
    site = Installation(tmp_path, sqlite=True).prepare(MIGRATE)
    done = site.run("shell", "--verbosity=0", "--command", WRITE_THRICE.format(waiting=waiting))
    assert done.stdout == "First Waiting Back\n"

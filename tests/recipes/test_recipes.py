"""Follow the manual's recipes for a player field and a list column, in a copy of the source."""

import os
import shutil
import subprocess
import sys

from django.conf import settings

EDITS = [
    (
        "federation/models/players.py",
        "    erased = models.BooleanField(",
        """    pager = models.CharField(_("pager"), max_length=12, blank=True)
    knighted = models.DateField(_("knighted"), null=True, blank=True)
    honour = models.CharField(_("honour"), max_length=4, blank=True)
    undeclared = models.CharField(max_length=9, blank=True)
""",
    ),
    (
        "federation/models/players.py",
        '    Detail("club"',
        '    Detail("pager", headings="beeper"), Detail("knighted"), Detail("honour", True),\n',
    ),
    (
        "ratings/lists/columns.py",
        '    ListColumn("club"',
        """    ListColumn("honour", _("Honour"), str, "player__honour", filter="honour"),
    ListColumn("earlier", _("Before"), float, "before", filter="earlier"),
    ListColumn("never", _("Never"), int, "games", convert=lambda _list: lambda games: None),
""",
    ),
    (
        "ratings/models/lists.py",
        "    club = ",
        "    honour = models.CharField(max_length=4, blank=True)\n",
    ),
]


def test_new_details_and_columns_reach_pages_downloads_api_import_and_erasure(tmp_path):
    for name in ("federation", "tournaments", "ratings", "templates", "static"):
        shutil.copytree(settings.BASE_DIR / name, tmp_path / name)
    for name, before, added in EDITS:
        text = (tmp_path / name).read_text()
        assert text.count(before) == 1
        (tmp_path / name).write_text(text.replace(before, added + before))

    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "tests.settings",
        "PYTHONPATH": str(settings.BASE_DIR),
    }
    environment.pop("DATABASE_URL", None)
    script = "from tests.recipes.with_new_fields import check; check()"
    done = subprocess.run(
        [sys.executable, "-m", "django", "shell", "--command", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("checked\n")

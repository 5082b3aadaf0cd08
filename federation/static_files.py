"""Styles and scripts under names that change with their contents, so that browsers keep them."""

from django.conf import settings
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

from federation.data_folder import file_lock, give_to_owner

_UNUSED = [
    "bootstrap-*",
    "bootstrap.css*",
    "bootstrap.rtl.*",
    "bootstrap/js/*",
    "django_htmx/ext/*",
    "django_tables2",
    "htm*-4.*",
]
"""The libraries' other files, which would take seconds to compress."""


class Storage(CompressedManifestStaticFilesStorage):
    support_js_module_import_aggregation = True

    def stored_name(self, name: str) -> str:
        """What has not been collected is served from where it is installed, by its plain name."""
        return str(self.hashed_files.get(name, name))


def collect_static_files() -> None:
    """Put named and compressed copies in the data folder. Do it before the site is loaded."""
    with file_lock(settings.DATA_DIR, "static"):
        settings.STATIC_ROOT.mkdir(mode=0o700, exist_ok=True)
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=_UNUSED)
        for path in (settings.STATIC_ROOT, *settings.STATIC_ROOT.rglob("*")):
            give_to_owner(settings.DATA_DIR, path)

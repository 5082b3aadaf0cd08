"""For running the site under another WSGI server than `serve`'s own."""

import os

import django
from django.core.wsgi import get_wsgi_application

from federation.installing import open_data_folder
from federation.static_files import collect_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "federation.settings")

django.setup(set_prefix=False)
open_data_folder()
collect_static_files()
application = get_wsgi_application()

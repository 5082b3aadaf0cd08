"""For running the site under another WSGI server than `serve`'s own."""

import os

from django.core.wsgi import get_wsgi_application

from federation.installing import open_data_folder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "federation.settings")

application = get_wsgi_application()
open_data_folder()

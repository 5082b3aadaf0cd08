"""The Celery app. Its tasks are in each app's `tasks` module."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "federation.settings")

app = Celery("ratingdesk")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()

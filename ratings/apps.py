from importlib import import_module

from django.apps import AppConfig
from django.conf import settings


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        import_module("ratings.following.follows")  # It listens for a restore.
        if settings.REDIS_URL:
            import_module("ratings.signals")

"""Reports that a result is wrong."""

import secrets

from django.db import models
from django.urls import reverse

from federation.models import User


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Report(models.Model):
    """Someone's word that a result is wrong. Only staff, and whoever has its link, can read it."""

    tournament = models.ForeignKey("Tournament", models.CASCADE, related_name="reports")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    text = models.TextField()
    sender = models.CharField(max_length=64)
    """A keyed hash of the address that it came from, for the rate limit."""
    at = models.DateTimeField(auto_now_add=True)
    answer = models.TextField(blank=True)
    answered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def get_absolute_url(self) -> str:
        return reverse("report", args=[self.token])

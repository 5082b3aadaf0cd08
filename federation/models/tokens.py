"""The tokens with which programs send results."""

from django.db import models

from federation.models.accounts import User
from federation.models.pools import Pool


class Token(models.Model):
    """A program's key to one pool.

    It acts through a director's account of its own, which has its name and says whether it is
    trusted. So permissions and the log treat it as they treat a person.
    """

    account = models.OneToOneField(User, models.PROTECT, related_name="token")
    pool = models.ForeignKey(Pool, models.PROTECT, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    """The SHA-256 of its secret, which is stored nowhere."""
    made_at = models.DateTimeField(auto_now_add=True)
    used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    spent_until = models.DateTimeField(null=True)
    """When all that it has sent would be through, at the rate that it is allowed."""

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.account.name

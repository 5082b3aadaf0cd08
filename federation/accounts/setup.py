"""The one-time link that sets up an empty installation."""

from django.utils.crypto import salted_hmac

from federation.models import User


def setup_token() -> str | None:
    """The secret part of the set-up link, or None once there is an account.

    It follows from the secret key.
    """
    if User.objects.exists():
        return None
    return salted_hmac("set-up", "", algorithm="sha256").hexdigest()[:32]

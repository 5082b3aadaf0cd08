from argparse import ArgumentParser
from typing import Any

from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from federation.accounts.access import set_password
from federation.accounts.two_factor import remove_device
from federation.installing import location
from federation.management.base import OfficeCommand
from federation.models import User
from federation.refusals import Refused


class Command(OfficeCommand):
    help = "Print a new random password for an account, unlock it and turn two-factor sign-in off."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        user = User.objects.filter(username__iexact=username).first()
        if not user:
            known = ", ".join(User.objects.values_list("username", flat=True))
            text = _("There is no account “%(username)s” in %(place)s. Accounts: %(known)s.")
            raise Refused(text % {"username": username, "place": location(), "known": known or "—"})
        password = get_random_string(16)
        set_password(user, password, by=None)
        self.stdout.write(
            _("New password for %(username)s: %(password)s")
            % {"username": user.username, "password": password}
        )
        if remove_device(user, by=None):
            self.stdout.write(_("Two-factor sign-in is off."))

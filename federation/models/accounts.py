"""Accounts and their roles."""

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from federation.names.folding import LONGEST_NAME


class Role(models.IntegerChoices):
    """What an account may do. Each role may do all that those before it may."""

    DIRECTOR = 1, _("Director")
    OFFICER = 2, _("Officer")
    ADMIN = 3, _("Admin")


class UserManager(BaseUserManager["User"]):
    """People's accounts. No page for accounts, and no way of signing in, finds a token's."""

    def get_queryset(self) -> "models.QuerySet[User]":
        return super().get_queryset().filter(is_token=False)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(
        _("username"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField(_("full name"), max_length=LONGEST_NAME, blank=True)
    email = models.EmailField(_("e-mail"), blank=True)
    role = models.PositiveSmallIntegerField(
        _("role"),
        choices=Role,
        default=Role.DIRECTOR,
        help_text=_(
            "Directors enter their own tournaments. Officers also approve any and keep the "
            "players. Admins also set rules and accounts."
        ),
    )
    trusted = models.BooleanField(
        _("trusted"), default=False, help_text=_("May approve their own tournaments.")
    )
    is_active = models.BooleanField(_("may sign in"), default=True)
    link_number = models.PositiveIntegerField(default=0, editable=False)
    """Password links are signed with it, so raising it ends them."""
    link_expires = models.DateTimeField(null=True, editable=False)
    is_token = models.BooleanField(default=False, editable=False)
    """Whether it is the account that a `Token` acts through."""

    objects = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["username"]
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="username_in_any_case",
                violation_error_message=_("This username is taken."),
            )
        ]

    def __str__(self) -> str:
        if self.is_token:
            return gettext("%(name)s (token)") % {"name": self.name}
        return self.name or self.username

    @property
    def is_officer(self) -> bool:
        return self.role >= Role.OFFICER

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN

    @property
    def has_fresh_link(self) -> bool:
        return bool(self.link_expires and self.link_expires > timezone.now())

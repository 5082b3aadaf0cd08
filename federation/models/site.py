"""The federation itself: its name, language, texts and logo."""

import datetime as dt
import hashlib
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from federation import stamp
from federation.colours import stylesheet
from federation.names.folding import LONGEST_NAME


class Federation(models.Model):
    """The federation's name and settings, in the one row that set-up makes."""

    name = models.CharField(_("name of the federation"), max_length=LONGEST_NAME)
    language = models.CharField(
        _("language"),
        max_length=8,
        choices=settings.LANGUAGES,
        default="en",
        help_text=_("For readers whose browser asks for none of these."),
    )
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    colour = models.CharField(
        _("colour"),
        max_length=7,
        default="#12506a",
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z")],
    )
    logo_stamp = models.CharField(max_length=12, blank=True)
    """Changes with the logo, and is empty without one."""
    contact = models.TextField(_("contact"), max_length=5000, blank=True)
    privacy = models.TextField(_("privacy"), max_length=50_000, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_federation")]

    @classmethod
    def current(cls) -> "Federation":
        """The stored row or, before set-up, an unsaved stand-in."""
        return cls.objects.first() or cls(id=1, name="Ratingdesk")

    @classmethod
    def today(cls) -> dt.date:
        """Today in the federation's time zone, which commands and workers have not activated."""
        return cls.current().now().date()

    @property
    def colours_stamp(self) -> str:
        """Changes with the stylesheet of the federation's colours, as a new release may make it."""
        return hashlib.sha256(stylesheet(self.colour).encode()).hexdigest()[:12]

    def now(self) -> dt.datetime:
        return dt.datetime.now(ZoneInfo(self.time_zone))


class Stamp(models.Model):
    """The one row that says which state the public data is in. Only `stamp.py` writes it."""

    value = models.CharField(max_length=32)

    class Meta:
        db_table = stamp.TABLE


class Logo(models.Model):
    """The federation's logo. It is not in the federation's row, which every request reads."""

    content = models.BinaryField()
    content_type = models.CharField(max_length=20)

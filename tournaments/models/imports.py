"""Files that wait to be imported, and the imports that were made."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from federation.models import Pool, User


class Batch(models.Model):
    """One import, with what is needed to undo it."""

    pool = models.ForeignKey(Pool, models.PROTECT, null=True, related_name="+")
    files = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)
    added = models.JSONField(default=dict)
    """The ids of the players, clubs, aliases and outside ids that it added or found tentative, by
    model name. Also those of the merges by which it gave numbers."""
    listed = models.JSONField(default=dict)
    """Likewise all that its player list has. None of these goes while it stands.

    Also its set ratings, which another list can have too."""
    overwritten = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    """By player, the details that its list gave, each as it was before and after."""
    evening = models.DateField(null=True)
    """The day of a club night, which was typed and came in no file."""
    key = models.CharField(max_length=36, blank=True, default="")
    """In the address of a club night's page, so that sending that twice makes one batch."""

    class Meta:
        ordering = ["-id"]


class Upload(models.Model):
    """Files that wait to be reviewed. They are deleted when they are imported."""

    class Content(models.TextChoices):
        RESULTS = "results", _("Results")
        PLAYERS = "players", _("Player list")
        OFFICIAL = "official", _("Official list")

    content = models.CharField(max_length=10, choices=Content)
    pool = models.ForeignKey(Pool, models.CASCADE, null=True, related_name="+")
    owner = models.ForeignKey(User, models.CASCADE, related_name="uploads")
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        """What was sent: a folder or a ZIP stands for its files."""
        names = self.files.values_list("name", flat=True)
        return ", ".join(dict.fromkeys(name.partition("/")[0] for name in names))

    def get_absolute_url(self) -> str:
        return reverse("review_upload", args=[self.pk])


class UploadedFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.TextField()
    content = models.BinaryField()

    class Meta:
        ordering = ["id"]

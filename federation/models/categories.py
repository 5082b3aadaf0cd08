"""Categories of players that officers define, such as women or students."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from federation.models.players import Player

MOST_CATEGORIES = 50
"""A list gives each a bit of one 64-bit number."""


class Category(models.Model):
    name = models.CharField(_("Name"), max_length=40, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class PlayerCategory(models.Model):
    """That a player is in a category."""

    category = models.ForeignKey(Category, models.CASCADE, related_name="players")
    player = models.ForeignKey(Player, models.CASCADE, related_name="categories")
    entered_as = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    """The merged record that it came from, so that the merge can be undone."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["category", "player"], name="once_in_a_category")
        ]

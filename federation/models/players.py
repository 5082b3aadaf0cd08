"""Players with their details, spellings and outside ids, and their clubs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Length
from django.db.models.lookups import Exact
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from federation.database import in_order
from federation.models.named import Named, NamedQuerySet
from federation.names.folding import LONGEST_NAME, fold, id_key, name_key, tidy, username_key
from federation.names.search import LONGEST_QUERY, best_matches, clues_for
from federation.names.spelling import search_texts, spelled
from federation.stock_texts import NameField


class Club(Named):
    name = models.CharField(_("Name"), max_length=LONGEST_NAME)
    key = models.TextField(unique=True, editable=False)
    tentative = models.BooleanField(default=False)
    """Nothing that stands confirms it, so it goes once it is empty."""

    objects = NamedQuerySet.as_manager()

    class Meta:
        ordering = ["key"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.pk])

    @staticmethod
    def keys_for(name: str) -> dict[str, str]:
        return {"key": fold(name)}


class PlayerQuerySet(NamedQuerySet["Player"]):
    def current(self) -> Self:
        """The players without the records that were merged into another."""
        return self.filter(merged_into=None)

    def unused(self) -> Self:
        """The records that no entry, rating, list or other record refers to, merged or not."""
        own = self.filter(entries=None, set_ratings=None, history=None, listings=None)
        own = own.filter(awards=None, merged_awards=None)
        own = own.filter(placings=None, merged_placings=None)
        own = own.filter(frozen_lines=None, merged_frozen_lines=None)
        own = own.filter(memberships=None, merged_memberships=None)
        return own.filter(merged=None, merged_entries=None, merged_set_ratings=None)

    def search(
        self, query: str, *, most: int | None = None, forgiving: bool = True
    ) -> list["Player"]:
        """The player with this id or this very name, then those who fit, the best first.

        Every search box for players uses this. `forgiving` allows typing mistakes.
        """
        id = id_key(query[:LONGEST_QUERY])
        # The length has an index. SQLite ignores the case of ASCII letters only.
        in_any_case = Q(Exact(Length("public_id"), len(id)), public_id__iexact=id)
        in_any_case |= Q(public_id__in=[id.upper(), id.lower()])
        by_id = Player.objects.filter(in_any_case).order_by()
        pks = [each.survivor.pk for each in by_id]
        pks += [each.pk for each in Player.objects.written_as(query)]
        pks += best_matches(query, searchable_names(clues_for(query)), forgiving=forgiving)
        return in_order(self.current().select_related("club"), list(dict.fromkeys(pks)), most)

    def with_usernames(self) -> Self:
        """Those whose first result is in a pool of usernames, which is what named them."""
        own = Player.objects.filter(pk=OuterRef("pk")).order_by("entries__id")
        names = own.values("entries__section__revision__tournament__pool__names")[:1]
        return self.filter(Exact(Subquery(names), "usernames")).order_by()

    def only_usernames(self) -> Self:
        """Those whose name is one word, and who play only in pools of usernames."""
        own = Player.objects.filter(pk=OuterRef("pk"))
        elsewhere = own.filter(entries__section__revision__tournament__pool__names="people")
        return self.with_usernames().exclude(name__contains=" ").exclude(Exists(elsewhere))

    def meant_by(self, name: str, *, usernames: bool) -> list["Player"]:
        """Those whom a name means in a pool. A username answers only to its own spelling."""
        called, key = self.called(name), username_key(name)
        if usernames:
            spelled = Alias.objects.filter(key=name_key(name), tentative=False)
            pks = {each.player_id for each in spelled if username_key(each.name) == key}
            return [each for each in called if each.pk in pks or username_key(each.name) == key]
        strict = set(called.filter(key=name_key(name)).only_usernames())
        return [each for each in called if each not in strict or username_key(each.name) == key]

    def written_as(self, name: str) -> list["Player"]:
        """Those whose name is this very text or, if there are none, differs from it only in case.

        Usernames such as Vasya_77 and Vasya-77 have one key, and only this tells them apart.
        """
        name = tidy(name[:LONGEST_NAME])
        alike = self.current().filter(key=name_key(name), erased=False)
        found = [each for each in alike if username_key(each.name) == username_key(name)]
        return [each for each in found if each.name == name] or found

    def called(self, name: str) -> Self:
        """Those who have exactly this name, as their own or as another spelling."""
        key = name_key(name)
        aliases = Alias.objects.filter(key=key, tentative=False).values("player")
        return self.current().filter(Q(key=key) | Q(pk__in=aliases), erased=False)


def searchable_names(pieces: Iterable[str]) -> list[tuple[int, str]]:
    """By player, the names that hold one of these pieces, and every confirmed spelling."""
    likely = Q.create([("search_text__contains", piece) for piece in pieces], Q.OR)
    return [
        *Player.objects.filter(likely, erased=False).order_by().values_list("pk", "name"),
        *Alias.objects.filter(tentative=False).order_by().values_list("player", "name"),
    ]


@dataclass(frozen=True)
class Detail:
    """A column of `Player` that describes the person.

    The forms, the pages, the API, the import and export of player lists, and erasing all go by it.
    """

    name: str
    is_public: bool = False
    headings: str = ""
    """What else than its name a sheet may call it, with commas between."""

    @property
    def field(self) -> Any:
        return Player._meta.get_field(self.name)

    @property
    def label(self) -> str:
        return str(capfirst(self.field.verbose_name))


DETAILS = [
    Detail("club", is_public=True, headings="klub, oddiel, klubb, förening, клуб"),
    Detail(
        "country",
        is_public=True,
        headings="federation, fed, krajina, štát, land, страна, федерация",
    ),
    Detail(
        "birth_year",
        headings="year of birth, born, birth date, date of birth, dob, rok narodenia,"
        "dátum narodenia, födelseår, född, födelsedatum, год рождения, дата рождения",
    ),
]


class Player(Named):
    public_id = models.CharField(_("id"), max_length=40, unique=True)
    name = NameField(pgettext_lazy("of a person", "Name"), max_length=LONGEST_NAME)
    key = models.TextField(db_index=True, editable=False)
    search_text = models.TextField(editable=False)
    """The name as search reads it, so that the database can make the first cut."""
    club = models.ForeignKey(
        Club, models.SET_NULL, null=True, blank=True, related_name="players", verbose_name=_("club")
    )
    country = models.CharField(_("country"), max_length=40, blank=True)
    birth_year = models.PositiveSmallIntegerField(
        _("birth year"), null=True, blank=True, help_text=_("Optional, and never public.")
    )

    unlisted = models.BooleanField(
        _("unlisted"), default=False, help_text=_("For a guest: rated, but left off the lists.")
    )
    tentative = models.BooleanField(default=False)
    """In no approved results, player list or officer's edit, so they go once they are unused."""
    erased = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="merged")

    objects = PlayerQuerySet.as_manager()

    class Meta:
        ordering = ["key", "id"]
        indexes = [
            models.Index(fields=["id"], condition=Q(unlisted=True), name="guests"),
            models.Index(Length("public_id"), "public_id", name="ids_by_length"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("player", args=[self.public_id])

    @staticmethod
    def keys_for(name: str) -> dict[str, str]:
        return {"key": name_key(name), "search_text": next(search_texts(spelled([name])))}

    @property
    def details(self) -> dict[Detail, Any]:
        """The details that are filled in, as a page shows them."""
        shown = {}
        for detail in DETAILS:
            if (value := getattr(self, detail.name)) not in (None, ""):
                shown[detail] = dict(detail.field.flatchoices).get(value, value)
        return shown

    def plain_detail(self, name: str) -> Any:
        """A detail as a file or the API has it: the club by its name, and a blank as None."""
        value = getattr(self, name)
        if isinstance(value, Club):
            return value.name
        return None if value == "" else value

    @property
    def survivor(self) -> "Player":
        """The record that stands for this person now."""
        return self.merged_into.survivor if self.merged_into else self

    def with_merged(self) -> list["Player"]:
        return [self, *(each for merged in self.merged.all() for each in merged.with_merged())]

    @property
    def label(self) -> str:
        """The name with what tells namesakes apart."""
        return f"{self.name} ({self.public_id})"


class Alias(Named):
    """Another spelling of a player's name, which files may use."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    name = models.CharField(max_length=LONGEST_NAME)
    key = models.TextField(db_index=True)
    entered_as = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    """The merged record that it came from, so that the merge can be undone."""
    tentative = models.BooleanField(default=False)
    """So far only drafts have it, and it goes with them."""

    objects = NamedQuerySet.as_manager()

    class Meta:
        ordering = ["key"]
        constraints = [models.UniqueConstraint(fields=["player", "key"], name="alias_once")]

    @staticmethod
    def keys_for(name: str) -> dict[str, str]:
        return {"key": name_key(name)}


class OutsideId(models.Model):
    """The id that another body gives a player, with its scheme: "fide:1503014"."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="outside_ids")
    value = models.CharField(max_length=60, unique=True)
    entered_as = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    """The merged record that it came from, so that the merge can be undone."""
    tentative = models.BooleanField(default=False)
    """So far only drafts have it, and it goes with them."""

    class Meta:
        ordering = ["value"]

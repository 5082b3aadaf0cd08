from typing import Any

from django.db import migrations, models
from django.db.models import Value
from django.db.models.functions import Concat, Length, Substr

ERASED = ("Erased player", "Anonymiserad spelare", "Anonymizovaný hráč", "Удалённый игрок")
REASONS = {
    "<listed>": (
        "Taken over from a rating list.",
        "Övertagen från en ratinglista.",
        "Prevzaté z rebríčka.",
        "Перенесён из рейтинг-листа.",
    ),
    "<resent>": (
        "A corrected file was sent.",
        "En rättad fil skickades.",
        "Bol odoslaný opravený súbor.",
        "Прислан исправленный файл.",
    ),
}
BEFORE_AN_EVENT = (
    "As given in the results of ",
    "Enligt resultaten från ",
    "Podľa výsledkov podujatia ",
    "Как указано в результатах: ",
)


def code_stock_texts(apps: Any, schema_editor: Any) -> None:
    """Store the site's own words as codes, which are read in any language."""
    for model in ("federation.Player", "ratings.ListRow"):
        apps.get_model(model).objects.filter(name__in=ERASED).update(name="<erased>")
    for model in ("ratings.SetRating", "tournaments.Revision", "federation.Change"):
        rows = apps.get_model(model).objects
        for code, texts in REASONS.items():
            rows.filter(reason__in=texts).update(reason=code)
        for words in BEFORE_AN_EVENT:
            event = Substr("reason", len(words) + 1, Length("reason") - len(words) - 1)
            given = rows.filter(reason__startswith=words, reason__endswith=".")
            given.update(reason=Concat(Value("<filed>"), event, output_field=models.TextField()))


def mark_what_merges_gave(apps: Any, schema_editor: Any) -> None:
    """Mark the spellings that each merge copied, and move the outside ids that it left behind.

    Saving the kept player's page made its spellings anew, so those are known by their keys.
    """
    aliases = apps.get_model("federation", "Alias").objects
    outside_ids = apps.get_model("federation", "OutsideId").objects
    for merge in apps.get_model("ratings", "Merge").objects.order_by("pk"):
        source, target = merge.source, merge.source.merged_into
        if merge.aliases:
            keys = [source.key, *source.aliases.values_list("key", flat=True)]
            since = aliases.filter(player=target, key__in=keys, pk__gte=min(merge.aliases))
            since.update(entered_as=source)
        outside_ids.filter(player=source, entered_as=None).update(entered_as=source)
        outside_ids.filter(player=source).update(player=target)


def list_what_imports_added(apps: Any, schema_editor: Any) -> None:
    """Let each import that stands keep what it added, should a later one have it and be undone."""
    for batch in apps.get_model("tournaments", "Batch").objects.exclude(added={}):
        batch.added.pop("replaced_draft", None)
        batch.listed = batch.added
        batch.save(update_fields=["added", "listed"])


class Migration(migrations.Migration):

    dependencies = [
        ('ratings', '0002_fields'),
        ('tournaments', '0003_stored_values'),
    ]

    operations = [
        migrations.RunPython(code_stock_texts),
        migrations.RunPython(mark_what_merges_gave),
        migrations.RunPython(list_what_imports_added),
        migrations.RemoveField(model_name='merge', name='aliases'),
    ]

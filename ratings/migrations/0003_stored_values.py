import hashlib
import re
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from django.db import migrations, models, transaction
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
LONGEST_PIECE = 2**18
LANDMARK = re.compile(
    rb'[]}],"(listing|set_ratings|sections|list)":'
    rb'|,\["[^"]*","(\d{4}-\d\d)-'
    rb'|,\{"day":"(\d{4}-\d\d)-'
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


def cut(file: bytes) -> Iterator[bytes]:
    """As 0.2.0 cuts a new proof, so that the next list shares these pieces."""
    places, last = [0], None
    for landmark in LANDMARK.finditer(file):
        if landmark.groups() != last:
            places.append(landmark.start())
            last = landmark.groups()
    for start, end in pairwise([*places, len(file)]):
        for at in range(start, end, LONGEST_PIECE):
            yield file[at : min(at + LONGEST_PIECE, end)]


def cut_proofs(apps: Any, schema_editor: Any) -> None:
    """Store what proofs share once, with one proof in memory at a time."""
    proofs = apps.get_model("ratings", "Proof").objects
    pieces = apps.get_model("ratings", "ProofPiece").objects
    ids: dict[str, int] = {}

    def id_of(piece: bytes) -> int:
        digest = hashlib.sha256(piece).hexdigest()
        if digest not in ids:
            ids[digest] = pieces.create(digest=digest, content=zlib.compress(piece)).pk
        return ids[digest]

    for pk in list(proofs.order_by("pk").values_list("pk", flat=True)):
        content = bytes(proofs.get(pk=pk).content)
        try:
            file = zlib.decompress(content)
        except zlib.error:
            # It stops no upgrade. What there is of it is kept, and without a digest never served.
            order, digest = [id_of(content)], ""
        else:
            order, digest = list(map(id_of, cut(file))), hashlib.sha256(file).hexdigest()
        proofs.filter(pk=pk).update(pieces=order, digest=digest, content=b"")

    database = schema_editor.connection

    def give_back_space() -> None:
        with database.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    if database.vendor == "postgresql":
        database.check_constraints()  # It alters no table that has checks pending.
    elif ids:
        transaction.on_commit(give_back_space, robust=True)  # A full disk only leaves it large.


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
        migrations.RunPython(cut_proofs),
        migrations.RemoveField(model_name='proof', name='content'),
        migrations.AlterField(model_name='proof', name='pieces', field=models.JSONField(default=list)),
        migrations.AlterField(model_name='proof', name='digest', field=models.CharField(default='', max_length=64)),
    ]

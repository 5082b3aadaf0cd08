from typing import Any

import django.core.serializers.json
from django.db import migrations, models

ABOUT_A_ROUND = ("against", "forfeit", "repeated", "twice", "typo")


def number_named_rounds(apps: Any, schema_editor: Any) -> None:
    """In the keys of acknowledged warnings, put a named round's place for its name.

    A key whose round no longer has that name goes, as after a person was erased from it.
    """
    for revision in apps.get_model("tournaments", "Revision").objects.exclude(acknowledged=[]):
        places = named_rounds(revision)
        keys = []
        for key in revision.acknowledged:
            code, _, rest = key.partition(":")
            name, _, ids = rest.rpartition(":")
            if code in ABOUT_A_ROUND and is_named(name):
                keys += [f"{code}:#{each.index(name) + 1}:{ids}" for each in places if name in each]
            else:
                keys.append(key)
        revision.acknowledged = keys
        revision.save(update_fields=["acknowledged"])


def named_rounds(revision: Any) -> list[list[str]]:
    """For each section, its named rounds in order."""
    found = []
    for section in revision.sections.all():
        names = section.games.order_by("position").values_list("round", flat=True)
        found.append(list(dict.fromkeys(filter(is_named, names))))
    return found


def is_named(round: str) -> bool:
    return bool(round) and not (round.isascii() and round.isdigit())


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0001_initial'),
    ]

    operations = [
        migrations.AlterModelOptions(name='game', options={'base_manager_name': 'objects'}),
        migrations.AlterField(
            model_name='batch',
            name='overwritten',
            field=models.JSONField(default=dict, encoder=django.core.serializers.json.DjangoJSONEncoder),
        ),
        migrations.RunPython(number_named_rounds),
    ]

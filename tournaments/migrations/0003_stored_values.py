from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef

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


def settle_abandoned_games(apps: Any, schema_editor: Any) -> None:
    """Mend the games whose point went to a player who gave up, and move no rating.

    Where the system rates points, the result that it rated is written down. Elsewhere the point
    goes to the best of the others, and the entries' counts follow.
    """
    games = apps.get_model("tournaments", "Game").objects
    entries = apps.get_model("tournaments", "Entry").objects
    undecided = games.filter(result="", status="played").exclude(abandoned="")
    for game in undecided.select_related("section__revision__tournament__pool"):
        seats = [seat for seat in "1234" if getattr(game, f"entry{seat}_id")]
        scores = {seat: getattr(game, f"score{seat}") for seat in seats}
        stayed = {seat: scores[seat] for seat in seats if seat not in game.abandoned}
        before, after = best_of(scores), best_of(stayed or scores)
        if before == after:
            continue
        if len(seats) == 2 and not game.section.revision.tournament.pool.rates_abandoned:
            games.filter(pk=game.pk).update(result={"1": "1-0", "2": "0-1", "12": "1/2-1/2"}[before])
            continue
        for seat in seats:
            old, new = counted_as(seat, before), counted_as(seat, after)
            if old != new:
                entry = entries.filter(pk=getattr(game, f"entry{seat}_id"))
                entry.update(**{old: F(old) - 1, new: F(new) + 1})


def best_of(scores: dict[str, int]) -> str:
    return "".join(seat for seat, score in scores.items() if score == max(scores.values()))


def counted_as(seat: str, best: str) -> str:
    return "won" if seat == best else "drawn" if seat in best else "lost"


def copy_match_dates(apps: Any, schema_editor: Any) -> None:
    current = apps.get_model("tournaments", "Revision").objects.filter(pk=OuterRef("current"))
    matches = apps.get_model("tournaments", "Tournament").objects.filter(current__kind="match")
    matches.update(match_date=current.values("date"), match_time=current.values("time"))


class Migration(migrations.Migration):

    dependencies = [
        ('tournaments', '0002_fields'),
    ]

    operations = [
        migrations.RunPython(number_named_rounds),
        migrations.RunPython(settle_abandoned_games),
        migrations.RunPython(copy_match_dates),
    ]

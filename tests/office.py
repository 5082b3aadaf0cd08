"""What the tests do again and again, done as a user would: by command or by page."""

import csv
import html
import io
import re
import tempfile
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from federation.models import Player, Pool
from tests.folders import as_bytes
from tournaments.models import Revision

HEADER = "tournament,date,round,player1,score1,player2,score2"


class Printed(NamedTuple):
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


def command(*args):
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, args), stdout=out, stderr=err)
    return Printed(out.getvalue(), err.getvalue())


def make_pool(system, slug=None, **settings):
    assignments = [f"--set={key}={value}" for key, value in settings.items()]
    command("add_pool", slug or system, "--system", system, *assignments)
    return Pool.objects.get(slug=slug or system)


def with_file(name, text, *args):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet.csv")
        path.write_text(text, encoding="utf-8")
        return command(name, path, *args)


def sheet(rows, header=HEADER):
    return "\n".join([header, dedent(rows).strip(), ""])


def send(pool, rows, *flags, header=HEADER, approve=True):
    flags = [*flags, "--approve"] if approve else flags
    return with_file("import_results", sheet(rows, header), "--pool", pool.slug, *flags)


def rate(pool, rows, **how):
    send(pool, rows, **how)
    command("recalculate")


def send_players(text, *flags):
    return with_file("import_players", dedent(text).strip(), *flags)


def ratings(pool):
    rows = command("export_ratings", "--pool", pool.slug).rows
    return {row["player"]: float(row["rating"]) for row in rows}


def player(public_id):
    return Player.objects.get(public_id=public_id)


def player_named(name):
    return Player.objects.get(name=name)


def id_of(name):
    return player_named(name).public_id


def upload(user, pool, text, name="sheet.csv", page="upload_results"):
    """Send a file, and return the address of its review page."""
    data = {"pool": pool.pk if pool else "", "files": SimpleUploadedFile(name, as_bytes(text))}
    return user.client.post(reverse(page), data).url


def draft(user, pool, rows, header=HEADER):
    user.client.post(upload(user, pool, sheet(rows, header)), {"do": "import"})
    return Revision.objects.latest("pk")


def typed_draft(user, pool, entrants=()):
    """Start the only draft by hand, and enter the players with these ids."""
    details = {"name": "Open", "date": "2020-01-05", "pool": pool.pk}
    user.client.post(reverse("new_tournament"), details)
    revision = Revision.objects.get()
    for public_id in entrants:
        user.client.post(reverse("entrants", args=[revision.pk, 1]), {"player": public_id})
    return revision


def press(user, address, action, **fields):
    """Open an upload's review page, fill it in, and press a button."""
    shown = re.findall(r'name="shown" value="(.*?)"', user.client.get(address).text)
    return user.client.post(address, {"do": action, "shown": shown, **fields}, follow=True)


def decide(user, revision, action, **fields):
    """Open the review page, tick what it asks for, and press a button."""
    address = reverse("review", args=[revision.pk])
    page = user.client.get(address).content.decode()
    ticks = dict.fromkeys(re.findall(r'name="(checked_\w+)"', page), "on")
    revision.refresh_from_db()
    data = {"do": action, "version": revision.version, **ticks, **fields}
    response = user.client.post(address, data, follow=True)
    revision.refresh_from_db()
    return response


def confirm(user, address, data):
    """Send a form that answers with a preview, and confirm that. Returns the preview."""
    preview = user.client.post(address, data)
    user.client.post(address, data | {"previewed": preview.context["stamp"]})
    return preview


def player_page(user, public_id):
    """A player's edit page, as the browser would send it unchanged."""
    form = user.client.get(reverse("edit_player", args=[public_id])).context["form"]
    data = {}
    for field in form:
        if field.value() not in (None, False):
            data[field.name] = field.value()
        if field.field.show_hidden_initial:
            data[field.html_initial_name] = "" if field.value() is None else field.value()
    return data


def edit_player(user, public_id, page=None, **typed):
    """Type into a player's edit page, or into one that was opened earlier, and save."""
    data = (page or player_page(user, public_id)) | typed
    return user.client.post(reverse("edit_player", args=[public_id]), data, follow=True)


def round_address(revision, name="1", position=1):
    return f"{reverse('round', args=[revision.pk, position])}?round={name}"


def row_fields(index, row):
    """A game's fields, from player, score, player, score …, and perhaps a dict of others."""
    *cells, more = row if isinstance(row[-1], dict) else (*row, {})
    names = [f"{part}{seat}" for seat in (1, 2, 3, 4) for part in ("player", "score")]
    fields = dict(zip(names, cells, strict=False)) | more
    return {f"games-{index}-{name}": value for name, value in fields.items()}


def round_data(user, address, *rows):
    """A round's form as it is now, filled in with rows of player, score, player, score."""
    data = {"seen": user.client.get(address).context["seen"]}
    data |= {"games-TOTAL_FORMS": len(rows), "games-INITIAL_FORMS": 0}
    for index, row in enumerate(rows):
        data |= row_fields(index, row)
    return data


def save_round(user, revision, name, *rows, position=1):
    address = round_address(revision, name, position)
    return user.client.post(address, round_data(user, address, *rows), follow=True)


def text_of(response):
    """What a reader sees of a page, with single spaces."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())

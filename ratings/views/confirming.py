"""The page that shows what a change would do to the live lists, before it is made."""

from collections.abc import Callable, Iterable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from federation.database import snapshot, writing
from federation.models import Player, Pool
from ratings.models import pool_decimals
from ratings.previews.projection import Alteration, effect_of


def preview_then(
    request: HttpRequest, title: str, alterations: Iterable[Alteration], write: Callable[[], object]
) -> HttpResponse | None:
    """Answer a sent form with its preview, which sends the same form again when it is confirmed.

    Returns None once the write is done, which happens only if no pool has changed in between.
    """
    alterations = list(alterations)
    pools = Pool.objects.filter(pk__in=[each.pool.pk for each in alterations])

    def stamp() -> str:
        return " ".join(["seen", *map(str, pools.values_list("version", flat=True))])

    if "previewed" in request.POST:
        with writing():
            if request.POST["previewed"] == stamp():
                write()
                return None
        messages.warning(request, _("Something else changed meanwhile. This is the new preview."))
    with snapshot():
        sent = ((name, value) for name, values in request.POST.lists() for value in values)
        context = {
            "title": title,
            "effects": [
                (each.pool, pool_decimals(each.pool), effect_of(each)) for each in alterations
            ],
            "players": Player.objects.in_bulk(),
            "sent": [pair for pair in sent if pair[0] not in ("previewed", "csrfmiddlewaretoken")],
            "stamp": stamp(),
        }
        return render(request, "ratings/confirm.html", context)

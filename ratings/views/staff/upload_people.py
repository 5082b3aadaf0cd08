"""Who is who on an upload's review page."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from federation.accounts.roles import StaffRequest, requires
from federation.models import Player, Role
from federation.players.nearest import found_or_nearest
from tournaments.imports.people import Candidate, Person, answer_for
from tournaments.standings import LARGE_FIELD, PART


@requires(Role.DIRECTOR)
def find_candidates(request: StaffRequest, pk: int) -> HttpResponse:
    """The players who fit a search, as answers to who a person in the upload is."""
    upload = get_object_or_404(request.user.uploads, pk=pk)
    key = request.GET.get("key", "")
    players = found_or_nearest(Player.objects.all(), request.GET.get("q", ""), most=10)
    # One who was chosen from an earlier search stays on the list.
    chosen = request.GET.get(f"who-{key}", "")
    kept = Player.objects.filter(public_id=chosen.removeprefix("id/"))
    players += [player for player in kept if player not in players]
    context = {
        "upload": upload,
        "key": key,
        "chosen": chosen,
        "players": players,
        "candidates": [Candidate(player, answer_for(player)) for player in players],
    }
    return render(request, "ratings/partials/found_candidates.html", context)


def undoubted(
    people: list[Person], most: int, *, everyone: bool
) -> list[tuple[str, int, list[Person], bool]]:
    """Those who need no answer in groups: each a title, a count, a list and whether it is open.

    Of a large field's plain matches only the first are listed, until `everyone` is asked for.
    """
    stored = [each for each in people if not each.is_new]
    groups = [
        (_("New players"), [each for each in people if each.is_new], True),
        (
            _("Matched under another name"),
            [each for each in stored if each.is_spelled_otherwise],
            True,
        ),
        (
            _("Matched to our players"),
            [each for each in stored if not each.is_spelled_otherwise],
            False,
        ),
    ]
    listed = []
    for title, group, matters in groups:
        is_abridged = not (matters or everyone) and LARGE_FIELD < len(group) <= most
        shown = group[: PART if is_abridged else most]
        listed.append((title, len(group), shown, matters and len(group) <= 20))
    return listed

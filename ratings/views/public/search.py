"""The search page, and what is offered while a name is typed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from federation.database import snapshot
from federation.models import Player
from federation.players.nearest import found_or_nearest
from federation.players.titles import titles_held
from ratings.queries.positions import main_ratings
from ratings.queries.search import search
from ratings.visibility import public_players


@snapshot()
def search_page(request: HttpRequest) -> HttpResponse:
    text, as_you_type = request.GET.get("q", "").strip(), "brief" in request.GET
    found = search(text, as_you_type=as_you_type)
    context = {
        "text": text,
        "found": found,
        "ratings": main_ratings(found.players + found.nearest),
        "held_titles": titles_held(each.public_id for each in found.players + found.nearest),
        "as_you_type": as_you_type,
    }
    return render(
        request,
        "ratings/partials/search_results.html" if as_you_type else "ratings/public/search.html",
        context,
    )


def suggest_players(request: HttpRequest) -> HttpResponse:
    """The options under a `PlayerField`, whatever that field is called."""
    among = Player.objects.current() if request.user.is_authenticated else public_players()
    found = found_or_nearest(among, next(iter(request.GET.dict().values()), ""), most=10)
    return render(request, "ratings/partials/suggestions.html", {"found": found})

"""A player's rating changes as an Atom feed."""

from django.http import HttpRequest, HttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.utils.translation import get_language

from federation.models import Federation, Player
from federation.names.folding import fit_for_xml
from federation.pages import absolute
from ratings.queries.feed import feed_items
from ratings.views.public.players import about_a_player


@about_a_player
def feed(request: HttpRequest, player: Player) -> HttpResponse:
    page = absolute(request, player.get_absolute_url())
    federation = fit_for_xml(Federation.current().name)
    atom = Atom1Feed(
        fit_for_xml(f"{player} · {federation}"),
        page,
        "",
        language=get_language(),
        author_name=federation,
        feed_url=absolute(request, request.path),
    )
    for item in feed_items(player):
        title = fit_for_xml(item.title)
        atom.add_item(
            title,
            absolute(request, item.path),
            escape(title),
            unique_id=f"{page}#{item.key}",
            updateddate=item.at,
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)

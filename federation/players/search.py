"""Finding players by name or id."""

from django.db.models import Q, QuerySet

from federation.models import Alias, Player
from federation.names.folding import id_key
from federation.names.search import LONGEST_QUERY, best_matches, clues_for, first_among, query_words


def find_players(query: str, among: QuerySet[Player], most: int) -> list[Player]:
    likely = Q.create(
        [("search_text__contains", clue) for clue in clues_for(query_words(query))], Q.OR
    )
    people = Player.objects.filter(likely, erased=False).order_by()
    names = [
        *people.values_list("pk", "name"),
        *Alias.objects.order_by().values_list("player", "name"),
    ]
    id = id_key(query[:LONGEST_QUERY])
    by_id = Player.objects.filter(public_id__in=[id, id.upper(), id.lower()])
    ids = list(dict.fromkeys([*(each.survivor.pk for each in by_id), *best_matches(query, names)]))
    return first_among(among.select_related("club"), ids, most)

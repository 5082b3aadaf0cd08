"""Starting an announced tournament's draft with those on its entry list."""

from federation.database import writing
from federation.models import Player, User
from federation.players.records import assign_ids, find_or_add_club
from ratings.seeding.seeds import Seed, Seeding
from tournaments.entry.drafts import start_announced
from tournaments.entry.sections import editing_section, save_section
from tournaments.formats.records import Entrant
from tournaments.models import EntryList, Revision


@writing()
def start_seeded(pk: int, *, by: User) -> tuple[Revision, list[str]]:
    """As `start_announced`. Also returns the doubtful names, which are not entered."""
    was_started = Revision.objects.filter(tournament=pk).exists()
    revision = start_announced(pk, by=by)
    return revision, [] if was_started else enter_seeds(revision, by=by)


@writing()
def enter_seeds(revision: Revision, *, by: User) -> list[str]:
    """Fill a new draft from its tournament's entry list, and return the doubtful names."""
    if not (entry_list := EntryList.objects.filter(tournament=revision.tournament_id).first()):
        return []
    seeding = Seeding(entry_list)
    for index, (name, seeds) in enumerate(seeding.divisions):
        first = None if index else revision.sections.get()
        section = save_section(revision, first, name, None, unrated=None, by=by)
        with editing_section(section, by) as contents:
            for number, player in enumerate(_players(seeds), 1):
                contents.entrants[number] = Entrant(player.name, player.public_id)
    return [each.name for each in seeding.doubts]


def _players(seeds: list[Seed]) -> list[Player]:
    """The newcomers are added as tentative players, who go if the draft does."""
    players = []
    for seed in seeds:
        if player := seed.entered.player:
            players.append(player)
        elif seed.entered.is_newcomer:
            club = find_or_add_club(seed.club, tentative=True)
            players.append(Player(name=seed.entered.name, club=club, tentative=True))
    assign_ids(players)
    Player.objects.bulk_create([each for each in players if not each.pk])
    return players

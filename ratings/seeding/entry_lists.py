"""Writing an entry list. None of this adds a player to the register."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from federation.changes import log
from federation.database import writing
from federation.models import Change, Player, User
from federation.players.register import Register
from federation.refusals import Refused
from ratings.seeding.pasting import MOST_NAMES, Pasted, too_many
from tournaments.formats.entrants import other_clubs
from tournaments.imports.entry_names import Entered, written_key
from tournaments.models import EntryList, EntryListName


def _log(entry_list: EntryList, by: User, what: Change.What = Change.What.ENTRY_LIST) -> None:
    log(what, by=by, pool=entry_list.pool, reason=f"{entry_list.name} ({entry_list.day})")


def _require_stored(entry_list: EntryList) -> None:
    if not EntryList.objects.filter(pk=entry_list.pk).exists():
        raise Refused(_("This entry list has been deleted."))


def _stored(players: Iterable[Player | None]) -> set[int]:
    """Those of some players that have been neither deleted nor erased since they were read."""
    pks = [each.pk for each in players if each]
    return set(Player.objects.filter(erased=False).only("pk").in_bulk(pks))


@writing()
def start_entry_list(entry_list: EntryList, people: Sequence[Pasted]) -> list[str]:
    """Store a new list. Returns the names that were left out as repeats."""
    if entry_list.tournament and entry_list.tournament.entry_lists.exists():
        raise Refused(_("This tournament already has an entry list."))
    entry_list.save()
    return add_names(entry_list, people, by=entry_list.director)


@writing()
def save_details(entry_list: EntryList, version: int, *, by: User) -> None:
    _require_stored(entry_list)
    if not EntryList.objects.filter(pk=entry_list.pk, version=version).exists():
        raise Refused(_("This was changed after you opened the page. Save again to overwrite it."))
    entry_list.version = version + 1
    entry_list.save(update_fields=["name", "day", "pool", "cut_off", "rounds", "sizes", "version"])
    _log(entry_list, by)


@writing()
def delete_entry_list(entry_list: EntryList, *, by: User) -> None:
    _require_stored(entry_list)
    _log(entry_list, by, Change.What.ENTRY_LIST_GONE)
    entry_list.delete()


@writing()
def add_names(entry_list: EntryList, people: Sequence[Pasted], *, by: User) -> list[str]:
    """Add those who are not on the list, and return the names of those who are.

    A name that several players have can stand as many times as it was pasted.
    """
    _require_stored(entry_list)
    pool, rows = entry_list.pool, list(entry_list.names.select_related("player__merged_into"))
    players = {row.player.survivor for row in rows if row.player}
    clubs = defaultdict(list)
    for row in rows:
        clubs[written_key(row.name, pool)].append(row.club)
    unlinked = {written_key(row.name, pool) for row in rows if not row.player}
    stored = _stored(each.player for each in people)
    new, repeats, times = [], [], Counter[str]()
    register = Register((each.name for each in people), usernames=pool.has_usernames)
    for name, player, club in people:
        if player and player.pk not in stored:
            raise Refused(_("%(player)s was deleted meanwhile.") % {"player": player.label})
        key, namesakes = written_key(name, pool), register.called(name)
        times[key] += 1
        if player:
            is_repeat = player in players or (key in unlinked and namesakes == [player])
        else:
            alike = sum(not other_clubs(club, each) for each in clubs[key])
            is_repeat = alike >= max(1, min(times[key], len(namesakes)))
        if is_repeat:
            repeats.append(name)
            continue
        others = [each.pk for each in namesakes if player and each != player]
        new.append(EntryListName(of=entry_list, player=player, name=name, club=club, others=others))
        clubs[key].append(club)
        if player:
            players.add(player)
        if len(rows) + len(new) > MOST_NAMES:
            raise too_many()
    EntryListName.objects.bulk_create(new)
    _log(entry_list, by)
    return repeats


@writing()
def settle_names(
    entry_list: EntryList, answers: Sequence[tuple[Entered, Player | None]], *, by: User
) -> None:
    """Say who some doubtful names are. None is none of their candidates."""
    rows = entry_list.names.in_bulk([doubt.row.pk for doubt, _player in answers])
    for doubt, player in answers:
        row = rows.get(doubt.row.pk)
        if not row or row.player_id or row.name != doubt.row.name:
            raise entrants_changed()
        row.others += [each.pk for each in doubt.candidates if each != player]
        row.player = player
    _save_names(entry_list, list(rows.values()), by)


@writing()
def change_name(seen: EntryListName, name: str, player: Player | None, *, by: User) -> None:
    """Make someone on a list this player or, without one, a newcomer of this name."""
    row = EntryListName.objects.filter(pk=seen.pk, name=seen.name, player=seen.player).first()
    if not row:
        raise entrants_changed()
    row.name, row.player = player.name if player else name, player
    namesakes = Register([row.name], usernames=row.of.pool.has_usernames).called(row.name)
    row.others = [each.pk for each in namesakes if each != player]
    _save_names(row.of, [row], by)


@writing()
def move_name(row: EntryListName, division: str, *, by: User) -> None:
    """Put someone in this division or, without one, where their rating does."""
    if not EntryListName.objects.filter(pk=row.pk).update(division=division):
        raise entrants_changed()
    _log(row.of, by)


def entrants_changed() -> Refused:
    return Refused(_("The entrants changed after you opened the page, so nothing was done."))


def _save_names(entry_list: EntryList, rows: list[EntryListName], by: User) -> None:
    rest = entry_list.names.exclude(pk__in=[row.pk for row in rows])
    rest = rest.select_related("player__merged_into")
    players = {each.player.survivor for each in rest if each.player}
    stored = _stored(row.player for row in rows)
    for row in rows:
        if not row.player:
            continue
        if row.player.pk not in stored:
            raise entrants_changed()
        if row.player in players:
            raise Refused(_("%(player)s is already entered.") % {"player": row.player.label})
        players.add(row.player)
        row.club = ""
    EntryListName.objects.bulk_update(rows, ["name", "player", "club", "others"])
    _log(entry_list, by)


@writing()
def remove_names(entry_list: EntryList, pks: Iterable[int], *, by: User) -> None:
    if entry_list.names.filter(pk__in=pks).delete()[0]:
        _log(entry_list, by)

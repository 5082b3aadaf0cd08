"""Setting aside a draft that a file replaces, and putting it back when that import is undone.

It is kept as plain values, so that the players whom only it had can leave the register meanwhile.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from django.db.models import F
from django.db.models.functions import Coalesce
from pydantic import TypeAdapter

from federation.database import require_writing
from federation.models import DETAILS, Alias, Club, OutsideId, Player, User
from federation.names.folding import fold
from federation.players.records import assign_ids, is_generated
from federation.stock_texts import ERASED_PLAYER
from tournaments.formats.records import Entrant, Event
from tournaments.leftovers import ids_in
from tournaments.models import Announcement, Entry, ReplacedDraft, Revision, Tournament
from tournaments.storage import load_event, store_events

_EVENT = TypeAdapter(Event)
_OF_A_REVISION = (
    *("id", "state", "follows_stages", "author_id", "version", "file_warnings", "learnt"),
    *("acknowledged", "return_reason", "submitted_at"),
)
_OF_A_SECTION = ("position", "unrated", "unrated_before", "typed_rounds")


def set_aside(draft: Revision) -> None:
    """Delete a tournament's only revision, and keep what it takes to put it back."""
    require_writing()
    event = load_event(draft)
    entries = Entry.objects.filter(section__revision=draft)
    pks = entries.values_list(Coalesce("entered_as", "player"))
    records = {each.public_id: each for each in Player.objects.filter(pk__in=pks)}
    for section in event.sections:
        for number, each in section.entrants.items():
            pk = str(records[each.entered_as or each.id].pk)
            section.entrants[number] = replace(each, name="", id=pk, details={}, entered_as="")
    people = {}
    for record in records.values():
        if not record.erased:
            people[record.pk] = _described(record) | _learnt_of(record.survivor, draft)
    content = {
        "event": _EVENT.dump_python(event, mode="json"),
        "revision": {name: getattr(draft, name) for name in _OF_A_REVISION},
        "sections": list(draft.sections.values(*_OF_A_SECTION)),
    }
    tournament = draft.tournament
    tournament.replaced_drafts.create(
        pool=tournament.pool, batch=draft.batch, content=content, people=people
    )
    tournament.revisions.all().delete()


def _described(player: Player) -> dict[str, Any]:
    details = {each.name: player.plain_detail(each.name) for each in DETAILS}
    return {"id": player.public_id, "name": player.name, "details": details, "club": player.club_id}


def _learnt_of(player: Player, draft: Revision) -> dict[str, Any]:
    """The spellings and outside ids that a draft's file gave a player."""
    aliases = player.aliases.values_list("pk", "name")
    outside_ids = player.outside_ids.values_list("pk", "value")
    learnt = ids_in([draft.learnt])
    return {
        "aliases": [each for each in aliases if each[0] in learnt["alias"]],
        "outside_ids": [each for each in outside_ids if each[0] in learnt["outsideid"]],
    }


def describe_again(players: Iterable[Player]) -> None:
    """Bring what is kept of these players up to date, as after their details were put back."""
    by_pk = {str(player.pk): player for player in players}
    for replaced in ReplacedDraft.objects.defer("content"):
        for pk in replaced.people.keys() & by_pk.keys():
            replaced.people[pk] |= _described(by_pk[pk])
        replaced.save(update_fields=["people"])


def entered_in(replaced: ReplacedDraft) -> set[int]:
    """Its players' rows, also of those who are erased and so not described."""
    sections = _EVENT.validate_python(replaced.content["event"]).sections
    return {int(each.id) for section in sections for each in section.entrants.values()}


def blank_sources(replaced: ReplacedDraft, pks: Collection[str]) -> None:
    """Take the sources of these players' starting ratings out of its unsaved content."""
    event = _EVENT.validate_python(replaced.content["event"])
    for section in event.sections:
        for number, each in section.entrants.items():
            if each.id in pks:
                start, struck = (s and s._replace(source="") for s in (each.start, each.struck))
                section.entrants[number] = replace(each, start=start, struck=struck)
    replaced.content["event"] = _EVENT.dump_python(event, mode="json")


def outlasting(tournament: Tournament, by: User | None) -> ReplacedDraft | None:
    """The replaced draft that comes back if this user discards the tournament's present one.

    Not their own earlier file, which they still have, and which goes with the later one.
    """
    for each in tournament.replaced_drafts.reverse():
        if not each.batch_id or each.content["revision"]["author_id"] != (by and by.pk):
            return each
    return None


def put_back(replaced: ReplacedDraft) -> None:
    """Give a tournament that has no revision its draft again, at the address that it had."""
    require_writing()
    event = _EVENT.validate_python(replaced.content["event"])
    for section in event.sections:
        for number, each in section.entrants.items():
            section.entrants[number] = _as_now(each, replaced.people)
    tournament = replaced.tournament
    if not Announcement.objects.filter(pk=tournament.pk).exists():  # The calendar stays as it is.
        tournament.pool = replaced.pool
        tournament.save(update_fields=["pool"])
    draft = Revision(tournament=tournament, batch=replaced.batch, **replaced.content["revision"])
    store_events([(draft, event)])
    Revision.objects.filter(pk=draft.pk).update(version=F("version") + 1)
    for section in replaced.content["sections"]:
        draft.sections.filter(position=section["position"]).update(**section)
    tournament.replaced_drafts.filter(pk__gte=replaced.pk).delete()


def _as_now(entrant: Entrant, people: dict[str, Any]) -> Entrant:
    """An entrant with the player who stands for them now, after any merge or undo."""
    person = people.get(entrant.id)
    record = Player.objects.filter(pk=entrant.id).first() or _added_again(int(entrant.id), person)
    player = record.survivor
    merged = record if record != player else None
    if person and not player.erased:
        # The rows keep their ids, which the draft and its import have noted.
        own = {"player": player, "entered_as": merged, "tentative": True}
        aliases = [Alias(pk, name=name, **own) for pk, name in person["aliases"]]
        outside_ids = [OutsideId(pk, value=value, **own) for pk, value in person["outside_ids"]]
        Alias.objects.bulk_create(aliases, ignore_conflicts=True)
        OutsideId.objects.bulk_create(outside_ids, ignore_conflicts=True)
    return replace(entrant, id=player.public_id, entered_as=merged.public_id if merged else "")


def _added_again(pk: int, person: dict[str, Any] | None) -> Player:
    """A player who has been deleted. Without a description, they had been erased."""
    player = Player(pk, name=str(ERASED_PLAYER), erased=True, tentative=True)
    if person:
        successor = Player.objects.filter(public_id=person["id"]).first()
        if successor and not is_generated(successor.public_id):
            return successor
        details = {name: value for name, value in person["details"].items() if value is not None}
        if name := details.pop("club", ""):
            new = {"id": person["club"], "name": name, "tentative": True}
            clubs = Club.objects.filter(pk=person["club"])
            player.club = clubs.first() or Club.objects.get_or_create(new, key=fold(name))[0]
        vars(player).update(details, name=person["name"], erased=False)
        player.public_id = "" if successor else person["id"]
    assign_ids([player])
    player.save()
    return player

"""Whatever the office does, in any order: what is taken back leaves nothing.

Each seed is one run of actions and undos. The last step undoes all that can be undone.
"""

import datetime as dt
import random
from collections import defaultdict
from contextlib import suppress
from decimal import Decimal
from itertools import count

import pytest
from django.core.management import CommandError
from django.db.models import QuerySet
from django.urls import reverse

from federation.database import writing
from federation.models import (
    Alias,
    Award,
    Category,
    Club,
    Membership,
    OutsideId,
    Player,
    PlayerCategory,
    Title,
)
from federation.players.awarding import award_title
from federation.refusals import Refused
from ratings.engine.replay import replay
from ratings.imports.undo_plan import UndoPlan
from ratings.models import HistoryRow, Merge, OfficialList, Run, Series, SetRating
from ratings.players.erase import erase_player
from ratings.players.erase_plan import ErasePlan
from ratings.players.memberships import add_members
from ratings.players.merge import merge_players, undo_merge
from ratings.players.personal_data import our_tables
from ratings.queries.starting_ratings import counted_starts
from ratings.queries.yearly import figures_of, store_next_year
from ratings.runs.load import load_history
from tests.announcing import announced
from tests.club_nights import Page, bundle_page, new_evening
from tests.office import command, edit_player, make_pool, send, send_players, with_file
from tests.ratings.seasons import steps as seasons
from tournaments.approval.decisions import approve_revision, submit_revision
from tournaments.approval.striking import strike_start
from tournaments.entry.drafts import discard_draft, start_correction
from tournaments.entry.sections import editing_section
from tournaments.entry.starting_ratings import give_start
from tournaments.formats.records import REVERSED, Result, StartingRating
from tournaments.models import Announcement, Batch, Entry, ReplacedDraft, Revision
from tournaments.storage import load_event

SHEET = "tournament,date,round,player1,club1,player2,result"
MEMBERS = """
    id,name,club,birth_year,aliases,fide_id,rating,categories
    1,Ann Aldermoor,Eastmere,2008,Annie Aldermoor,100001,1900,Women
    2,Bo Birchfield,Eastmere,1970,,100002,2000,Students
    3,Cy Cloverdale,Saltholm,2009,,,1800,
    4,Di Dunmarsh,,,,,2100,Women|Students
"""
FIRST_RESULTS = """
    Ann Aldermoor Cup,2020-01-05,1,Ann Aldermoor,,Bo Birchfield,1-0
    Cy Cloverdale and Di Dunmarsh Open,2020-02-05,1,Cy Cloverdale,,Di Dunmarsh,1-0
"""


class Office:
    """A federation with some members and results, and all that an officer can do to it."""

    def __init__(self, seed, officer):
        self.dice, self.officer, self.serial = random.Random(seed), officer, count(1)
        self.pool = make_pool(["fide", "elo"][seed % 2], slug="main")
        for name in ("Women", "Students"):
            Category.objects.create(name=name)
        send_players(MEMBERS, "--pool", "main", "--as-of", "2019-12-31", "--games", "99")
        send(self.pool, FIRST_RESULTS, header=SHEET)
        send(
            self.pool,
            "Autumn,2020-03-05,1,Eve Elmstead,Northwick,Bo Birchfield,1-0",
            header=SHEET,
            approve=False,
        )
        self.title = Title.objects.create(short="M", name="Master", precedence=1)
        self.members = {each.pk: each for each in Player.objects.select_related("club")}
        self.first_awards = [
            self.title.awards.create(player=each, day=dt.date(2019, 1, n)).pk
            for n, each in enumerate(Player.objects.filter(public_id__in=["1", "4"]), 1)
        ]
        self.first_batches = list(Batch.objects.values_list("pk", flat=True))
        self.announced = []
        self.former_names, self.bearers = {}, defaultdict(set)
        self.edited, self.renamed, self.erased_names = set(), set(), set()

    def new_word(self):
        return f"{self.dice.choice('FGHJKLMN')}{''.join(self.dice.sample('abcdeiklmoprstuv', 9))}"

    def new_name(self):
        return f"{self.new_word()} {self.new_word()}"

    def any_of(self, rows):
        rows = list(rows.order_by("pk"))
        if not rows:
            raise Refused("There is none.")
        return self.dice.choice(rows)

    def someone(self):
        return self.any_of(Player.objects.current().filter(erased=False))

    def any_name(self):
        """A new name, or that of a record, which may have been merged."""
        known = self.dice.random() < 0.6
        return self.any_of(Player.objects.filter(erased=False)).name if known else self.new_name()

    def any_club(self):
        return self.dice.choice(["", "Eastmere", "Westby", "Fernhill"])

    def any_day(self):
        return dt.date(2020, 1, 6) + dt.timedelta(self.dice.randrange(300))

    def any_start(self):
        """Perhaps none, or one under FIDE's floor. Its source names someone, to be erased."""
        rating, games = self.dice.randrange(1300, 2200), self.dice.choice([None, 35])
        start = StartingRating(Decimal(rating), games, f"Told by {self.someone().name}")
        return self.dice.choice([start, start, start, None])

    def fide_id(self, name):
        known = OutsideId.objects.filter(player__in=Player.objects.called(name)).first()
        return known.value.removeprefix("fide:") if known else 200000 + next(self.serial)

    def send_results(self, title, day, *flags):
        white, black = self.any_name(), self.any_name()
        result = self.dice.choice(["1-0", "0-1"])
        flags = [*flags, "--pool", "main", *["--approve"] * self.dice.randrange(2)]
        if self.dice.random() < 0.5:
            start = ",".join(str(each or "") for each in self.any_start() or [None] * 3)
            row = f"{title},{day},1,{white},{self.any_club()},{black},{result},{start}"
            text = f"{SHEET},starting_rating1,starting_games1,starting_source1\n{row}\n"
        else:
            tags = {"Event": title, "Date": f"{day:%Y.%m.%d}", "White": white, "Black": black}
            tags |= {"Result": result, "WhiteFideId": self.fide_id(white)}
            text = "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items())
            text += f"\n1. e4 {result}\n"
        with_file("import_results", text, *flags)

    def import_results(self):
        """Every other tournament is announced first."""
        number, flags = next(self.serial), []
        title, day = f"{self.any_name()} Cup {number}", self.any_day()
        if number % 2:
            self.announced.append(announced(self.officer, self.pool, title, day).pk)
            flags = ["--announcement", self.announced[-1]]
        self.send_results(title, day, *flags)

    def replace_by_file(self):
        revision = self.any_of(Revision.objects.standing())
        self.send_results(revision.name, revision.date, "--replace", "--marks", "drop")

    def import_list(self):
        rows = {}
        for _ in range(3):
            player = self.someone()
            number, name = self.dice.choice(
                [
                    (player.public_id, player.name),
                    (player.public_id, self.new_name()),
                    (100 + next(self.serial), player.name),
                    (100 + next(self.serial), self.new_name()),
                ]
            )
            if name == player.name and player.public_id.isdecimal():
                number = player.public_id  # Another number would make a namesake.
            born = self.dice.choice(["", "", 1980, 2010]) if number == player.public_id else ""
            alias = self.dice.choice(["", self.new_name()])
            rating = self.dice.choice(["", self.dice.randrange(1500, 2200)])
            until = ["", 2020, 2021][len(rows)]
            more = f"{rating},{until},{['Women', '', 'Students'][len(rows)]}"
            rows[player] = f"{number},{name},{self.any_club()},{born},{alias},{more}"
        rated = "--pool", "main", "--as-of", self.any_day(), "--games", "40"
        headings = "id,name,club,birth_year,aliases,rating,member_until,categories"
        send_players("\n".join([headings, *rows.values()]), *rated)

    def add_members(self):
        add_members([self.someone(), self.someone()], None, dt.date(2020, 12, 31), by=self.officer)

    def award(self):
        award_title(self.someone(), self.title, self.any_day(), by=self.officer)

    def start_series(self):
        """With every tournament, and the latest players as placings. Every other one is frozen."""
        series = seasons.new_series(self.officer, f"Tour {Series.objects.count()}")
        seasons.add_tournaments(self.officer, series)
        latest = enumerate(Player.objects.current().order_by("-pk")[:2], 1)
        seasons.placings(self.officer, series, "\n".join(f"{n} {p.label}" for n, p in latest))
        assert series.events.get(is_placings=True).placings.count() == 2
        if Series.objects.count() % 2:
            seasons.freeze(self.officer, series)

    def own_drafts(self):
        """Not the first draft: discarding that cannot be undone."""
        return Revision.objects.open().exclude(batch__in=self.first_batches)

    def type_evening(self):
        """Type a club night, or go on with one, and mend its first game."""
        evenings = list(self.later_batches().exclude(evening=None))
        page = new_evening(self.officer, self.pool, self.any_day())
        if evenings and self.dice.random() < 0.5:
            page = Page.at(self.officer, reverse("evening", args=[self.dice.choice(evenings).key]))
        if "day" not in page.fields:
            raise Refused("It is approved.")
        page.type(*[(self.any_name(), "1-0", self.any_name()) for _ in range(2)])
        page = page.type((self.any_name(), "0-1"), at=0).send()
        page.send(**{name: self.dice.choice(choices) for name, choices in page.choices.items()})

    def decide_on_all(self):
        batch = self.any_of(self.later_batches().filter(revisions__in=self.own_drafts()))
        page = bundle_page(self.officer, batch)
        steps = self.dice.choice(["approve", "approve", "discard", "submit take-back"])
        for action in steps.split():
            page.press_with(page.ticks[: self.dice.randrange(3)], action)
            page = Page.at(self.officer, f"{page.address}?part=submitted")

    def discard(self):
        discard_draft(self.any_of(self.own_drafts()), by=self.officer)

    def approve(self):
        self.approve_one(self.any_of(self.own_drafts()))

    def approve_one(self, revision):
        submit_revision(revision, version=revision.version, by=None, reason="Mended")
        approve_revision(revision, version=revision.version, by=None)

    def correct(self):
        """Type a correction into a tournament whose rated version an undo can take away."""
        later = Revision.objects.rated().exclude(batch__in=self.first_batches)
        revision = start_correction(self.any_of(later).tournament, by=self.officer)
        with editing_section(revision.sections.first(), self.officer) as contents:
            [game] = contents.games
            contents.games = [game._replace(result=REVERSED.get(game.result, Result.WIN))]
        if self.dice.random() < 0.8:
            self.approve_one(revision)

    def type_start(self):
        """Give, change or remove a starting rating, in a draft or as a correction."""
        later = Revision.objects.standing().exclude(batch__in=self.first_batches)
        revision = self.any_of(later)
        if revision.state == Revision.State.APPROVED:
            revision = start_correction(revision.tournament, by=self.officer)
        entry = self.any_of(revision.sections.first().entries.filter(player__erased=False))
        give_start(entry.section, entry.player.public_id, self.any_start(), by=self.officer)
        if self.dice.random() < 0.6:
            self.approve_one(entry.section.revision)

    def strike(self):
        entries = Entry.objects.filter(section__revision__in=self.own_drafts())
        entry = self.any_of(entries.exclude(start_rating=None, struck_rating=None))
        named = f"{entry.player.public_id}:{entry.start_rating or entry.struck_rating:.0f}"
        with writing():
            strike_start(
                [entry.section.revision], named, back=not entry.start_rating, by=self.officer
            )

    def edit(self):
        player = self.someone()
        change = self.dice.choice([{}, {"birth_year": 2011}, {"club_name": "Saltholm"}])
        edit_player(self.officer, player.public_id, **change)
        self.edited.update([player.pk] if change else [])

    def rename(self):
        player = self.someone()
        self.send_results(f"{player.name} Trophy", self.any_day())
        edit_player(self.officer, player.public_id, name=self.new_name())
        self.former_names.setdefault(player.pk, set()).add(player.name)
        self.renamed.add(player.pk)

    def merge(self):
        merge_players(self.someone(), self.someone(), by=None)

    def merge_a_junior(self):
        """With an adult whom they have not met, in either direction."""
        pair = self.dice.choice([["1", "4"], ["3", "2"]])
        self.dice.shuffle(pair)
        merge_players(*(Player.objects.get(public_id=each) for each in pair), by=None)

    def undo_merge(self):
        undo_merge(self.any_of(Merge.objects.all()), by=None)

    def erase(self):
        """Erase someone, and rather one who has been renamed or has a merged record."""
        living = Player.objects.current().filter(erased=False)
        likely = [living.filter(pk__in=self.renamed), living.filter(merged__pk__in=self.members)]
        player = self.any_of(self.dice.choice([rows for rows in likely if rows] or [living]))
        records = player.with_merged()
        for each in records:
            if each.pk in self.members and each.birth_year != self.members[each.pk].birth_year:
                raise Refused("Erasing would make that edit final.")
        own = {each.pk for each in records}
        for each in records:
            for name in {each.name, *self.former_names.get(each.pk, ())}:
                if self.bearers[name] <= own:  # A namesake keeps it.
                    self.erased_names.add(name)
        answers = {key: doubt.goes for key, doubt in ErasePlan(player).doubts.items()}
        erase_player(player, [], answers, by=None)
        assert not Entry.objects.filter(player__in=records).exclude(start_source="").exists()

    def publish(self):
        day = self.dice.choice(["2020-01-31", "2020-06-30", "2020-12-31"])
        command("publish_list", "--pool", "main", "--date", day, "--reason", "Again")

    def later_batches(self):
        return Batch.objects.filter(undone_at=None).exclude(pk__in=self.first_batches)

    def undo_import(self):
        batch = self.any_of(self.later_batches())
        leaving = {each.pk for each in UndoPlan(batch).leaving_players()}
        families = {each.pk: each.with_merged() for each in Player.objects.current()}
        command("undo_import", batch.pk, "--with-corrections")
        command("recalculate")
        left = set(Player.objects.all())
        assert {pk for pk, records in families.items() if left.isdisjoint(records)} == leaving

    def undo_everything(self):
        """Undo in any order, and follow the advice of each refusal."""
        typed = Revision.objects.open().filter(batch=None)
        for _attempt in range(1000):
            if not (self.later_batches().exists() or Merge.objects.exists() or typed.exists()):
                break
            with suppress(Refused, CommandError):
                self.dice.choice([self.undo_import, self.undo_merge, self.discard])()
        for series in Series.objects.all():
            for action in ("thaw", "delete"):
                seasons.post(self.officer, "manage_series", series, do=action)
        for award in Award.objects.exclude(pk__in=self.first_awards):
            self.officer.client.post(reverse("edit_award", args=[award.pk]), {"remove": ""})
        for member in Player.objects.filter(pk__in=self.members, erased=False):
            was = self.members[member.pk]
            if member.pk in self.edited:
                back = {"birth_year": was.birth_year or "", "club_name": was.club or ""}
                edit_player(self.officer, member.public_id, **back)
            if member.pk in self.renamed:
                edit_player(self.officer, member.public_id, name=was.name)
                spelled = "Annie Aldermoor" * (member.public_id == "1")
                edit_player(self.officer, member.public_id, alias_lines=spelled)


def check_counted_years(pool):
    """What was stored before an action must not outlive it."""
    pool.refresh_from_db()
    kept = figures_of(pool)
    pool.counted_years.all().delete()
    while store_next_year(pool):
        pass
    assert kept == figures_of(pool)


def check_invariants(office):
    command("recalculate")
    check_counted_years(office.pool)
    taken = set()
    fresh = {row.player: row.after for row in replay(load_history(office.pool), taken=taken)}
    shown = set()
    for player in Player.objects.filter(entries__start_rating__isnull=False).distinct():
        shown |= {(e.section_id, player.pk) for e in counted_starts(player, office.pool).values()}
    assert shown == taken
    live = dict(office.pool.live_ratings.values_list("player", "rating"))
    assert live == {player: rating for player, rating in fresh.items() if rating}
    assert not Run.objects.exclude(state="done").exists()
    published = OfficialList.objects.published().count()
    assert command("verify_list", "--all").out.count("confirmed") == published
    if office.erased_names:
        for table in our_tables():
            stored = str(list(QuerySet(table).values_list())).lower()
            assert [name for name in office.erased_names if name.lower() in stored] == [], table


def contents():
    """By kind, the federation's rows, each with the player whom it describes."""
    command("recalculate")
    players = Player.objects.order_by("pk")
    games = [
        (each.pk, each.state, each.date, [part.games for part in load_event(each).sections])
        for each in Revision.objects.order_by("pk")
    ]
    return {
        "ids": list(players.values_list("pk", "merged_into")),
        "details": list(players.values_list("pk", "name", "club__name", "birth_year")),
        "spellings": list(Alias.objects.values_list("player", "name", "entered_as")),
        "outside ids": list(OutsideId.objects.values_list("player", "value", "entered_as")),
        "entries": sorted(Entry.objects.values_list("player", "section__revision", "entered_as")),
        "starts": sorted(
            Entry.objects.values_list("player", "start_rating", "struck_rating"), key=str
        ),
        "set ratings": list(SetRating.objects.values_list("player", "day", "rating", "games")),
        "periods": list(Membership.objects.values_list("player", "last_day")),
        "awards": sorted(Award.objects.values_list("player", "day", "entered_as")),
        "categories": sorted(
            PlayerCategory.objects.values_list("player", "category", "entered_as")
        ),
        "history": sorted(HistoryRow.objects.values_list("player", "day", "order", "after")),
        "revisions": [(None, each) for each in games],
    }


@pytest.mark.parametrize("seed", range(8))
def test_office_in_any_order_keeps_the_invariants_and_undoes_to_where_it_began(seed, officer):
    office = Office(seed, officer)
    before = contents()
    actions = [
        *[office.import_results, office.import_list, office.replace_by_file] * 4,
        *[office.undo_import, office.merge, office.merge_a_junior, office.rename] * 3,
        *[office.discard, office.approve, office.correct, office.edit, office.undo_merge] * 2,
        *[office.erase, office.type_evening, office.decide_on_all] * 3,
        *[office.type_start, office.type_start, office.strike] * 2,
        *[office.add_members, office.award] * 2,
        *[office.publish] * (seed % 3),
    ]
    office.dice.shuffle(actions)
    for position in (20, 40):
        actions.insert(position, office.start_series)
    done = 0
    for action in actions:
        for pk, name in Player.objects.values_list("pk", "name"):
            office.bearers[name].add(pk)
        with suppress(Refused, CommandError):
            action()
            done += 1
        check_invariants(office)
    assert (done > len(actions) / 2, bool(office.erased_names)) == (True, True)
    office.undo_everything()
    check_invariants(office)

    # Two things cannot be undone: a place on a published list, and an erasure.
    listed = Player.objects.exclude(listings=None).exclude(pk__in=office.members)
    published = set(listed.values_list("pk", flat=True))
    erased = set(Player.objects.filter(erased=True).values_list("pk", flat=True))
    for kind, rows in contents().items():
        personal = "details", "spellings", "outside ids", "awards", "categories"
        gone = erased if kind in personal else set()
        now = [row for row in rows if row[0] not in gone | published]
        assert now == [row for row in before[kind] if row[0] not in gone], kind
    clubs = Club.objects.exclude(players__in=published).values_list("name", flat=True)
    assert set(clubs) <= {"Eastmere", "Saltholm", "Northwick"}
    assert not ReplacedDraft.objects.exists()
    empty = Announcement.objects.empty().filter(tournament__place=None)
    assert sorted(each.pk for each in empty) == office.announced

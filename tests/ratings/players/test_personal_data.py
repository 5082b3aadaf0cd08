"""Every column is classified, so that none is erased or spared by oversight."""

from django.db import models

from federation.models import DETAILS, Club, Player, Pool
from ratings.lists import columns
from ratings.models import ListRow
from ratings.players.erase import erase_player
from ratings.players.personal_data import (
    KEPT,
    NOT_SEARCHED,
    blank_values,
    links_to_player,
    our_tables,
    searched_columns,
)
from tests.office import command, decide, draft, make_pool, send, send_players, text_of
from tournaments.models import Entry, Revision

# Where people write what they like. A new column that cannot hold a name goes in NOT_SEARCHED.
SEARCHED = {
    "Job": "title messages",
    "Announcement": "name place link",
    "Federation": "name contact privacy",
    "User": "name",
    "Category": "name",
    "Club": "name",
    "Title": "name",
    "Pool": "name thresholds age_groups",
    "Change": "reason",
    "Batch": "files",
    "Tournament": "withdrawal_reason",
    "Revision": "name reason file_warnings acknowledged return_reason",
    "Section": "name unrated_before",
    "ReplacedDraft": "content people",
    "EntryList": "name",
    "EntryListName": "name club written",
    "Game": "round",
    "UploadedFile": "name",
    "Report": "text answer",
    "SetRating": "reason",
    "OfficialList": "reason",
    "Run": "error",
    "Series": "name",
    "SeriesClass": "name",
    "SeriesEvent": "name section",
}
DELETED = {
    "Alias",
    "Follow",
    "EntryListName",
    "Award",
    "Membership",
    "OutsideId",
    "PlayerCategory",
}
PERSONAL = {
    Entry: {"start_source"},
    Player: {"name", "key", "search_text", *(each.name for each in DETAILS)},
    ListRow: {each.name for each in columns.KEPT if each.is_personal},
}


def test_every_column_of_a_persons_own_rows_is_kept_or_known_to_be_personal():
    for table in KEPT:
        assert set(blank_values(table)) == PERSONAL.get(table, set()), table


def test_every_table_about_players_is_kept_or_known_to_be_deleted():
    deleted = {table for table, _column in links_to_player()} - set(KEPT)
    assert {table.__name__ for table in deleted} == DELETED


def test_every_text_and_json_column_is_spared_or_known_to_be_searched():
    found = {}
    for table, field in searched_columns():
        if field.name not in PERSONAL.get(table, ()):
            found.setdefault(table.__name__, set()).add(field.name)
    assert found == {table: set(names.split()) for table, names in SEARCHED.items()}


def test_every_column_of_bytes_is_known():
    """Erasing cannot search these. It deletes those of jobs and uploads; no other has names."""
    with_bytes = {
        table.__name__
        for table in our_tables()
        if any(isinstance(field, models.BinaryField) for field in table._meta.concrete_fields)
    }
    assert with_bytes == {"Job", "JobFile", "Logo", "PackedGames", "ProofPiece", "UploadedFile"}


def test_allow_lists_name_only_columns_that_exist():
    for table, names in [*KEPT.items(), *NOT_SEARCHED.items()]:
        assert set(names.split()) <= {field.name for field in table._meta.concrete_fields}


def test_no_list_shows_a_private_detail_as_it_is():
    private = {f"player__{each.name}" for each in DETAILS if not each.is_public}
    assert [
        each.name for each in columns.COLUMNS if each.source in private and not each.convert
    ] == []


def erase(name):
    erase_player(Player.objects.get(name=name), [], {}, by=None)


def test_round_named_after_a_person_leaves_no_trace_and_its_warning_stays_checked(
    director, officer, pool
):
    revision = draft(director, pool, "Open,2020-01-05,Zoe Quill Plate,Zoe Quill,50,Bo,0")
    decide(director, revision, "submit")
    assert "Quill" not in str(revision.acknowledged)
    erase("Zoe Quill")
    assert "Quill" not in str(list(Revision.objects.values()))
    page = text_of(officer.client.get(revision.get_absolute_url()))
    assert ("[…] Plate" in page, "Checked by the director" in page) == (True, True)


def test_name_is_blanked_within_json_and_in_clubs_that_then_have_one_name(db):
    pool = make_pool("elo", thresholds="Zoë Quill Medal 2000", age_groups="Zoë Quill Group 0-99")
    send_players("name,club,birth_year\nZoë Quill,Quill Zoe Club,\nBo,Zoe Quill Club,2000")
    send(pool, "Open,2020-01-05,1,Zoë Quill,400,Bo,300")
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    erase("Zoë Quill")
    assert Pool.objects.get().thresholds == [["[…] Medal", 2000]]
    assert list(ListRow.objects.values_list("name", "club", "age_groups")) == [
        ("Erased player", "", []),
        ("Bo", "[…] Club", ["[…] Group"]),
    ]
    assert [club.name for club in Club.objects.all()] == ["[…] Club"] * 2


def test_other_players_keep_a_country_that_is_the_erased_name(pool):
    send_players("name,country\nJordan,\nBo,Jordan")
    send(pool, "Open,2020-01-05,1,Jordan,400,Bo,300")
    command("publish_list", "--pool", "elo", "--date", "2020-01-31")
    erase("Jordan")
    assert Player.objects.get(name="Bo").country == "Jordan"
    assert ListRow.objects.get(name="Bo").country == "Jordan"

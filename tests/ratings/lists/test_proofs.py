"""Proofs are stored as pieces that they share, and come back byte for byte."""

import datetime as dt
import json
import zlib
from decimal import Decimal

import pytest
from django.core.management import CommandError

from federation.database import writing
from ratings.engine.history import History, RatedGame, RatedSection, SetRating
from ratings.engine.listing import ListingRule
from ratings.engine.proof import write_proof
from ratings.lists.proofs import pack_proof, read_proof, store_proof
from ratings.lists.publishing import ask_for_preview, discard_preview
from ratings.models import ProofPiece
from ratings.queued_runs import do_queued
from tests.office import command, send

IDS = {number: f"P{number}" for number in range(1, 10)}
GAMES = """
Open,2020-01-05,1,Ann,400,Bo,300
Cup,2020-02-05,1,Ann,300,Cy,400
Spring,2020-03-05,1,Bo,350,Cy,400
"""


def written(months, corrected=None, unlisted=()):
    """The proof of three sections and two set ratings in each month."""
    sections, set_ratings = [], []
    for month in range(1, months + 1):
        for day in (dt.date(2020, month, number) for number in (1, 15, 28)):
            scores = (1000 if day == corrected else 400, 300)
            sections.append(RatedSection(0, day, day, day, [RatedGame((1, 2), (12, 0), scores)]))
        set_ratings += [SetRating(player, day, Decimal(1500)) for player in (3, 4)]
    rule = ListingRule(day, 0, None, frozenset(unlisted))
    return write_proof("elo", History("elo", [], set_ratings, sections), rule, [], IDS)[0]


def added(before, after):
    old, new = pack_proof(before).pieces, pack_proof(after).pieces
    return b"".join(zlib.decompress(new[digest]) for digest in new if digest not in old).decode()


def test_another_month_adds_only_its_own_sections_and_set_ratings():
    new = added(written(11), written(12))
    assert new.count('{"day":') == new.count('{"day":"2020-12-') == 3
    assert new.count('"1500"') == new.count('"2020-12-28","1500"') == 2


def test_correction_far_back_adds_only_its_month():
    new = added(written(12), written(12, corrected=dt.date(2020, 3, 15)))
    assert new.count('{"day":') == new.count('{"day":"2020-03-') == 3
    assert '"1500"' not in new


def test_another_guest_adds_no_history_and_the_same_guests_are_not_added_again():
    new = added(written(12), written(12, unlisted=[9]))
    assert ("P9" in new, '{"day":' in new, '"1500"' in new) == (True, False, False)
    assert "P9" not in added(written(11, unlisted=[9]), written(12, unlisted=[9]))


@pytest.mark.parametrize("file", [written(12), b"", b"x" * 1000], ids=["proof", "empty", "repeats"])
def test_any_bytes_come_back_in_pieces_of_bounded_size(pool, file, monkeypatch):
    monkeypatch.setattr("ratings.lists.proofs.LONGEST_PIECE", 50)
    official = pool.lists.create(cut_off="2020-12-31")
    with writing():
        store_proof(official, pack_proof(file))
    pieces = list(read_proof(official.proof))
    assert b"".join(pieces) == file
    assert all(len(piece) <= 50 for piece in pieces)


def publish(day, *flags):
    command("publish_list", "--pool", "elo", "--date", day, *flags)


def download(client, day):
    return client.get(f"/ratings/elo/lists/{day}/1/proof.json")


def stored_pieces():
    return set(ProofPiece.objects.values_list("digest", flat=True))


def test_discarded_or_replaced_preview_takes_only_its_own_pieces_with_it(pool, client):
    send(pool, GAMES)
    publish("2020-02-29")
    file, pieces = download(client, "2020-02-29").getvalue(), stored_pieces()
    publish("2020-03-31", "--dry-run")
    assert stored_pieces() == pieces

    for _turn in range(2):
        preview = ask_for_preview(pool, dt.date(2020, 3, 31), by=None)
        assert stored_pieces() == pieces
        do_queued(preview.run.pk)
        assert stored_pieces() > pieces
    discard_preview(preview)
    assert stored_pieces() == pieces
    assert download(client, "2020-02-29").getvalue() == file


def piece_of_february():
    pieces = ProofPiece.objects.all()
    [pk] = [each.pk for each in pieces if b'"2020-02-05"' in zlib.decompress(each.content)]
    return pieces.filter(pk=pk)


@pytest.mark.parametrize(
    "content", [None, b"noise", zlib.compress(b"other")], ids=["missing", "unreadable", "altered"]
)
def test_damaged_piece_gives_an_error_and_no_file(pool, client, content):
    send(pool, GAMES)
    publish("2020-01-31")
    publish("2020-02-29")
    if content:
        piece_of_february().update(content=content)
    else:
        piece_of_february().delete()

    client.raise_request_exception = False
    answer = download(client, "2020-02-29")
    assert (answer.status_code, "Content-Disposition" in answer) == (500, False)
    assert "proof is missing or damaged" in answer.text
    assert json.loads(download(client, "2020-01-31").getvalue())["content"]["pool"] == "elo"
    with pytest.raises(CommandError, match=r"^elo 2020-02-29 \(1\): Part of this list's proof"):
        command("verify_list", "--all")


def test_new_list_mends_a_damaged_piece_instead_of_sharing_it(pool):
    send(pool, GAMES)
    publish("2020-02-29")
    piece_of_february().update(content=b"noise")
    publish("2020-03-31")
    assert command("verify_list", "--all").out.count("confirmed") == 2

"""Storing proofs. Each has its pool's whole history, so they are cut into pieces that they share.

A file is its pieces end to end. Where it was cut matters only to how much is shared.
"""

import hashlib
import re
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from federation.database import chunks, require_writing
from ratings.models import OfficialList, Proof, ProofPiece

LONGEST_PIECE = 2**18
"""In bytes, before it is compressed."""

_LANDMARK = re.compile(
    rb'[]}],"(listing|set_ratings|sections|list)":'
    rb'|,\["[^"]*","(\d{4}-\d\d)-'  # a set rating, and its month
    rb'|,\{"day":"(\d{4}-\d\d)-'  # a section, and its month
)


class DamagedProof(Exception):
    """The stored pieces do not make the file. The argument says so to a user."""


class PackedProof(NamedTuple):
    digest: str
    order: list[str]
    """Its pieces' digests."""
    pieces: dict[str, bytes]
    """Compressed, by their digests."""


def pack_proof(file: bytes) -> PackedProof:
    """All the work that can be done before the turn to write."""
    order, pieces = [], {}
    for piece in _cut(file):
        digest = hashlib.sha256(piece).hexdigest()
        order.append(digest)
        pieces[digest] = zlib.compress(piece)
    return PackedProof(hashlib.sha256(file).hexdigest(), order, pieces)


def _cut(file: bytes) -> Iterator[bytes]:
    """Cut between fields and between months, so that a change alters only the pieces near it."""
    places, last = [0], None
    for landmark in _LANDMARK.finditer(file):
        if landmark.groups() != last:
            places.append(landmark.start())
            last = landmark.groups()
    for start, end in pairwise([*places, len(file)]):
        for at in range(start, end, LONGEST_PIECE):
            yield file[at : min(at + LONGEST_PIECE, end)]


def store_proof(official: OfficialList, packed: PackedProof) -> None:
    """Add the pieces that are new. One that is stored otherwise may be damaged, and is renewed."""
    require_writing()
    ids = {}
    for digests in chunks(packed.pieces):
        stored = ProofPiece.objects.in_bulk(digests, field_name="digest")
        for digest in digests:
            piece = stored.get(digest) or ProofPiece(digest=digest)
            if piece.content != packed.pieces[digest]:
                piece.content = packed.pieces[digest]
                piece.save()
            ids[digest] = piece.pk
    Proof.objects.create(
        of=official, digest=packed.digest, pieces=[ids[digest] for digest in packed.order]
    )


def read_proof(proof: Proof) -> Iterator[bytes]:
    """The file, a piece at a time. All of it is checked before any of it is given."""
    stored: dict[int, bytes | memoryview] = {}
    for ids in chunks(proof.pieces):
        stored.update(ProofPiece.objects.filter(pk__in=ids).values_list("pk", "content"))
    whole = hashlib.sha256()
    try:
        for pk in proof.pieces:
            whole.update(zlib.decompress(stored[pk]))
    except (KeyError, zlib.error):
        raise _damaged() from None
    if whole.hexdigest() != proof.digest:
        raise _damaged()
    return (zlib.decompress(stored[pk]) for pk in proof.pieces)


def _damaged() -> DamagedProof:
    return DamagedProof(
        _("Part of this list's proof is missing or damaged in the database. A backup may have it.")
    )


def delete_unused_pieces() -> None:
    require_writing()
    unused = set(ProofPiece.objects.values_list("pk", flat=True))
    for used in Proof.objects.values_list("pieces", flat=True):
        unused.difference_update(used)
    for ids in chunks(unused):
        ProofPiece.objects.filter(pk__in=ids).delete()

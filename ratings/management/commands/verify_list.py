from argparse import ArgumentParser
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.refusals import Refused
from ratings.engine.proof import ListedFigures, NotAProof, Verdict, differing, verify
from ratings.lists.proofs import DamagedProof, read_proof
from ratings.models import OfficialList


class Command(OfficeCommand):
    help = "Replay an official list's proof file with the engine alone, or every stored list's."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("file", nargs="?", type=Path)
        which.add_argument("--all", action="store_true", dest="everything")

    def execute(self, *args: Any, **options: Any) -> Any:
        self.needs_database = options["everything"]
        return super().execute(*args, **options)

    def handle(self, file: Path | None, **options: Any) -> None:
        faults: list[str] = []
        if file:
            faults += self._check(_read_whole(file), file.name)
        stored = OfficialList.objects.none() if file else OfficialList.objects.published()
        for official in stored.order_by("pk"):
            name = f"{official.pool.slug} {official.cut_off} ({official.revision})"
            if official.is_replayable:
                faults += self._check_stored(official, name)
            else:
                self.stdout.write(_("%(name)s: imported, and not replayable.") % {"name": name})
        if faults:
            raise Refused(*faults)

    def _check_stored(self, official: OfficialList, name: str) -> list[str]:
        try:
            return self._check(b"".join(read_proof(official.proof)), name, official)
        except DamagedProof as error:
            return [f"{name}: {error}"]

    def _check(self, proof: bytes, name: str, official: OfficialList | None = None) -> list[str]:
        try:
            verdict = verify(proof)
        except NotAProof as error:
            return [_("%(name)s is not a proof file (%(error)s).") % {"name": name, "error": error}]
        if faults := [f"{name}: {fault}" for fault in _faults(verdict, official)]:
            return faults
        text = _("%(name)s: confirmed. Players: %(count)s. Checksum: %(sum)s")
        self.stdout.write(
            text % {"name": name, "count": len(verdict.listed), "sum": verdict.checksum}
        )
        return []


def _read_whole(file: Path) -> bytes:
    """A proof has its pool's whole history, so it can be larger than any file that is imported."""
    try:
        return file.read_bytes()
    except OSError as error:
        raise Refused(f"{file}: {error.strerror}") from None


def _faults(verdict: Verdict, official: OfficialList | None) -> Iterator[str]:
    if not verdict.intact or (official and official.checksum != verdict.checksum):
        yield _("The checksum does not match, so the proof has been altered.")
    yield from _rows(verdict.listed, verdict.replayed)
    if official:
        rows = official.rows.values_list("player__public_id", "rank", "rating", "games")
        yield from _rows({row[0]: row[1:] for row in rows}, verdict.listed)


def _rows(
    listed: Mapping[str, ListedFigures], expected: Mapping[str, ListedFigures]
) -> Iterator[str]:
    text = _("Player %(id)s has rank, rating and games %(listed)s, and should have %(expected)s.")
    for id in differing(listed, expected):
        yield text % {"id": id, "listed": listed.get(id, "—"), "expected": expected.get(id, "—")}

"""Live and official rating lists."""

import datetime as dt
from functools import partial

from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from ninja import Query, Router
from ninja.errors import HttpError

from federation.pages import absolute
from ratings.api import schemas
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import Day, find_pool
from ratings.lists.lines import ListLine
from ratings.lists.replayed import lines_as_of
from ratings.lists.stored import live_lines, official_lines
from ratings.models import OfficialList

router = Router(tags=["Lists"])


@router.get("/pools/{slug}/ratings", response=Page[schemas.Line])
def live_list(
    request: HttpRequest, slug: str, paging: Query[Paging], as_of: Day | None = None
) -> Page[schemas.Line]:
    """The live list, best first. With as_of, from all that had ended by that day."""
    pool = find_pool(slug)
    lines = lines_as_of(pool, as_of) if as_of and as_of < timezone.localdate() else live_lines(pool)
    return page_of(request, paging, lines, lambda page: map(_show_line, page))


@router.get("/pools/{slug}/lists", response=Page[schemas.OfficialList])
def archive(request: HttpRequest, slug: str, paging: Query[Paging]) -> Page[schemas.OfficialList]:
    """Every published revision of the pool's official lists, the latest first."""
    return page_of(
        request, paging, _published(slug), lambda page: map(partial(_show, request), page)
    )


@router.get("/pools/{slug}/lists/{cut_off}/{revision}", response=schemas.OfficialList)
def official_list(
    request: HttpRequest, slug: str, cut_off: Day, revision: int
) -> schemas.OfficialList:
    """One revision of an official list, with its checksum and the address of its proof."""
    return _show(request, _find(slug, cut_off, revision))


@router.get("/pools/{slug}/lists/{cut_off}/{revision}/rows", response=Page[schemas.Line])
def official_rows(
    request: HttpRequest, slug: str, cut_off: Day, revision: int, paging: Query[Paging]
) -> Page[schemas.Line]:
    """Its rows as they were published, best first."""
    official = _find(slug, cut_off, revision)
    show = partial(_show_line, official=refer_to_list(request, official))
    return page_of(request, paging, official_lines(official), lambda page: map(show, page))


def refer_to_list(request: HttpRequest, official: OfficialList) -> schemas.ListRef:
    assert official.revision is not None
    url = _address(request, "api:official_list", official)
    return schemas.ListRef(cut_off=official.cut_off, revision=official.revision, url=url)


def _published(slug: str) -> QuerySet[OfficialList]:
    in_force = Exists(OfficialList.objects.in_force().filter(pk=OuterRef("pk")))
    lists = OfficialList.objects.published().filter(pool=find_pool(slug))
    return lists.select_related("pool").annotate(in_force=in_force)


def _find(slug: str, cut_off: dt.date, revision: int) -> OfficialList:
    if official := _published(slug).filter(cut_off=cut_off, revision=revision).first():
        return official
    raise HttpError(404, "There is no such list.")


def _address(request: HttpRequest, name: str, official: OfficialList) -> str:
    parts = [official.pool.slug, official.cut_off, official.revision]
    return absolute(request, reverse(name, args=parts))


def _show(request: HttpRequest, official: OfficialList) -> schemas.OfficialList:
    return schemas.OfficialList(
        **dict(refer_to_list(request, official)),
        pool=official.pool.slug,
        in_force=vars(official)["in_force"],
        reason=official.reason if official.replaces_id else "",
        published_at=official.published_at,
        checksum=official.checksum or None,
        proof_url=_address(request, "proof", official) if official.is_replayable else None,
        rows_url=_address(request, "api:official_rows", official),
    )


def _show_line(line: ListLine, official: schemas.ListRef | None = None) -> schemas.Line:
    cells = {name: None if value == "" else value for name, value in vars(line).items()}
    player = schemas.PlayerOnList(**cells, id=line.public_id)
    source = "official" if official else "live"
    return schemas.Line(**cells | {"player": player}, source=source, official_list=official)

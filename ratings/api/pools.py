"""Pools and their rules."""

from django.http import HttpRequest
from ninja import Query, Router

from federation.models import Pool
from ratings.api import schemas
from ratings.api.pagination import Page, Paging, page_of
from ratings.api.parameters import find_pool
from ratings.engine.systems import default_settings
from ratings.models import traits_of

router = Router(tags=["Pools"])


@router.get("/pools", response=Page[schemas.Pool])
def pools(request: HttpRequest, paging: Query[Paging]) -> Page[schemas.Pool]:
    """Every pool: a set of ratings under one system."""
    found = Pool.objects.prefetch_related("rules")
    return page_of(request, paging, found, lambda page: map(_show, page))


@router.get("/pools/{slug}", response=schemas.Pool)
def pool(request: HttpRequest, slug: str) -> schemas.Pool:
    """One pool, with each version of its rules and who it lists."""
    return _show(find_pool(slug))


def _show(pool: Pool) -> schemas.Pool:
    return schemas.Pool(
        slug=pool.slug,
        name=pool.name,
        system=pool.system,
        period=traits_of(pool).period.value,
        being_rated=pool.is_owed,
        rules=[
            schemas.RulesVersion(
                since=None if rules.is_first else rules.since,
                settings=default_settings(pool.system) | rules.settings,
            )
            for rules in pool.rules.all()
        ],
        listing=schemas.ListingRule.model_validate(pool),
        tie_breaks=pool.tie_breaks,
        thresholds=dict(pool.thresholds),
        age_groups=[
            schemas.AgeGroup(name=name, least_age=least, most_age=most)
            for name, least, most in pool.age_groups
        ],
    )

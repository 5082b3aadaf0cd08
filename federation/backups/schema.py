"""Which tables a backup holds, as a given set of migrations leaves them.

The models come from the migrations, so a database can be backed up and restored at any version.
"""

from collections.abc import Set

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from django.db.models import Model

Migrations = Set[tuple[str, str]]
"""Each as its app and its name."""

_LEFT_OUT = {
    "sessions",
    "axes",
    "contenttypes",
    "auth.permission",
    "auth.group_permissions",
    "federation.stamp",
    "federation.job",
    "federation.jobfile",
    "ratings.followrequest",
    "ratings.heartbeat",
}
"""Apps and models whose rows are short-lived, or are made by `migrate`."""


def known_migrations() -> dict[tuple[str, str], Migration]:
    """The migrations of this release, in the order that they apply."""
    executor = MigrationExecutor(None)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return {(step.app_label, step.name): step for step, _backwards in plan}


def applied_migrations() -> Migrations:
    loader = MigrationExecutor(connection).loader
    return {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}


def models_after(migrations: Migrations) -> dict[str, type[Model]]:
    """Every model that has a table of its own, by the table's name."""
    state = ProjectState()
    for key, migration in known_migrations().items():
        if key in migrations:
            state = migration.mutate_state(state, preserve=False)
    return {
        model._meta.db_table: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def backed_up(models: dict[str, type[Model]]) -> dict[str, type[Model]]:
    return {
        table: model
        for table, model in models.items()
        if _LEFT_OUT.isdisjoint([model._meta.app_label, model._meta.label_lower])
    }

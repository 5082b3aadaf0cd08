"""Making sure that results are stored or approved only as their page has shown them.

A user's answers and options are sent with the button, so they can bring a difference or a warning
that the page did not have.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from federation.refusals import Refused
from tournaments.approval.versions import digest
from tournaments.checks.findings import warnings_in
from tournaments.imports.doubts import DOUBT
from tournaments.imports.plan import ResultsPlan
from tournaments.imports.planned import ImportAction


def stamp_of(plan: ResultsPlan, *, with_differences: bool) -> str:
    """What a page sends back to say which warnings, starting ratings and differences it had."""
    return " ".join(
        [*_warnings(plan), *plan.starts_that_count, *[_differences(plan)] * with_differences]
    )


def refuse_unseen(plan: ResultsPlan, stamp: str, *, approve: bool) -> None:
    """Refuse an unseen correction, and an approval with an unseen warning or starting rating.

    The plan of an approval has been previewed, which adds the warnings that need ratings. A draft's
    warnings come again before it is submitted.
    """
    shown = set(stamp.split())
    corrects = any(item.action is ImportAction.REPLACE for item in plan.events)
    if corrects and _differences(plan) not in shown:
        raise Refused(_("Nothing is imported yet. Look at the difference below first."))
    if approve and not shown.issuperset(_warnings(plan)):
        raise Refused(_("Nothing is imported yet. Look at the new warnings below first."))
    if approve and not shown.issuperset(plan.starts_that_count):
        raise Refused(_("Nothing is imported yet. Look at the starting ratings below first."))


def _differences(plan: ResultsPlan) -> str:
    return digest([item.differences for item in plan.events if item.differences])


def _warnings(plan: ResultsPlan) -> Iterator[str]:
    """The warnings, but for those about a row or a name that the user is asked about anyway."""
    asked = {each.place for each in plan.findings if each.question and each.place}
    for each in warnings_in(plan.findings):
        if not each.question and each.option != DOUBT and each.place not in asked:
            yield digest(str(each))

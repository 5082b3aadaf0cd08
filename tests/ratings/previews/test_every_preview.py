"""No page or command previews without a test in `test_previews_are_actions.py`."""

import inspect
import re
from types import CodeType

from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

from tests.ratings.previews.test_previews_are_actions import PREVIEWS

OURS = ("ratings", "tournaments", "federation")
PREVIEWING = re.compile(r"ratings\.previews\.(?!calculator_form)|.*\.(\w*preview\w*|\w+Plan)$")
"""The full names of the functions and classes that previews are made with."""

NO_PREVIEW = {
    "accept_ratings": "acts on the review page's offer, which then previews with it",
    "new_list": "only asks for the preview that `list_preview` shows",
    "player": "replays a first step, to tell whether its starting rating counted",
    "rating_list": "replays the past",
    "rules": "works an example that nobody plays",
    "working": "explains a change that is already rated",
}


def addresses(patterns):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from addresses(each.url_patterns)
        else:
            yield each.name, each.callback


def names_in(code):
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def is_previewing(thing, seen):
    """Whether this is something that previews are made with, or calls on one however far down."""
    thing = inspect.unwrap(thing)
    if thing in seen or not thing.__module__.startswith(OURS):
        return False
    seen.add(thing)
    if PREVIEWING.match(f"{thing.__module__}.{thing.__name__}"):
        return True
    if inspect.isclass(thing):
        used = list(vars(thing).values())
    else:
        names = set(names_in(thing.__code__))
        used = [thing.__globals__.get(name) for name in names]
        for module in [each for each in used if inspect.ismodule(each)]:
            used += [vars(module).get(name) for name in names]
    callables = [each for each in used if inspect.isfunction(each) or inspect.isclass(each)]
    return any(is_previewing(each, seen) for each in callables)


def test_every_page_and_command_that_previews_is_compared_with_its_action():
    found = set()
    for name, view in addresses(get_resolver().url_patterns):
        if inspect.isfunction(view) and is_previewing(view, set()):
            found.add(name)
    for name in [name for name, app in get_commands().items() if app in OURS]:
        parser = load_command_class(get_commands()[name], name).create_parser("", name)
        if "--dry-run" in parser.format_usage():
            found.add(name)
    assert found == {*PREVIEWS, *NO_PREVIEW}

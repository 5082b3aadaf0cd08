"""Chromium, against a site and a worker that `serve` runs."""

import os
import shutil
from contextlib import nullcontext

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import ADD_POOL
from tests.installation import ADD_ACCOUNTS, MIGRATE, PASSWORD, Installation
from tests.servers import Redis

BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]


@pytest.fixture(scope="package")
def browser():
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def site(browser, tmp_path, request):
    """Through Redis, if the test asks for that by its parameter."""
    with Redis() if getattr(request, "param", "") == "redis" else nullcontext() as broker:
        site = Installation(tmp_path, REDIS_URL=broker.url if broker else "")
        site.prepare(MIGRATE, ADD_ACCOUNTS, ADD_POOL)
        with site.serving():
            yield site


@pytest.fixture
def visit(browser, site):
    """Open a browser of its own, signed in if a name is given. A script error fails the test."""
    contexts, errors = [], []

    def visit(username=None):
        contexts.append(browser.new_context(base_url=site.address))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        contexts[-1].on("console", lambda said: said.type == "error" and errors.append(said.text))
        page = contexts[-1].new_page()
        page.goto("/desk/" if username else "/")
        if username:
            page.get_by_label("Username").fill(username)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            expect(page.get_by_role("heading", name="Desk")).to_be_visible()
        return page

    yield visit
    for context in contexts:
        context.close()
    assert errors == []

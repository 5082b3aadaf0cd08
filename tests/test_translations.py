"""Every text is translated, no translation is stale, and the compiled catalogues are current."""

import os
import re
import shutil

import polib
import pytest
from django.conf import settings
from django.core.management import call_command
from django.test import override_settings
from django.urls import reverse

from federation.models import Federation
from tests.office import confirm, make_pool, ratings, send, text_of

LANGUAGES = [code for code, _name in settings.LANGUAGES if code != "en"]


def catalogue(language, folder=settings.BASE_DIR / "locale"):
    return polib.pofile(folder / language / "LC_MESSAGES" / "django.po")


def key(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def texts(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def marks(text):
    return set(re.findall(r"%\(\w+\)[.\d]*[a-z]|{\w+}|</?\w+[^>]*>", text))


@pytest.fixture(scope="module")
def marked_in_source(tmp_path_factory):
    if not shutil.which("xgettext"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("gettext is not installed")
    copy = tmp_path_factory.mktemp("source")
    for folder in ("federation", "tournaments", "ratings", "templates"):
        shutil.copytree(settings.BASE_DIR / folder, copy / folder)
    with pytest.MonkeyPatch.context() as patch, override_settings(LOCALE_PATHS=[copy / "locale"]):
        patch.chdir(copy)
        call_command("makemessages", "--locale", "sv", verbosity=0)
    return {key(entry) for entry in catalogue("sv", copy / "locale")}


@pytest.mark.parametrize("language", LANGUAGES)
def test_catalogue_has_exactly_the_texts_of_the_source(language, marked_in_source):
    assert {key(entry) for entry in catalogue(language)} == marked_in_source


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_is_translated_with_its_placeholders(language):
    entries = catalogue(language)
    forms = int(re.search(r"nplurals=(\d)", entries.metadata["Plural-Forms"])[1])
    assert [
        entry.msgid
        for entry in entries
        if not entry.translated()
        or len(texts(entry)) != (forms if entry.msgid_plural else 1)
        or any(marks(text) != marks(entry.msgid) for text in texts(entry))
    ] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_compiled_catalogue_is_current(language):
    compiled = polib.mofile(settings.BASE_DIR / "locale" / language / "LC_MESSAGES" / "django.mo")
    assert {key(e): texts(e) for e in compiled} == {key(e): texts(e) for e in catalogue(language)}


def test_language_follows_the_switch_then_the_browser_then_the_federation(db, client):
    Federation.objects.create(id=1, name="Lakeland", language="sk")

    def language(accepted):
        return re.search(
            r'lang="(\w+)"', client.get("/", headers={"Accept-Language": accepted}).text
        )[1]

    assert (language("de"), language("de, sv-SE;q=0.8, en;q=0.5")) == ("sk", "sv")
    client.get(reverse("preferences"), {"language": "ru"})
    assert language("sv") == "ru"


def test_russian_has_its_plurals_dates_and_decimal_commas_in_forms_too(officer):
    pool = make_pool("screlo")
    send(pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    officer.client.cookies["language"] = "ru"
    given = {"pool": pool.pk, "rating": "1800,25", "day": "2020-02-01", "reason": "Test"}
    confirm(officer, reverse("set_rating", args=["P1"]), given)
    assert ratings(pool)["Ann"] == 1800.25
    assert "1800,25" in text_of(officer.client.get("/players/P1/"))
    page = text_of(officer.client.get("/ratings/screlo/"))
    assert ("2 игрока" in page, "05.01.2020" in page) == (True, True)

import gzip
import re
from urllib.request import Request

import pytest
from django.conf import settings

from tests.installation import MIGRATE, Installation, fetch


@pytest.mark.server
def test_serve_compresses_what_pages_use_and_has_it_kept_for_good(tmp_path):
    templates = "".join(each.read_text() for each in settings.ASSETS.glob("templates/**/*.html"))
    used = set(re.findall(r"""{% static ['"](.+?)['"]""", templates))
    site = Installation(tmp_path, sqlite=True).prepare(MIGRATE)
    collected = tmp_path / "data" / "static"
    with site.serving():
        page = fetch(f"{site.address}/about/").read().decode()
        paths = re.findall(r'"(/static/[^"]+\.(?:css|js))"', page)
        assert any("bootstrap" in path for path in paths)
        for path in paths:
            answer = fetch(Request(site.address + path, headers={"Accept-Encoding": "gzip"}))
            assert "immutable" in answer.headers["Cache-Control"], path
            assert gzip.decompress(answer.read()) == fetch(site.address + path).read()
    assert [name for name in used if not (collected / name).exists()] == []
    # A script that is kept for good must name the very versions that it was written for.
    [script] = collected.glob("ratingdesk/evening.*.js")
    imported = re.findall(r'"\./(.+?)"', script.read_text())
    assert imported
    assert all(re.fullmatch(r"\w+\.\w{12}\.js", name) for name in imported)

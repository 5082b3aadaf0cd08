"""Forms that Django refuses before any view has seen them."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tournaments.models import Upload


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"pasted": "x" * 2_700_000}, "at most 2.5 MB of text"),
        ({"pasted": [""] * 30_001}, "at most 30000 fields"),
        ({"files": [SimpleUploadedFile("a.csv", b"")] * 1_001}, "At most 1000 files"),
    ],
)
def test_the_answer_names_the_limit(pool, officer, fields, message):
    page = officer.client.post(reverse("upload_results"), {"pool": pool.pk, **fields})
    assert page.status_code == 400
    assert message in page.text
    assert not Upload.objects.exists()


def test_it_is_in_the_readers_language(officer):
    officer.client.cookies["language"] = "sv"
    page = officer.client.post(reverse("upload_results"), {"pasted": "x" * 2_700_000})
    assert "högst 2,5 MB" in page.text

"""What an officer does with an import, through its pages."""

from django.urls import reverse

from tests.office import text_of
from tournaments.models import Batch


def undo(officer, batch=None):
    """Open the page and press its button. Returns what the page said."""
    address = reverse("undo_import", args=[(batch or Batch.objects.first()).pk])
    preview = officer.client.get(address)
    done = officer.client.post(address, {"previewed": preview.context["stamp"]}, follow=True)
    assert "The import is undone" in text_of(done)
    return text_of(preview)

"""Look at an opened release as its users would. This runs in the installation's own shell."""

import json

from django.test import Client
from django.test.utils import setup_test_environment
from django.urls import reverse
from django_otp.oath import totp

from federation.models import Pool
from tests.installation import PASSWORD
from tests.office import command, text_of
from tests.released.exports import LIST_DAY, all_exports
from tournaments.models import Revision, Upload


def tour():
    """Print what was seen, as JSON."""
    setup_test_environment()
    seen = {"exports": all_exports(), "proofs": _proofs(), **_pages()}
    seen["replay"] = command("recalculate", "--full").out
    seen["exports after a replay"] = all_exports()
    seen["verified"] = command("verify_list", "--all").out
    print(json.dumps(seen))


def _proofs():
    found = {}
    for slug in Pool.objects.values_list("slug", flat=True):
        address = reverse("proof", args=[slug, LIST_DAY, 1])
        found[f"{slug}.proof.json"] = Client().get(address).getvalue().decode()
    return found


def _pages():
    director, admin = Client(), Client()
    director.post(reverse("sign_in"), {"username": "director", "password": PASSWORD})
    asked = admin.post(reverse("sign_in"), {"username": "admin", "password": PASSWORD})
    admin.post(asked.url, {"code": f"{totp(bytes.fromhex('5a' * 20)):06}"})
    draft, submission = (Revision.objects.get(state=state) for state in ("draft", "submitted"))
    return {
        "after the admin's password": asked.url,
        "draft": text_of(director.get(draft.get_absolute_url())),
        "upload": text_of(director.get(Upload.objects.get().get_absolute_url())),
        "submission": text_of(admin.get(submission.get_absolute_url())),
        "acknowledged": str(submission.acknowledged),
        "merges": text_of(admin.get(reverse("duplicates"))),
        "merged player": Client().get("/players/P1/").url,
        "erased player": text_of(Client().get("/players/4/")),
        "revised list": text_of(Client().get(f"/ratings/screlo/lists/{LIST_DAY}/")),
    }

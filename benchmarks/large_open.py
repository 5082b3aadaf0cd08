"""Time the pages of a very large tournament, rated and as a draft, while they are served."""

import json
import sys

import django

django.setup()

from django.urls import reverse

from benchmarks.pages import fixed, read, signed_in, time_visits
from tournaments.models import Revision

if __name__ == "__main__":
    site, rounds = sys.argv[1], 3 * int(sys.argv[2])
    draft, officer = Revision.objects.get(state=Revision.State.DRAFT), signed_in(site)
    address = Revision.objects.rated().get().tournament.get_absolute_url()
    public = {"public page": address, "public page, to print": f"{address}?all=1"}
    staff = {
        "round form, filled in": reverse("round", args=[draft.pk, 1]) + "?round=9",
        "round form, empty": reverse("round", args=[draft.pk, 1]) + "?round=10",
        "review": reverse("review", args=[draft.pk]),
    }
    figures = time_visits(site, fixed(public), rounds)
    figures |= time_visits(site, fixed(staff), rounds, visitor=officer)
    for name, each in (public | staff).items():
        figures[f"{name}, MB"] = len(read(site + each, officer if name in staff else None)) / 1e6
    print(json.dumps(figures))

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from federation.management.base import OfficeCommand
from federation.models import Federation, Player, Pool, Role, User
from federation.refusals import Refused
from ratings.actions.pools import add_pool
from ratings.demo import Invention
from ratings.management.rating import rate_now
from tournaments.actions.approval import submit_revision
from tournaments.actions.imports import import_results
from tournaments.checks import check_event
from tournaments.formats.reading import Reading
from tournaments.import_plan import plan_results

ACCOUNTS = {"director": "Dana Director", "officer": "Otto Officer", "admin": "Ada Admin"}


class Command(OfficeCommand):
    help = "Fill an empty data folder with an invented federation, and print new sign-ins for it."

    def handle(self, **options: Any) -> None:
        marker = settings.DATA_DIR / "this-is-the-demo"
        if not marker.exists():
            if User.objects.exists() or Pool.objects.exists() or Player.objects.exists():
                raise Refused(_("This data folder is in use. The demo needs an empty one."))
            _invent()
            marker.touch()
        for pool in Pool.objects.all():
            rate_now(pool)
        self.stdout.write(_("Sign in to the demo with any of these:"))
        for user in User.objects.filter(username__in=ACCOUNTS).order_by("role"):
            password = get_random_string(10, "abcdefghjkmnpqrstuvwxyz23456789")
            user.set_password(password)
            user.save()
            self.stdout.write(f"  {user.username:<10}{password}")


@transaction.atomic
def _invent() -> None:
    federation = Federation.objects.create(id=1, name="Lakeland Games Federation")
    director, officer, _admin = (
        User.objects.create(username=username, name=name, role=Role[username.upper()])
        for username, name in ACCOUNTS.items()
    )
    invention = Invention(federation.now().date())
    words = add_pool(Pool(name="Classic", slug="classic", system="screlo"))
    chess = add_pool(Pool(name="Rapid", slug="rapid", system="elo"), {"tournaments": "games"})
    club = add_pool(Pool(name="Club nights", slug="club", system="betapet"))
    for pool, events in [
        (words, invention.word_tournaments()),
        (chess, invention.chess_tournaments()),
        (club, invention.club_games()),
    ]:
        plan = plan_results(pool, Reading(events=list(events)))
        import_results(plan, files=f"{pool.slug}.csv", by=officer, approve=True)
    words.tournaments.update(director=director)

    plan = plan_results(words, Reading(events=[invention.latest_tournament()]))
    [waiting] = import_results(plan, files="saltholm.csv", by=director, approve=False)
    seen = [each.key for each in check_event(plan.items[0].event, words, invention.today)]
    submit_revision(waiting, version=waiting.version, acknowledged=seen)

"""Every address, tried as every role."""

import datetime as dt

import pytest
from django.urls import URLResolver, get_resolver, reverse

from federation.accounts.setup import setup_token
from federation.backups import automatic
from federation.models import Category, Club, Logo, Player, Title, Token
from ratings.following.follows import ask_to_follow
from ratings.lists.publishing import ask_for_preview
from ratings.models import Follow, Heartbeat, Merge, Run
from ratings.players.merge import merge_players
from tests.announcing import announced
from tests.club_nights import save_evening
from tests.entry_lists import seed
from tests.office import command, decide, draft, send_players, sheet, upload
from tests.ratings.seasons.steps import add_tournaments, new_series
from tournaments.approval.reports import report_result
from tournaments.models import Batch

ROLES = ["public", "stranger", "director", "officer", "admin"]
EVERYONE, STAFF, OWNER, OFFICERS, ADMINS = (ROLES[first:] for first in range(5))

# Name, method, what goes into its address, and who gets in. "director" owns all that is named.
ADDRESSES = [
    ("home", "get", "", EVERYONE),
    ("rating_list", "get", "pool", EVERYONE),
    ("player", "get", "player", EVERYONE),
    ("tournaments", "get", "", EVERYONE),
    ("tournament", "get", "tournament", EVERYONE),
    ("calendar", "get", "", EVERYONE),
    ("calendar_feed", "get", "", EVERYONE),
    ("api:calendar", "get", "", EVERYONE),
    ("new_announcement", "get", "", STAFF),
    ("edit_announcement", "get", "announced", OWNER),
    ("cancel_tournament", "post", "announced", OWNER),
    ("remove_announcement", "get", "announced", OWNER),
    ("enter_results", "post", "announced", OWNER),
    ("join_results", "get", "announced", OWNER),
    ("export_tournament", "get", "tournament csv", EVERYONE),
    ("working", "get", "tournament 1 player", EVERYONE),
    ("new_report", "get", "tournament", EVERYONE),
    ("report", "get", "report", EVERYONE),
    ("latest_games", "get", "pool", EVERYONE),
    ("archive", "get", "pool", EVERYONE),
    ("official_list", "get", "pool day", EVERYONE),
    ("list_revision", "get", "pool day 1", EVERYONE),
    ("proof", "get", "pool day 1", EVERYONE),
    ("restating_runs", "get", "pool", EVERYONE),
    ("rules", "get", "pool", EVERYONE),
    ("calculator", "get", "pool", EVERYONE),
    ("statistics", "get", "pool", EVERYONE),
    ("most_improved", "get", "pool", EVERYONE),
    ("api:most_improved", "get", "pool", EVERYONE),
    ("games", "get", "player", EVERYONE),
    ("choose_rival", "get", "player", EVERYONE),
    ("head_to_head", "get", "player P2", EVERYONE),
    ("feed", "get", "player", EVERYONE),
    ("confirm_follow", "get", "follow", EVERYONE),
    ("unfollow", "get", "follow", EVERYONE),
    ("follow", "get", "player", []),  # It is open only with mail, and then to everyone.
    ("all_series", "get", "", EVERYONE),
    ("series", "get", "series", EVERYONE),
    ("api:all_series", "get", "", EVERYONE),
    ("api:series", "get", "series", EVERYONE),
    ("api:series_rows", "get", "series", EVERYONE),
    ("new_series", "get", "", OFFICERS),
    ("manage_series", "get", "series", OFFICERS),
    ("edit_series", "get", "series", OFFICERS),
    ("new_series_class", "get", "series", OFFICERS),
    ("edit_series_class", "get", "series series_class", OFFICERS),
    ("add_series_tournaments", "get", "series", OFFICERS),
    ("new_series_placings", "get", "series", OFFICERS),
    ("edit_series_event", "get", "series series_event", OFFICERS),
    ("freeze_series", "get", "series", OFFICERS),
    ("public_clubs", "get", "", EVERYONE),
    ("club", "get", "club", EVERYONE),
    ("search", "get", "", EVERYONE),
    ("suggest_players", "get", "", EVERYONE),
    ("sitemap", "get", "", EVERYONE),
    ("sitemap_part", "get", "players 1", EVERYONE),
    ("health", "get", "", EVERYONE),
    ("robots", "get", "", EVERYONE),
    ("about", "get", "", EVERYONE),
    ("colours", "get", "", EVERYONE),
    ("logo", "get", "", EVERYONE),
    ("api:openapi-view", "get", "", EVERYONE),
    ("api:openapi-json", "get", "", EVERYONE),
    ("api:pools", "get", "", EVERYONE),
    ("api:pool", "get", "pool", EVERYONE),
    ("api:live_list", "get", "pool", EVERYONE),
    ("api:archive", "get", "pool", EVERYONE),
    ("api:official_list", "get", "pool day 1", EVERYONE),
    ("api:official_rows", "get", "pool day 1", EVERYONE),
    ("api:players", "get", "", EVERYONE),
    ("api:player", "get", "player", EVERYONE),
    ("api:history", "get", "player pool", EVERYONE),
    ("api:player_games", "get", "player pool", EVERYONE),
    ("api:tournaments", "get", "", EVERYONE),
    ("api:tournament", "get", "tournament", EVERYONE),
    ("api:tournament_games", "get", "tournament", EVERYONE),
    ("api:api-root", "get", "", []),
    ("api:unknown", "get", "", []),
    # These three take a token, and no role gets in.
    ("api:send_games", "post", "pool", []),
    ("api:withdraw_game", "post", "pool 1", []),
    ("api:send_files", "post", "pool", []),
    ("preferences", "post", "", EVERYONE),
    ("sign_in", "get", "", EVERYONE),
    ("sign_out", "post", "", EVERYONE),
    ("set_up", "get", "token", []),
    ("change_password", "get", "", STAFF),
    ("desk", "get", "", STAFF),
    ("new_tournament", "get", "", STAFF),
    ("new_match", "get", "pool", STAFF),
    ("new_entry_list", "get", "", STAFF),
    ("entry_list", "get", "entry_list", OWNER),
    ("entry_list_details", "get", "entry_list", OWNER),
    ("entry_list_name", "get", "entry_list entered", OWNER),
    ("new_evening", "post", "", STAFF),
    ("evening", "get", "evening", OWNER),
    ("review_batch", "get", "uploaded", OWNER),
    ("review_sent_games", "get", "program", OFFICERS),
    ("upload_results", "get", "", STAFF),
    ("results_template", "get", "", STAFF),
    ("runs", "get", "", STAFF),
    ("run", "get", "run", STAFF),
    ("review_upload", "get", "upload", ["director"]),
    ("find_candidates", "get", "upload", ["director"]),
    ("rating_report", "get", "tournament", OWNER),
    ("correct", "post", "tournament", OWNER),
    ("draft", "get", "draft", OWNER),
    ("draft_details", "get", "draft", OWNER),
    ("discard_draft", "post", "draft", OWNER),
    ("new_section", "get", "draft", OWNER),
    ("draft_section", "get", "draft 1", OWNER),
    ("ranks", "get", "draft 1", OWNER),
    ("draft_tie_breaks", "get", "draft", OWNER),
    ("edit_section", "get", "draft 1", OWNER),
    ("entrants", "get", "draft 1", OWNER),
    ("new_entrant", "get", "draft 1", OWNER),
    ("mend_entrant", "get", "draft 1 P3", OWNER),
    ("starting_rating", "get", "draft 1 P3", OWNER),
    ("round", "get", "draft 1", OWNER),
    ("review", "get", "draft", OWNER),
    ("make_forfeit", "post", "draft 0 0", OWNER),
    ("withdraw", "get", "tournament", OFFICERS),
    ("same_day_order", "get", "tournament", OFFICERS),
    ("players", "get", "", OFFICERS),
    ("new_player", "get", "", OFFICERS),
    ("edit_player", "get", "player", OFFICERS),
    ("delete_player", "post", "player", OFFICERS),
    ("set_rating", "get", "player", OFFICERS),
    ("new_period", "get", "player", OFFICERS),
    ("edit_period", "get", "player period", OFFICERS),
    ("members", "get", "", OFFICERS),
    ("non_members", "get", "", OFFICERS),
    ("upload_players", "get", "", OFFICERS),
    ("titles", "get", "", OFFICERS),
    ("new_title", "get", "", OFFICERS),
    ("edit_title", "get", "title", OFFICERS),
    ("title_candidates", "get", "title", OFFICERS),
    ("new_award", "get", "player", OFFICERS),
    ("edit_award", "get", "award", OFFICERS),
    ("categories", "get", "", OFFICERS),
    ("new_category", "get", "", OFFICERS),
    ("category", "get", "category", OFFICERS),
    ("edit_category", "get", "category", OFFICERS),
    ("clubs", "get", "", OFFICERS),
    ("new_club", "get", "", OFFICERS),
    ("edit_club", "get", "club", OFFICERS),
    ("imports", "get", "", OFFICERS),
    ("undo_import", "get", "batch", OFFICERS),
    ("accept_ratings", "post", "draft", OFFICERS),
    ("move_entry", "get", "player", OFFICERS),
    ("erase", "get", "player", OFFICERS),
    ("duplicates", "get", "", OFFICERS),
    ("merge", "get", "", OFFICERS),
    ("undo_merge", "post", "merge", OFFICERS),
    ("log", "get", "", OFFICERS),
    ("new_list", "get", "", ADMINS),
    ("list_preview", "get", "preview", ADMINS),
    ("upload_list", "get", "", ADMINS),
    ("compare_systems", "get", "pool", ADMINS),
    ("accounts", "get", "", ADMINS),
    ("new_account", "get", "", ADMINS),
    ("edit_account", "get", "account", ADMINS),
    ("edit_federation", "get", "", ADMINS),
    ("pools", "get", "", ADMINS),
    ("new_pool", "get", "", ADMINS),
    ("edit_pool", "get", "pool", ADMINS),
    ("tokens", "get", "", ADMINS),
    ("revoke_token", "post", "program", ADMINS),
    ("two_factor", "get", "", STAFF),
    ("make_link", "post", "account", ADMINS),
    ("remove_device", "post", "account", ADMINS),
    # These three are open only after a password, with mail, and with a valid link.
    ("sign_in_code", "get", "", []),
    ("forgot_password", "get", "", []),
    ("choose_password", "get", "account token", []),
    ("backups", "get", "", ADMINS),
    ("back_up_now", "post", "", ADMINS),
    ("download_backup", "get", "day", ADMINS),
    ("full_run", "post", "pool", ADMINS),
]


def names_in(resolver):
    for pattern in resolver.url_patterns:
        if isinstance(pattern, URLResolver):
            prefix = f"{pattern.namespace}:" if pattern.namespace else ""
            yield from (f"{prefix}{name}" for name in names_in(pattern))
        else:
            yield pattern.name


def test_table_has_every_address():
    assert sorted(names_in(get_resolver()), key=str) == sorted(row[0] for row in ADDRESSES)


@pytest.fixture
def token(db):
    return setup_token()


@pytest.fixture
def things(token, pool, director, officer):
    rated = draft(director, pool, "Open,2020-01-05,1,Ann,400,Bo,300")
    decide(officer, rated, "submit-and-approve")
    command("publish_list", "--pool", pool.slug, "--date", "2020-01-31")
    send_players("id,name,club\nP1,Ann,Eastmere\n7,Anne,")
    merge_players(*(Player.objects.get(public_id=id) for id in ("7", "P1")), by=None)
    Heartbeat.objects.create()
    automatic.folder().mkdir(exist_ok=True)
    automatic.backup_path(dt.date(2020, 1, 31)).touch()
    Logo.objects.create(content=b"", content_type="image/png")
    evening = save_evening(director, pool, ("Ann", 100, "Bo", 0), ("Bo", 400, "Ann", 300))
    command("add_token", "Site", "--pool", pool.slug)
    title = Title.objects.create(short="M", name="Master", precedence=1, pool=pool, rating=1)
    ask_to_follow(Player.objects.get(public_id="P1"), "a@example.invalid", language="en", client="")
    series = new_series(officer)
    add_tournaments(officer, series)
    entry_list = seed(director, pool, "Ann\nBo\nAnn Newby")
    return {
        "title": title.pk,
        "award": title.awards.create(player=Player.objects.get(name="Bo"), day="2020-01-01").pk,
        "category": Category.objects.create(name="Women").pk,
        "token": token,
        "follow": Follow.objects.get().token,
        "series": series.pk,
        "series_class": series.classes.get().pk,
        "series_event": series.events.first().pk,
        "entry_list": entry_list.pk,
        "entered": entry_list.names.first().pk,
        "announced": announced(director, pool, "Gala", "2020-03-05").pk,
        "evening": evening.key,
        "uploaded": evening.pk,
        "program": Token.objects.get().pk,
        "pool": pool.slug,
        "player": "P1",
        "period": Player.objects.get(public_id="P1").memberships.create(first_day="2020-01-01").pk,
        "tournament": rated.tournament_id,
        "draft": draft(director, pool, "Cup,2020-02-05,1,Ann,400,Cy,300").pk,
        "upload": upload(director, pool, sheet("Gala,2020-03-05,1,Ann,1,Bo,0")).split("/")[-2],
        "report": report_result(rated.tournament, "Wrong", address="127.0.0.1").token,
        "run": Run.objects.first().pk,
        "day": "2020-01-31",
        "merge": Merge.objects.get().pk,
        "preview": ask_for_preview(pool, dt.date(2020, 2, 29), by=None).pk,
        "batch": Batch.objects.first().pk,
        "club": Club.objects.get().pk,
        "account": director.pk,
    }


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_in_where_the_table_says(role, things, client, request):
    user = None if role == "public" else request.getfixturevalue(role)
    observed, expected = {}, {}
    # Those that change something go last, and discarding the draft after all.
    rows = sorted(ADDRESSES, key=lambda row: (row[1], row[0] == "discard_draft"))
    for name, method, parts, allowed in rows:
        if user:
            client.force_login(user)
        address = reverse(name, args=[things.get(part, part) for part in parts.split()])
        for verb in {method} if role in allowed else {"get", "post"}:
            response = getattr(client, verb)(address)
            to_sign_in = response.status_code == 302 and response.url.startswith("/sign-in/")
            refused = to_sign_in or response.status_code in (401, 403, 404, 405)
            observed[name, verb] = "refused" if refused else response.status_code
            wanted = 200 if method == "get" else 302
            expected[name, verb] = wanted if role in allowed else "refused"
    assert observed == expected

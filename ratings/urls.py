import datetime as dt

from django.contrib.sitemaps.views import sitemap
from django.urls import URLPattern, URLResolver, include, path, register_converter

from ratings.views import (
    backups,
    clubs,
    comparison,
    crawlers,
    downloads,
    explaining,
    feed,
    games,
    health,
    lists,
    office,
    official,
    people,
    players,
    pools,
    review,
    runs,
    search,
    tournaments,
    uploads,
)


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(dt.date.fromisoformat)
    to_url = staticmethod(str)


register_converter(DayConverter, "day")

one_pool = [
    path("", lists.rating_list, name="rating_list"),
    path("lists/", lists.archive, name="archive"),
    path("lists/<day:day>/", lists.official_list, name="official_list"),
    path("lists/<day:day>/<int:revision>/", lists.official_list, name="list_revision"),
    path("lists/<day:day>/<int:revision>/proof.json", downloads.proof, name="proof"),
    path("recalculations/", lists.restating_runs, name="restating_runs"),
    path("rules/", explaining.rules, name="rules"),
    path("calculator/", explaining.calculator, name="calculator"),
    path("statistics/", explaining.pool_statistics, name="statistics"),
]

one_player = [
    path("", players.player, name="player"),
    path("games/", games.games, name="games"),
    path("versus/", games.choose_rival, name="choose_rival"),
    path("versus/<str:other_id>/", games.head_to_head, name="head_to_head"),
    path("feed.atom", feed.feed, name="feed"),
]

one_tournament = [
    path("", tournaments.tournament, name="tournament"),
    path("results.<slug:extension>", downloads.export_tournament, name="export_tournament"),
    path("<int:position>/<str:public_id>/", players.working, name="working"),
]

public: list[URLPattern | URLResolver] = [
    path("", lists.home, name="home"),
    path("ratings/<slug:slug>/", include(one_pool)),
    path("players/<str:public_id>/", include(one_player)),
    path("tournaments/", tournaments.tournaments, name="tournaments"),
    path("tournaments/<int:pk>/", include(one_tournament)),
    path("clubs/", clubs.clubs, name="public_clubs"),
    path("clubs/<int:pk>/", clubs.club, name="club"),
    path("search/", search.search_page, name="search"),
    path("suggest-players/", search.suggest_players, name="suggest_players"),
    path("sitemap.xml", sitemap, {"sitemaps": crawlers.SITEMAPS}, name="sitemap"),
    path("health/", health.health, name="health"),
    path("robots.txt", crawlers.robots, name="robots"),
    path("set-up/<slug:token>/", pools.set_up, name="set_up"),
]

directors = [
    path("drafts/<int:pk>/review/", review.review, name="review"),
    path(
        "drafts/<int:pk>/forfeit/<int:section>/<int:game>/",
        review.make_forfeit,
        name="make_forfeit",
    ),
    path("upload/", uploads.new_upload, {"content": "results"}, name="upload_results"),
    path("upload/template.xlsx", uploads.results_template, name="results_template"),
    path("uploads/<int:pk>/", uploads.review_upload, name="review_upload"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<int:pk>/", runs.run, name="run"),
]

officers = [
    path("drafts/<int:pk>/accept-ratings/", review.accept_ratings, name="accept_ratings"),
    path("tournaments/<int:pk>/withdraw/", office.withdraw, name="withdraw"),
    path("tournaments/<int:pk>/order/", office.same_day_order, name="same_day_order"),
    path("new-player/", people.edit_player, name="new_player"),
    path("players/<str:public_id>/", people.edit_player, name="edit_player"),
    path("players/<str:public_id>/set-rating/", office.set_rating, name="set_rating"),
    path("players/<str:public_id>/move-entry/", people.move_entry, name="move_entry"),
    path("players/<str:public_id>/erase/", people.erase, name="erase"),
    path("duplicates/", people.duplicates, name="duplicates"),
    path("merge/", people.merge, name="merge"),
    path("merges/<int:pk>/undo/", people.undo_merge, name="undo_merge"),
    path("upload-players/", uploads.new_upload, {"content": "players"}, name="upload_players"),
    path("imports/", office.batches, name="imports"),
    path("imports/<int:pk>/undo/", office.undo_import, name="undo_import"),
    path("log/", office.change_log, name="log"),
]

admins = [
    path("pools/", pools.pools, name="pools"),
    path("new-pool/", pools.new_pool, name="new_pool"),
    path("pools/<slug:slug>/", pools.edit_pool, name="edit_pool"),
    path("pools/<slug:slug>/recalculate/", runs.full_run, name="full_run"),
    path("pools/<slug:slug>/compare/", comparison.compare, name="compare_systems"),
    path("lists/", official.new_list, name="new_list"),
    path("lists/<int:pk>/", official.list_preview, name="list_preview"),
    path("upload-list/", uploads.new_upload, {"content": "official"}, name="upload_list"),
    path("backups/", backups.backups, name="backups"),
    path("backups/<day:day>/", backups.download_backup, name="download_backup"),
]

urlpatterns = [
    *public,
    path("desk/", include(directors)),
    path("office/", include(officers + admins)),
]

from django.urls import URLPattern, URLResolver, include, path

from federation.sharing.answers import shared
from ratings.views.public import (
    calendar,
    clubs,
    crawlers,
    downloads,
    feed,
    following,
    games,
    health,
    latest_games,
    lists,
    most_improved,
    players,
    pool_pages,
    search,
    seasons,
    tournaments,
)
from ratings.views.public.home import home

one_pool = [
    path("", shared(lists.rating_list), name="rating_list"),
    path("games/", shared(latest_games.latest_games), name="latest_games"),
    path("lists/", shared(lists.archive), name="archive"),
    path("lists/<day:day>/", shared(lists.official_list), name="official_list"),
    path("lists/<day:day>/<number:revision>/", shared(lists.official_list), name="list_revision"),
    path(
        "lists/<day:day>/<number:revision>/proof.json",
        shared(downloads.proof, costly=True),
        name="proof",
    ),
    path("recalculations/", shared(lists.restating_runs), name="restating_runs"),
    path("rules/", shared(pool_pages.rules), name="rules"),
    path("calculator/", shared(pool_pages.calculator), name="calculator"),
    path("statistics/", shared(pool_pages.pool_statistics), name="statistics"),
    path(
        "statistics/most-improved/",
        shared(most_improved.most_improved, costly=True),
        name="most_improved",
    ),
]

one_player = [
    path("", shared(players.player), name="player"),
    path("games/", shared(games.games), name="games"),
    path("versus/", shared(games.choose_rival), name="choose_rival"),
    path("versus/<str:other_id>/", shared(games.head_to_head), name="head_to_head"),
    path("feed.atom", shared(feed.feed), name="feed"),
    path("follow/", following.follow, name="follow"),
]

one_tournament = [
    path("", shared(tournaments.tournament), name="tournament"),
    path(
        "results.<slug:extension>",
        shared(downloads.export_tournament, costly=True),
        name="export_tournament",
    ),
    path("<number:position>/<str:public_id>/", shared(players.working), name="working"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", shared(home), name="home"),
    path("ratings/<slug:slug>/", include(one_pool)),
    path("players/<str:public_id>/", include(one_player)),
    path("tournaments/", shared(tournaments.tournaments), name="tournaments"),
    path("tournaments/<number:pk>/", include(one_tournament)),
    path("series/", shared(seasons.all_series), name="all_series"),
    path("series/<number:pk>/", shared(seasons.series), name="series"),
    path("calendar/", shared(calendar.calendar), name="calendar"),
    path("calendar.ics", shared(calendar.calendar_feed), name="calendar_feed"),
    path("clubs/", shared(clubs.clubs), name="public_clubs"),
    path("clubs/<number:pk>/", shared(clubs.club), name="club"),
    path("following/<slug:token>/", following.confirm_follow, name="confirm_follow"),
    path("following/<slug:token>/stop/", following.unfollow, name="unfollow"),
    path("search/", shared(search.search_page), name="search"),
    path("suggest-players/", shared(search.suggest_players), name="suggest_players"),
    path("sitemap.xml", shared(crawlers.sitemap), name="sitemap"),
    path(
        "sitemap-<slug:kind>-<number:part>.xml",
        shared(crawlers.sitemap_part, costly=True),
        name="sitemap_part",
    ),
    path("health/", health.health, name="health"),
    path("robots.txt", shared(crawlers.robots), name="robots"),
]

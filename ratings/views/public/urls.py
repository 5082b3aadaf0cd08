from django.urls import URLPattern, URLResolver, include, path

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
    path("", lists.rating_list, name="rating_list"),
    path("games/", latest_games.latest_games, name="latest_games"),
    path("lists/", lists.archive, name="archive"),
    path("lists/<day:day>/", lists.official_list, name="official_list"),
    path("lists/<day:day>/<number:revision>/", lists.official_list, name="list_revision"),
    path("lists/<day:day>/<number:revision>/proof.json", downloads.proof, name="proof"),
    path("recalculations/", lists.restating_runs, name="restating_runs"),
    path("rules/", pool_pages.rules, name="rules"),
    path("calculator/", pool_pages.calculator, name="calculator"),
    path("statistics/", pool_pages.pool_statistics, name="statistics"),
    path("statistics/most-improved/", most_improved.most_improved, name="most_improved"),
]

one_player = [
    path("", players.player, name="player"),
    path("games/", games.games, name="games"),
    path("versus/", games.choose_rival, name="choose_rival"),
    path("versus/<str:other_id>/", games.head_to_head, name="head_to_head"),
    path("feed.atom", feed.feed, name="feed"),
    path("follow/", following.follow, name="follow"),
]

one_tournament = [
    path("", tournaments.tournament, name="tournament"),
    path("results.<slug:extension>", downloads.export_tournament, name="export_tournament"),
    path("<number:position>/<str:public_id>/", players.working, name="working"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home, name="home"),
    path("ratings/<slug:slug>/", include(one_pool)),
    path("players/<str:public_id>/", include(one_player)),
    path("tournaments/", tournaments.tournaments, name="tournaments"),
    path("tournaments/<number:pk>/", include(one_tournament)),
    path("series/", seasons.all_series, name="all_series"),
    path("series/<number:pk>/", seasons.series, name="series"),
    path("calendar/", calendar.calendar, name="calendar"),
    path("calendar.ics", calendar.calendar_feed, name="calendar_feed"),
    path("clubs/", clubs.clubs, name="public_clubs"),
    path("clubs/<number:pk>/", clubs.club, name="club"),
    path("following/<slug:token>/", following.confirm_follow, name="confirm_follow"),
    path("following/<slug:token>/stop/", following.unfollow, name="unfollow"),
    path("search/", search.search_page, name="search"),
    path("suggest-players/", search.suggest_players, name="suggest_players"),
    path("sitemap.xml", crawlers.sitemap, name="sitemap"),
    path("health/", health.health, name="health"),
    path("robots.txt", crawlers.robots, name="robots"),
]

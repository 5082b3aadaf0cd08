from django.urls import include, path

from ratings.views import lists, office, players, pools, review, runs, tournaments, uploads

public = [
    path("", lists.home, name="home"),
    path("ratings/<slug:slug>/", lists.rating_list, name="rating_list"),
    path("players/<str:public_id>/", players.player, name="player"),
    path("tournaments/", lists.tournaments, name="tournaments"),
    path("tournaments/<int:pk>/", tournaments.tournament, name="tournament"),
    path(
        "tournaments/<int:pk>/results.<slug:extension>",
        tournaments.export_tournament,
        name="export_tournament",
    ),
    path("tournaments/<int:pk>/<int:position>/<str:public_id>/", players.working, name="working"),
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
    path("tournaments/<int:pk>/withdraw/", office.withdraw, name="withdraw"),
    path("tournaments/<int:pk>/order/", office.same_day_order, name="same_day_order"),
    path("players/<str:public_id>/set-rating/", office.set_rating, name="set_rating"),
    path("upload-players/", uploads.new_upload, {"content": "players"}, name="upload_players"),
    path("imports/", office.batches, name="imports"),
    path("imports/<int:pk>/undo/", office.undo_import, name="undo_import"),
]

admins = [
    path("pools/", pools.pools, name="pools"),
    path("new-pool/", pools.new_pool, name="new_pool"),
    path("pools/<slug:slug>/", pools.edit_pool, name="edit_pool"),
    path("pools/<slug:slug>/recalculate/", runs.full_run, name="full_run"),
]

urlpatterns = [
    *public,
    path("desk/", include(directors)),
    path("office/", include(officers + admins)),
]

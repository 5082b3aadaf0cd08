from django.urls import URLPattern, URLResolver, include, path

from ratings.views.staff import (
    bundle_review,
    comparison,
    imports,
    log,
    memberships,
    official_lists,
    players,
    pools,
    rating_report,
    review,
    runs,
    seasons,
    seeding,
    set_ratings,
    setup,
    titles,
    tournaments,
    upload_people,
    upload_review,
    uploads,
)

directors = [
    path("drafts/<number:pk>/review/", review.review, name="review"),
    path(
        "drafts/<number:pk>/forfeit/<number:section>/<number:game>/",
        review.make_forfeit,
        name="make_forfeit",
    ),
    path("upload/", uploads.new_upload, {"content": "results"}, name="upload_results"),
    path("upload/template.xlsx", uploads.results_template, name="results_template"),
    path("uploads/<number:pk>/", upload_review.review_upload, name="review_upload"),
    path("uploads/<number:pk>/players/", upload_people.find_candidates, name="find_candidates"),
    path("batches/<number:pk>/", bundle_review.review_batch, name="review_batch"),
    path("tournaments/<number:pk>/report/", rating_report.rating_report, name="rating_report"),
    path("announcements/<number:pk>/enter/", seeding.enter_results, name="enter_results"),
    path("new-entry-list/", seeding.new_entry_list, name="new_entry_list"),
    path("entry-lists/<number:pk>/", seeding.entry_list, name="entry_list"),
    path("entry-lists/<number:pk>/details/", seeding.entry_list_details, name="entry_list_details"),
    path("entry-lists/<number:pk>/<number:row>/", seeding.entry_list_name, name="entry_list_name"),
    path("runs/", runs.runs, name="runs"),
    path("runs/<number:pk>/", runs.run, name="run"),
]

one_series = [
    path("", seasons.manage_series, name="manage_series"),
    path("rules/", seasons.edit_series, name="edit_series"),
    path("new-class/", seasons.edit_class, name="new_series_class"),
    path("classes/<number:class_pk>/", seasons.edit_class, name="edit_series_class"),
    path("add-tournaments/", seasons.add_tournaments, name="add_series_tournaments"),
    path("new-placings/", seasons.edit_event, name="new_series_placings"),
    path("events/<number:event_pk>/", seasons.edit_event, name="edit_series_event"),
    path("freeze/", seasons.freeze_series, name="freeze_series"),
]

officers: list[URLPattern | URLResolver] = [
    path("sent-games/<number:pk>/", bundle_review.review_sent_games, name="review_sent_games"),
    path("drafts/<number:pk>/accept-ratings/", review.accept_ratings, name="accept_ratings"),
    path("tournaments/<number:pk>/withdraw/", tournaments.withdraw, name="withdraw"),
    path("tournaments/<number:pk>/order/", tournaments.same_day_order, name="same_day_order"),
    path("new-player/", players.edit_player, name="new_player"),
    path("players/<str:public_id>/", players.edit_player, name="edit_player"),
    path("players/<str:public_id>/set-rating/", set_ratings.set_rating, name="set_rating"),
    path("players/<str:public_id>/move-entry/", players.move_entry, name="move_entry"),
    path("players/<str:public_id>/erase/", players.erase, name="erase"),
    path("players/<str:public_id>/titles/", titles.new_award, name="new_award"),
    path("awards/<number:pk>/", titles.edit_award, name="edit_award"),
    path("titles/", titles.titles, name="titles"),
    path("titles/new/", titles.edit_title, name="new_title"),
    path("titles/<number:pk>/", titles.edit_title, name="edit_title"),
    path("titles/<number:pk>/reached/", titles.title_candidates, name="title_candidates"),
    path("players/<str:public_id>/membership/", memberships.edit_period, name="new_period"),
    path(
        "players/<str:public_id>/membership/<number:pk>/",
        memberships.edit_period,
        name="edit_period",
    ),
    path("members/", memberships.members, name="members"),
    path("non-members/", memberships.non_members, name="non_members"),
    path("duplicates/", players.duplicates, name="duplicates"),
    path("merge/", players.merge_page, name="merge"),
    path("merges/<number:pk>/undo/", players.undo_merge, name="undo_merge"),
    path("upload-players/", uploads.new_upload, {"content": "players"}, name="upload_players"),
    path("imports/", imports.batches, name="imports"),
    path("imports/<number:pk>/undo/", imports.undo_import, name="undo_import"),
    path("new-series/", seasons.edit_series, name="new_series"),
    path("series/<number:pk>/", include(one_series)),
    path("log/", log.change_log, name="log"),
]

admins = [
    path("pools/", pools.pools, name="pools"),
    path("new-pool/", pools.new_pool, name="new_pool"),
    path("pools/<slug:slug>/", pools.edit_pool, name="edit_pool"),
    path("pools/<slug:slug>/recalculate/", runs.full_run, name="full_run"),
    path("pools/<slug:slug>/compare/", comparison.compare, name="compare_systems"),
    path("lists/", official_lists.new_list, name="new_list"),
    path("lists/<number:pk>/", official_lists.list_preview, name="list_preview"),
    path("upload-list/", uploads.new_upload, {"content": "official"}, name="upload_list"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("set-up/<slug:token>/", setup.set_up, name="set_up"),
    path("desk/", include(directors)),
    path("office/", include([*officers, *admins])),
]

from django.urls import URLPattern, URLResolver, include, path

from tournaments.views import (
    announcements,
    desk,
    drafts,
    entrants,
    evenings,
    matches,
    ranks,
    reports,
    rounds,
)

public = [
    path("tournaments/<number:pk>/report/", reports.new_report, name="new_report"),
    path("reports/<slug:token>/", reports.report, name="report"),
]

one_draft = [
    path("", drafts.draft, name="draft"),
    path("details/", drafts.details, name="draft_details"),
    path("tie-breaks/", ranks.tie_breaks, name="draft_tie_breaks"),
    path("discard/", drafts.discard, name="discard_draft"),
    path("new-section/", drafts.edit_section, name="new_section"),
    path("<number:position>/", drafts.draft, name="draft_section"),
    path("<number:position>/edit/", drafts.edit_section, name="edit_section"),
    path("<number:position>/entrants/", entrants.entrants, name="entrants"),
    path("<number:position>/new-entrant/", entrants.new_entrant, name="new_entrant"),
    path("<number:position>/entrants/<str:public_id>/", entrants.mend_entrant, name="mend_entrant"),
    path(
        "<number:position>/starting-rating/<str:public_id>/",
        entrants.starting_rating,
        name="starting_rating",
    ),
    path("<number:position>/ranks/", ranks.ranks, name="ranks"),
    path("<number:position>/round/", rounds.enter_round, name="round"),
]

one_announcement = [
    path("", announcements.edit_announcement, name="edit_announcement"),
    path("cancel/", announcements.cancel, name="cancel_tournament"),
    path("remove/", announcements.remove, name="remove_announcement"),
    path("join/", announcements.join, name="join_results"),
]

directors: list[URLPattern | URLResolver] = [
    path("", desk.desk, name="desk"),
    path("new-match/<slug:slug>/", matches.new_match, name="new_match"),
    path("new-club-night/", evenings.new_evening, name="new_evening"),
    path("club-nights/<uuid:key>/", evenings.evening, name="evening"),
    path("tournaments/<number:pk>/correct/", drafts.correct, name="correct"),
    path("announce/", announcements.new_announcement, name="new_announcement"),
    path("announcements/<number:pk>/", include(one_announcement)),
    path("drafts/<number:pk>/", include(one_draft)),
]

urlpatterns = [*public, path("desk/", include(directors))]

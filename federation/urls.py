from django.contrib.auth.views import LogoutView
from django.urls import include, path, register_converter

from federation.converters import DayConverter, NumberConverter
from federation.sharing.answers import shared
from federation.views import backups, branding, categories, own_account, players, signing_in, tokens
from federation.views.accounts import accounts, edit_account, make_link, remove_device
from federation.views.branding import edit_federation

register_converter(DayConverter, "day")
register_converter(NumberConverter, "number")

public = [
    path("about/", shared(branding.about), name="about"),
    path("colours.css", branding.colours, name="colours"),
    path("logo", branding.logo, name="logo"),
    path("preferences/", branding.preferences, name="preferences"),
]

signed_in = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", signing_in.sign_in_code, name="sign_in_code"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", own_account.change_password, name="change_password"),
    path("password/forgotten/", signing_in.forgot_password, name="forgot_password"),
    path("password/<number:pk>/<str:token>/", signing_in.choose_password, name="choose_password"),
    path("two-factor/", own_account.two_factor, name="two_factor"),
]

officers = [
    path("players/", players.players, name="players"),
    path("players/<str:public_id>/delete/", players.delete_player, name="delete_player"),
    path("categories/", categories.categories, name="categories"),
    path("categories/new/", categories.edit_category, name="new_category"),
    path("categories/<number:pk>/", categories.category, name="category"),
    path("categories/<number:pk>/edit/", categories.edit_category, name="edit_category"),
    path("clubs/", players.clubs, name="clubs"),
    path("clubs/new/", players.edit_club, name="new_club"),
    path("clubs/<number:pk>/", players.edit_club, name="edit_club"),
]

admins = [
    path("accounts/", accounts, name="accounts"),
    path("accounts/new/", edit_account, name="new_account"),
    path("accounts/<number:pk>/", edit_account, name="edit_account"),
    path("accounts/<number:pk>/link/", make_link, name="make_link"),
    path("accounts/<number:pk>/remove-device/", remove_device, name="remove_device"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<number:pk>/revoke/", tokens.revoke, name="revoke_token"),
    path("federation/", edit_federation, name="edit_federation"),
    path("backups/", backups.backups, name="backups"),
    path("back-up-now/", backups.back_up_now, name="back_up_now"),
    path("backups/<slug:stamp>/", backups.download_backup, name="download_backup"),
]

urlpatterns = [
    *public,
    *signed_in,
    path("office/", include(officers + admins)),
    path("", include("tournaments.urls")),
    path("", include("ratings.urls")),
]

handler400 = "federation.large_forms.bad_request"
handler404 = "federation.pages.not_found"

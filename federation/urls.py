from django.contrib.auth.views import LogoutView
from django.urls import include, path

from federation.views import accounts, face, own_account, people, signing_in

public = [
    path("about/", face.about, name="about"),
    path("colours.css", face.colours, name="colours"),
    path("logo", face.logo, name="logo"),
    path("preferences/", face.preferences, name="preferences"),
]

signed_in = [
    path("sign-in/", signing_in.SignIn.as_view(), name="sign_in"),
    path("sign-in/code/", signing_in.sign_in_code, name="sign_in_code"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", own_account.change_password, name="change_password"),
    path("password/forgotten/", signing_in.forgot_password, name="forgot_password"),
    path("password/<int:pk>/<str:token>/", signing_in.choose_password, name="choose_password"),
    path("two-factor/", own_account.two_factor, name="two_factor"),
]

officers = [
    path("players/", people.players, name="players"),
    path("players/<str:public_id>/delete/", people.delete_player, name="delete_player"),
    path("clubs/", people.clubs, name="clubs"),
    path("clubs/new/", people.edit_club, name="new_club"),
    path("clubs/<int:pk>/", people.edit_club, name="edit_club"),
]

admins = [
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/new/", accounts.edit_account, name="new_account"),
    path("accounts/<int:pk>/", accounts.edit_account, name="edit_account"),
    path("accounts/<int:pk>/link/", accounts.make_link, name="make_link"),
    path("accounts/<int:pk>/remove-device/", accounts.remove_device, name="remove_device"),
    path("federation/", accounts.edit_federation, name="edit_federation"),
]

urlpatterns = [
    *public,
    *signed_in,
    path("office/", include(officers + admins)),
    path("api/", include("ratings.api.urls")),
    path("", include("tournaments.urls")),
    path("", include("ratings.urls")),
]

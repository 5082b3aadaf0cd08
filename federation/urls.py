from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from federation.views import accounts, face, people

public = [
    path("about/", face.about, name="about"),
    path("colours.css", face.colours, name="colours"),
    path("logo", face.logo, name="logo"),
    path("preferences/", face.preferences, name="preferences"),
]

signed_in = [
    path("sign-in/", LoginView.as_view(template_name="federation/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", accounts.change_password, name="change_password"),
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

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import include, path

from federation.views import accounts, people

signed_in = [
    path("sign-in/", LoginView.as_view(template_name="federation/sign_in.html"), name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("password/", accounts.change_password, name="change_password"),
]

officers = [
    path("players/", people.players, name="players"),
    path("new-player/", people.edit_player, name="new_player"),
    path("players/<str:public_id>/", people.edit_player, name="edit_player"),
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
    *signed_in,
    path("office/", include(officers + admins)),
    path("", include("tournaments.urls")),
    path("", include("ratings.urls")),
]

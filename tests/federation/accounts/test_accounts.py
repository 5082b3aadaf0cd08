import re

import pytest
from django.core.management import CommandError
from django.urls import reverse

from federation.accounts.setup import setup_token
from federation.data_folder import make_data_folder, stored_key
from federation.models import Federation, Pool, Role, User
from tests.federation.accounts.signing_in import gets_in, is_in, logged
from tests.office import command, text_of

SET_UP = {
    "federation-name": "Lakeland",
    "federation-language": "sv",
    "federation-time_zone": "Europe/Stockholm",
    "admin-username": "ada",
    "admin-new_password": "a long enough one",
    "pool-name": "Klassiskt spel",
    "pool-system": "screlo",
}


def test_set_up_link_makes_the_federation_its_admin_and_a_pool_once(db, client):
    link = reverse("set_up", args=[setup_token()])
    assert "not set up yet" in text_of(client.get("/"))
    assert client.post(link, SET_UP).url == reverse("desk")
    assert Federation.objects.get().time_zone == "Europe/Stockholm"
    assert User.objects.get().role == Role.ADMIN
    assert Pool.objects.get().slug == "klassiskt-spel"
    assert '<html lang="sv">' in client.get(reverse("desk")).content.decode()
    assert client.post(link, SET_UP | {"admin-username": "eve"}).status_code == 404


def test_set_up_needs_the_link_from_the_console(db, client):
    assert client.post(reverse("set_up", args=["0" * 32]), SET_UP).status_code == 404
    assert not User.objects.exists()


def test_set_up_refuses_a_weak_password_and_stores_nothing(db, client):
    page = client.post(
        reverse("set_up", args=[setup_token()]), SET_UP | {"admin-new_password": "1"}
    )
    assert "too short" in text_of(page)
    assert not Federation.objects.exists()


def test_secret_key_is_made_once_and_kept_private(tmp_path):
    keys = []
    for name in ("one", "one", "two"):
        make_data_folder(tmp_path / name, with_database=False)
        keys.append(stored_key(tmp_path / name))
    assert keys[0] == keys[1] != keys[2]
    assert (tmp_path / "one" / "secret-key").stat().st_mode & 0o077 == 0


def test_admin_makes_an_account_that_can_sign_in(admin):
    details = {"username": "Dana", "new_password": "her own secret", "role": 1, "is_active": "on"}
    admin.client.post(reverse("new_account"), details)
    assert gets_in("dana", "her own secret")
    again = admin.client.post(reverse("new_account"), details | {"username": "DANA"})
    assert "This username is taken" in text_of(again)


def test_editing_an_account_keeps_its_password_and_deactivating_ends_its_access(admin, director):
    address = reverse("edit_account", args=[director.pk])
    admin.client.post(address, {"username": "director", "role": 2, "is_active": "on"})
    assert director.client.get(reverse("players")).status_code == 200
    admin.client.post(address, {"username": "director", "role": 2})
    assert director.client.get(reverse("desk")).url.startswith(reverse("sign_in"))


def test_last_admin_cannot_step_down(admin):
    address = reverse("edit_account", args=[admin.pk])
    page = admin.client.post(address, {"username": "admin", "role": 2, "is_active": "on"})
    assert "only admin" in text_of(page)
    assert User.objects.get().role == Role.ADMIN


def test_command_resets_a_forgotten_password(director):
    password = re.search(r": (\S+)", command("reset_password", "Director").out)[1]
    assert not gets_in("director", "correct horse")
    assert gets_in("director", password)
    with pytest.raises(CommandError, match="Accounts: director"):
        command("reset_password", "nobody")


def test_set_up_needs_a_password(db, client):
    client.post(reverse("set_up", args=[setup_token()]), SET_UP | {"admin-new_password": ""})
    assert not User.objects.exists()


def test_deactivated_account_cannot_sign_in_and_its_sessions_do_not_come_back(admin, director):
    address = reverse("edit_account", args=[director.pk])
    admin.client.post(address, {"username": "director", "role": 1})
    assert not gets_in("director")
    admin.client.post(address, {"username": "director", "role": 1, "is_active": "on"})
    assert not is_in(director.client)
    assert gets_in("director")


def test_admin_who_deactivates_their_own_account_is_signed_out(admin, officer):
    User.objects.update(role=Role.ADMIN)
    address = reverse("edit_account", args=[admin.pk])
    page = admin.client.post(address, {"username": "admin", "role": 3}, follow=True)
    assert page.resolver_match.url_name == "sign_in"


def test_changing_ones_password_keeps_the_session_and_is_logged(director):
    new = {"new_password1": "her own secret", "new_password2": "her own secret"}
    director.client.post(reverse("change_password"), {"old_password": "correct horse", **new})
    assert is_in(director.client)
    assert gets_in("director", "her own secret")
    assert logged() == [(director, "director: password")]


def test_public_pages_open_in_a_browser_whose_password_has_changed_since(
    director, transactional_db
):
    director.set_password("another horse")
    director.save()
    assert "Sign in" in text_of(director.client.get("/"))

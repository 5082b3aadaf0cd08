"""Signing in as a person does."""

import re

from django.test import Client
from django.urls import reverse

from federation.models import Change
from tests.installation import PASSWORD
from tests.office import text_of


def sign_in(client, username, password=PASSWORD, address="192.0.2.1", **more):
    details = {"username": username, "password": password, **more}
    return client.post(reverse("sign_in"), details, REMOTE_ADDR=address)


def is_in(client):
    return client.get(reverse("desk")).status_code == 200


def gets_in(username, password=PASSWORD, address="192.0.2.1"):
    client = Client()
    sign_in(client, username, password, address)
    return is_in(client)


def choose(client, link, password="her own secret"):
    return client.post(link, {"new_password1": password, "new_password2": password})


def logged():
    return [(each.by, each.reason) for each in Change.objects.all()]


def link_in(text):
    return re.search(r"http\S+/password/\d+/\S+", text)[0]


def make_link(admin, account):
    return link_in(text_of(admin.client.post(reverse("make_link", args=[account.pk]), follow=True)))

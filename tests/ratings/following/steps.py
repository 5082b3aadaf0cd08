"""What a follower and the worker do, for the tests of following."""

import re

from django.core import mail
from django.test import Client
from django.urls import reverse

from federation.models import Pool
from ratings.following.sending import send_due_mail
from ratings.models import Follow
from ratings.runs.live import rate_pool
from tests.office import player_named

SITE = "https://ratings.example.invalid"
FAN = "fan@example.invalid"
LONG_AGO = "Old,2019-01-05,1,Ann,400,Bo,400"
"""A draw that makes both public, and leaves them at 1550."""
OPEN = "Open,2020-03-14,1,Ann,400,Bo,300"
"""Ann gains 25 × ½, which rounds to 13."""
CUP = "Cup,2020-03-15,1,Ann,300,Bo,400"
"""After the Open, Ann is 26 ahead and expects 0.54: she loses 25 × 0.54, which rounds to 14."""


def ask(name="Ann", address=FAN, **request):
    page = reverse("follow", args=[player_named(name).public_id])
    return Client(**request).post(page, {"address": address}, follow=True)


def follow(name="Ann", address=FAN, **request):
    ask(name, address, **request)
    token = Follow.objects.get(address=address, player=player_named(name)).token
    Client().post(reverse("confirm_follow", args=[token]))


def sent():
    """The letters of one round of the worker, unless they go to a real server."""
    mail.outbox.clear()
    send_due_mail()
    return list(mail.outbox)


def rated_and_sent():
    for pool in Pool.objects.all():
        rate_pool(pool)
    return sent()


def paths_in(text):
    return re.findall(rf"{SITE}(/[^\s>]*)", text)

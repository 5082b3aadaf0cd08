"""Previewing and publishing an official list, as an admin does."""

from django.urls import reverse

from ratings.models import Run
from ratings.queued_runs import do_queued
from tests.office import command, text_of


def publish(day, *flags, slug="elo"):
    return command("publish_list", "--pool", slug, "--date", day, *flags)


def preview(admin, pool, day):
    address = admin.client.post(reverse("new_list"), {"pool": pool.pk, "cut_off": day}).url
    assert "Replaying everything" in text_of(admin.client.get(address))
    do_queued(Run.objects.first().pk)
    return address

"""Announcing a tournament as a user would."""

from django.urls import reverse

from tournaments.models import Announcement


def send_announcement(user, pool, name="Spring Open", first_day="2020-01-05", **fields):
    data = {"name": name, "pool": pool.pk, "first_day": first_day, "director": user.pk, **fields}
    return user.client.post(reverse("new_announcement"), data)


def announced(*args, **fields):
    return Announcement.objects.get(pk=send_announcement(*args, **fields).url.split("/")[-2])


def edit_page(user, announcement):
    """An announcement's edit page, as the browser would send it unchanged."""
    form = user.client.get(reverse("edit_announcement", args=[announcement.pk])).context["form"]
    return {field.name: field.value() for field in form if field.value() is not None}


def edit(user, announcement, page=None, **typed):
    data = (page or edit_page(user, announcement)) | typed
    return act(user, "edit_announcement", announcement, **data)


def act(user, address, announcement, /, **data):
    return user.client.post(reverse(address, args=[announcement.pk]), data, follow=True)

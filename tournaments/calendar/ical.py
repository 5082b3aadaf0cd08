"""The calendar as iCalendar (RFC 5545), for calendar programs to subscribe to."""

import datetime as dt
from collections.abc import Iterable

from icalendar import Calendar, Event

from tournaments.models import Announcement


def write_calendar(name: str, announcements: Iterable[Announcement], site: str) -> bytes:
    """`site` is what stands before a page's path."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//Ratingdesk//Calendar//EN")
    calendar.add("name", name)
    calendar.add("x-wr-calname", name)  # Most programs read this, and not the standard's own.
    for announcement in announcements:
        calendar.add_component(_event(announcement, site))
    return bytes(calendar.to_ical())


def _event(announcement: Announcement, site: str) -> Event:
    event, page = Event(), site + announcement.get_absolute_url()
    event.add("uid", str(announcement.uid))
    event.add("sequence", announcement.sequence)
    event.add("dtstamp", announcement.changed_at)
    event.add("summary", announcement.name)
    event.add("dtstart", announcement.first_day)
    event.add("dtend", announcement.last_day + dt.timedelta(days=1))  # The end is exclusive.
    event.add("status", "CANCELLED" if announcement.cancelled else "CONFIRMED")
    event.add("transp", "TRANSPARENT")  # A subscriber does not play them all.
    event.add("url", page)
    lines = [announcement.tournament.pool.name, announcement.link, page]
    event.add("description", "\n".join(filter(None, lines)))
    if announcement.place:
        event.add("location", announcement.place)
    return event

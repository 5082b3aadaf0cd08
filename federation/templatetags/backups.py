"""The warning that the daily backup has failed."""

from django import template

from federation.backups import automatic

register = template.Library()


@register.inclusion_tag("federation/backup_failure.html")
def backup_failure() -> dict[str, str]:
    return {"error": automatic.failure}

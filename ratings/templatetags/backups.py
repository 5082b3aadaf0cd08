from django import template

from ratings.backups import automatic

register = template.Library()


@register.inclusion_tag("ratings/backup_failure.html")
def backup_failure() -> dict[str, str]:
    return {"error": automatic.failure}

"""How numbers are written on every page."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django import template
from django.utils.formats import get_format
from django.utils.html import format_html

register = template.Library()

Number = float | Decimal


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    """Look up a key that is itself a variable."""
    return mapping.get(key) if mapping else None


@register.filter
def figure(value: Number | None, decimals: int | None = None) -> str:
    """A number as a page shows it, with a real minus sign.

    Without `decimals`, it has as many as the number has.
    """
    if value is None or isinstance(value, str):  # A template gives "" for what it cannot find.
        return "—"
    shown = Decimal(str(value)).normalize() if decimals is None else rounded(value, decimals)
    text = f"{shown if shown else abs(shown):f}".replace("-", "−")
    return text.replace(".", get_format("DECIMAL_SEPARATOR")) if "." in text else text


def rounded(value: Number, decimals: int) -> Decimal:
    return Decimal(str(value)).quantize(Decimal(10) ** -decimals, ROUND_HALF_UP)


def whole(value: float) -> int:
    """The number that `figure` shows with no decimals, many times faster."""
    cut = int(value)
    return cut + int(2 * (value - cut))


@register.filter
def shown_change(row: Any, decimals: int) -> Decimal | None:
    """The difference of a row's `before` and `after` as they are shown, so that they add up."""
    if row.before is None or row.after is None:
        return None
    return rounded(row.after, decimals) - rounded(row.before, decimals)


@register.filter
def minus(value: Number, other: Number) -> Decimal:
    return Decimal(str(value)) - Decimal(str(other))


@register.filter
def percent(share: float | None) -> str:
    return figure(None) if share is None else f"{figure(100 * share, 2)}%"


@register.filter
def signed(value: Number | None, decimals: int | None = None) -> str:
    text = figure(value, decimals)
    return text if text.startswith("−") or not text.strip("0.,—") else f"+{text}"


@register.filter
def change(value: Number | None, decimals: int | None = None) -> str:
    """A gain or a loss, told by sign and by colour."""
    text = signed(value, decimals)
    style = {"+": "gain", "−": "loss"}.get(text[0], "even")
    return format_html('<span class="{}">{}</span>', style, text)

"""Shades of the federation's colour that keep text readable, whichever colour it is."""

import colorsys

Colour = tuple[float, ...]

WHITE = (1.0, 1.0, 1.0)
DARKER, LIGHTER = 0, 1
LIGHT_GROUND, DARK_PAPER = (0.93, 0.94, 0.93), (0.13, 0.16, 0.18)


def palette(text: str) -> dict[str, str]:
    colour = tuple(int(text[at : at + 2], 16) / 255 for at in (1, 3, 5))
    return {
        "brand": _readable(colour, WHITE, DARKER, 7),
        "accent-on-light": _readable(colour, LIGHT_GROUND, DARKER, 5),
        "accent-on-dark": _readable(colour, DARK_PAPER, LIGHTER, 7),
    }


def _readable(colour: Colour, against: Colour, towards: int, contrast: float) -> str:
    """The nearest shade that has this contrast, as WCAG measures it."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    for step in range(51):
        shade = colorsys.hls_to_rgb(hue, lightness + (towards - lightness) * step / 50, saturation)
        darker, lighter = sorted([_luminance(shade), _luminance(against)])
        if (lighter + 0.05) / (darker + 0.05) >= contrast:
            break
    return "#" + "".join(f"{round(part * 255):02x}" for part in shade)


def _luminance(colour: Colour) -> float:
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

"""Shades of the federation's colour that keep text readable, whichever colour it is."""

import colorsys

Colour = tuple[float, ...]

WHITE = (1.0, 1.0, 1.0)
DARKER, LIGHTER = 0, 1
LIGHT_GROUND, DARK_PAPER = (0.93, 0.94, 0.93), (0.13, 0.16, 0.18)
DARK_TEXT = (0.06, 0.09, 0.1)
YELLOWS = (40 / 360, 75 / 360)
"""Hues that turn olive when they are darkened. Links are `NAVY` instead."""
NAVY = (0.1, 0.27, 0.45)


def palette(text: str) -> dict[str, str]:
    """The site's shades of one colour, by their CSS names.

    A light colour is kept, under dark text. Any other is made dark enough for white text.
    """
    colour = tuple(int(text[at : at + 2], 16) / 255 for at in (1, 3, 5))
    is_light = _contrast(colour, DARK_TEXT) >= 7
    is_yellow = is_light and YELLOWS[0] <= colorsys.rgb_to_hls(*colour)[0] <= YELLOWS[1]
    shades = {
        "brand": colour if is_light else _readable(colour, WHITE, DARKER, 7),
        "on-brand": DARK_TEXT if is_light else WHITE,
        "accent-on-light": NAVY if is_yellow else _readable(colour, LIGHT_GROUND, DARKER, 5),
        "accent-on-dark": _readable(colour, DARK_PAPER, LIGHTER, 7),
    }
    return {
        name: "#" + "".join(f"{round(part * 255):02x}" for part in shade)
        for name, shade in shades.items()
    }


def _readable(colour: Colour, against: Colour, towards: int, contrast: float) -> Colour:
    """The nearest shade that has this contrast."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    for step in range(51):
        shade = colorsys.hls_to_rgb(hue, lightness + (towards - lightness) * step / 50, saturation)
        if _contrast(shade, against) >= contrast:
            break
    return shade


def _contrast(one: Colour, other: Colour) -> float:
    """The contrast of two colours, as WCAG measures it."""
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return sum(weight * c for weight, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


def stylesheet(colour: str) -> str:
    values = "; ".join(f"--{name}: {each}" for name, each in palette(colour).items())
    return f":root {{ {values} }}\n"

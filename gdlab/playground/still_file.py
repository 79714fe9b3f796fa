"""A still's PNG file. It holds the settings that it was drawn with, so that an outdated one can be noticed."""

import io

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from gdlab.playground.settings import Settings, settings_text

COLOUR_COUNT = 160
SETTINGS_KEY = "gdlab settings"


def small_png(image: Image.Image, settings: Settings) -> bytes:
    """A PNG with few colours, and with no date in it."""
    few_colours = image.quantize(COLOUR_COUNT, method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    texts = PngInfo()
    texts.add_text(SETTINGS_KEY, settings_text(settings))
    picture = io.BytesIO()
    few_colours.save(picture, "png", optimize=True, pnginfo=texts)
    return picture.getvalue()


def settings_in(picture: bytes) -> str | None:
    """As `settings_text` writes them. None for a picture that gdlab did not draw, or cannot read."""
    try:
        with Image.open(io.BytesIO(picture), formats=["PNG"]) as image:
            return image.info.get(SETTINGS_KEY)
    except (OSError, ValueError, Image.DecompressionBombError):
        return None

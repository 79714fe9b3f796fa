"""The playground's still pictures."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor

from gdlab.playground import still_picture
from gdlab.playground.still import PINNED
from gdlab.replay.figures import BLUE, GREEN, ORANGE, PURPLE

EXERCISES = Path(__file__).parents[2] / "exercises"
PINK = PINNED["color"]


def colours_in(picture):
    pixels = np.asarray(Image.open(io.BytesIO(picture)).convert("RGB"), dtype=int)
    colours = [BLUE, GREEN, ORANGE, PURPLE, PINK]
    return {colour for colour in colours if (np.abs(pixels - ImageColor.getrgb(colour)).max(axis=2) < 25).sum() > 20}


@pytest.mark.parametrize(
    ("settings", "exercise", "colours"),
    [
        ("data=three-houses&controls=line&show=fit,path", "line", {BLUE, ORANGE}),
        ("data=housing&alpha=0.6&show=cost", "line", {ORANGE}),
        ("data=line&batch=2&alpha=0.2&steps=100&pin=batch:all", "line", {BLUE, GREEN, ORANGE, PINK}),
        ("data=road.csv&test=held_out.csv&degree=7&show=fit,cost", "ridge", {BLUE, ORANGE, PURPLE}),
        ("data=listings.csv&model=logistic&show=fit&pin=steps:1", "logistic_regression", {BLUE, GREEN, PINK}),
    ],
)
def test_a_still_is_small_and_has_what_was_asked_for(settings, exercise, colours):
    picture = still_picture(settings, EXERCISES / exercise)
    assert len(picture) < 25_000
    assert colours_in(picture) == colours


def test_a_still_is_the_same_each_time():
    settings = "data=line&batch=4&start=random&show=path"
    first = still_picture(settings, None)
    assert still_picture(settings + "&seed=1", None) != first
    assert still_picture(settings, None) == first

"""The playground: gradient descent with its settings in your hands.

settings  the query string that says what to show
data      a lab or a CSV, as a table
runs      `fit`, called with those
frame     axes that hold still
stage     the runs in their frame, from which `charts` draws for the page, and `still` for a picture
controls  the sliders and menus; `gestures` has the drags
scene     all of that, as the reply to a page
element   the HTML, and the JavaScript in app/, which only draws a scene and passes on what the user does
"""

from pathlib import Path

from gdlab.playground.data import files_in
from gdlab.playground.element import element_files, element_html
from gdlab.playground.settings import read_settings
from gdlab.playground.stage import Stage
from gdlab.trace import Trace

__all__ = ["element_files", "element_html", "still_picture", "trace_of"]


def still_picture(settings: str, folder: Path | None) -> bytes:
    """A small PNG of the scene. `folder` has any files that the settings name."""
    from gdlab.playground.still import picture_of  # a browser has no matplotlib

    return picture_of(stage_of(settings, folder))


def trace_of(settings: str, folder: Path | None) -> Trace:
    """The scene's run. For a line that is fitted by hand, it is one step from that line."""
    return stage_of(settings, folder).trace


def stage_of(text: str, folder: Path | None) -> Stage:
    settings = read_settings(text)
    return Stage(settings, files_in(folder, settings))

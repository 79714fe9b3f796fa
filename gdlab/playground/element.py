"""The `<gdlab-playground>` element: its HTML, and the files that bring it to life."""

from html import escape
from pathlib import Path

import msgspec

from gdlab.errors import InputError
from gdlab.playground.data import files_in
from gdlab.playground.scene import scene
from gdlab.playground.settings import read_settings
from gdlab.replay.page import PLAYER, player_script

APP = Path(__file__).parent / "app"
FROM_THE_PLAYER = ("charts.js", "dom.js", "fit_chart.js", "plot.js", "player.css")


def element_html(settings: str, folder: Path | None, whole_page: bool = False) -> str:
    """An element that holds its first scene and its data, so that it draws before Python has loaded."""
    files = dict(files_in(folder, read_settings(settings)))
    first_scene = scene(settings, files)
    if first_scene.problem:
        raise InputError(first_scene.problem)
    opening = msgspec.json.encode({"scene": first_scene, "files": files}).decode()
    # JSON is full of double quotes, so the attribute has single ones.
    attribute = escape(opening, quote=False).replace("'", "&#39;")
    mode = " whole-page" if whole_page else ""
    return f"<gdlab-playground{mode} data-opening='{attribute}'></gdlab-playground>"


def element_files() -> dict[str, bytes]:
    """By their paths from the folder that has element.js."""
    own = {path.name: path.read_bytes() for path in sorted(APP.glob("[!.]*"))}
    shared = {f"player/{name}": (PLAYER / name).read_bytes() for name in FROM_THE_PLAYER}
    _, whole_player = player_script()  # loaded only to step through a run
    return own | shared | {"player.js": whole_player.encode()}

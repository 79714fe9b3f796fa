"""The replay as HTML that needs no network.

`recording` holds every number and position that the page shows. The JavaScript in player/ only draws them.
"""

import base64
import json
import re
import zlib
from functools import cache
from html import escape
from pathlib import Path

import msgspec

from gdlab.replay.page.recording import PageRecorder
from gdlab.replay.terminal.layout import StepLayout
from gdlab.replay.terminal.text_area import TextArea
from gdlab.text import printable
from gdlab.trace import Trace
from gdlab.trace.trace import quietly

PLAYER = Path(__file__).parent / "player"
SCRIPTS = (
    "dom.js",
    "plot.js",
    "fit_chart.js",
    "charts.js",
    "heading.js",
    "worked.js",
    "cells.js",
    "row_table.js",
    "parameter_table.js",
    "tables.js",
    "guess.js",
    "address.js",
    "controls.js",
    "player.js",
)
IMPORT_OR_EXPORT = re.compile(r"^(import [^;]*;\n|export )", re.MULTILINE)

DOCUMENT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{name} · gdlab replay</title>
</head>
<body style="margin: 0">
<main>{player}</main>
</body>
</html>
"""


def page_html(trace: Trace, against: Trace | None = None, step: int | None = None) -> str:
    """A whole document. It opens at `step`, or else where the run departs from `against`."""
    name = escape(printable(trace.run.name))
    player = player_element(trace, against, step, mode="whole-page")
    return DOCUMENT.format(name=name, player=player)


def player_html(trace: Trace, against: Trace | None = None, step: int | None = None, is_brief: bool = False) -> str:
    """A fragment for another page. It takes keys only when it has the focus, and leaves the address alone.

    If `is_brief`, the verdict gives no reasons and no advice.
    """
    return player_element(trace, against, step, mode="", is_brief=is_brief)


@quietly
def player_element(trace: Trace, against: Trace | None, step: int | None, mode: str, is_brief: bool = False) -> str:
    """A custom element and its script. Where scripts cannot run, the element's content shows instead."""
    recorder = PageRecorder(trace, against, step, is_brief)
    recording_json = msgspec.json.encode(recorder.recording())
    compressed = zlib.compress(recording_json, 3)
    packed = base64.b64encode(compressed).decode()
    tag, script = player_script()
    return (
        f'<{tag} class="gdlab-player" {mode} data-lm-suppress-shortcuts data-recording="{packed}">'
        f'<pre style="overflow: auto">{escape(opening_text(recorder))}</pre>'
        f"</{tag}>\n<script>{script}</script>"
    )


def opening_text(recorder: PageRecorder) -> str:
    """The opening step as text, after what the comparison found."""
    worked = recorder.opening_frame.worked
    layout = StepLayout(recorder.trace, worked, TextArea())
    if recorder.other is None:
        return layout.text()
    return f"{printable(recorder.comparison_message)}\n\n{layout.text()}"


@cache
def player_script() -> tuple[str, str]:
    """The element's tag and its code. The tag follows the code, since a notebook may hold old outputs."""
    markup = f"<style>{player_file('player.css')}</style>{player_file('player.html')}"
    template = json.dumps(markup).replace("</", "<\\/")
    # The page is one file, so the modules are joined into one script, where they share a scope.
    sources = [player_file(name) for name in SCRIPTS]
    modules = [IMPORT_OR_EXPORT.sub("", source) for source in sources]
    code = "\n".join([*modules, f"Player.template = {template};"])
    tag = f"gdlab-player-{zlib.crc32(code.encode()):08x}"
    define = f'if (!customElements.get("{tag}")) customElements.define("{tag}", Player);'
    return tag, f'(() => {{\n"use strict";\n{code}\n{define}\n}})();'


def player_file(name: str) -> str:
    return (PLAYER / name).read_text("utf-8")

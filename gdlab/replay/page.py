"""The replay as HTML that needs no network. The player itself is in the folder beside this file."""

import base64
import json
import re
import zlib
from functools import cache
from html import escape
from pathlib import Path

import msgspec

from gdlab.replay.recording import recording
from gdlab.replay.terminal import Sheet
from gdlab.text import printable
from gdlab.trace import Trace

PLAYER = Path(__file__).parent / "player"
SCRIPTS = (
    "dom.js",
    "charts.js",
    "heading.js",
    "worked.js",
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
    return DOCUMENT.format(name=escape(printable(trace.run.name)), player=element(trace, against, step, "whole-page"))


def player_html(trace: Trace, against: Trace | None = None, step: int | None = None) -> str:
    """A fragment for another page. It takes keys only when it has the focus, and leaves the address alone."""
    return element(trace, against, step, "")


def element(trace: Trace, against: Trace | None, step: int | None, mode: str) -> str:
    """A custom element. Where scripts cannot run, its content shows instead: the opening step as text."""
    run = recording(trace, against, step)
    packed = base64.b64encode(zlib.compress(msgspec.json.encode(run), 3)).decode()
    opening = next(frame["worked"] for frame in run["frames"] if frame["worked"].step == run["opening"]["step"])
    lead = printable(run["comparison"]["message"]) + "\n\n" if run["comparison"] else ""
    tag, script = player()
    return (
        f'<{tag} class="gdlab-player" {mode} data-lm-suppress-shortcuts data-recording="{packed}">'
        f'<pre style="overflow: auto">{escape(lead + Sheet(trace, opening).text())}</pre>'
        f"</{tag}>\n<script>{script}</script>"
    )


@cache
def player() -> tuple[str, str]:
    """The element's name and its code. The name follows the code, since a notebook may hold old outputs."""
    markup = f"<style>{source('player.css')}</style>{source('player.html')}"
    template = json.dumps(markup).replace("</", "<\\/")
    # The page is one file, so the modules are joined into one script, where they share a scope.
    modules = [IMPORT_OR_EXPORT.sub("", source(name)) for name in SCRIPTS]
    code = "\n".join([*modules, f"Player.template = {template};"])
    tag = f"gdlab-player-{zlib.crc32(code.encode()):08x}"
    define = f'if (!customElements.get("{tag}")) customElements.define("{tag}", Player);'
    return tag, f'(() => {{\n"use strict";\n{code}\n{define}\n}})();'


def source(name: str) -> str:
    return (PLAYER / name).read_text("utf-8")

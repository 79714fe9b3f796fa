"""What every command uses to print."""

import os
import sys
from typing import Any

import click

from gdlab.text import printable


def say(text: str = "", *, err: bool = False) -> None:
    """Print text that may quote a user's file."""
    click.echo(printable(text), err=err)


def say_json(value: Any) -> None:
    """Print strict JSON, in ASCII: NaN and infinity become null, arrays become lists."""
    import json

    import msgspec

    strict = msgspec.json.encode(value, enc_hook=lambda array: array.tolist())
    in_ascii = json.dumps(json.loads(strict))  # msgspec writes only UTF-8
    click.echo(in_ascii)


def open_in_browser(address: str) -> None:
    """With no display, Python would start a text browser in this terminal and wait for it. So that is left out."""
    import webbrowser

    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        webbrowser.open(address)

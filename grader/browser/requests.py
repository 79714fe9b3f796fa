"""What a page may ask for. Requests and replies are JSON."""

import json
from importlib import import_module

import msgspec

from gdlab.errors import InputError

# Request -> the module that has a function of its name. Each is imported when it is first needed.
MODULES = {
    "check": "grader.browser.desk",
    "hint": "grader.browser.desk",
    "run": "grader.browser.desk",
    "scene": "gdlab.playground.scene",
}


def answer(request: str, values: str) -> str:
    """The reply, or {"error": its cause and remedy} for input that cannot be used."""
    function = getattr(import_module(MODULES[request]), request)
    try:
        reply = function(**json.loads(values))
    except InputError as error:
        reply = {"error": str(error)}
    return msgspec.json.encode(reply).decode()

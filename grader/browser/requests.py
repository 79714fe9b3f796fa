"""What a page may ask for. Requests and replies are JSON, and replies.py describes the replies."""

import json
from collections.abc import Iterator
from importlib import import_module

import msgspec

from gdlab.errors import InputError

# Request -> the module that has a function of its name. Each is imported when it is first needed.
MODULES = {
    "check": "grader.browser.checking",
    "hint": "grader.browser.checking",
    "run": "grader.browser.running",
    "read_work": "grader.browser.saved_work",
    "scene": "gdlab.playground.scene",
}
# What is slow to import, the soonest needed first.
SLOW_MODULES = [
    "numpy",
    "grader.browser.checking",
    "grader.tasks.functions.reference",
    "gdlab.replay.page",
    "grader.browser.running",
    "grader.tasks.scripts.reference",
]
ALGEBRA_MODULES = ["mpmath", "sympy", "gdlab.symbolic.compare", "gdlab.symbolic.recognise"]


def answer(request: str, values: str) -> str:
    """The reply, or {"error": its cause and remedy} for input that cannot be used."""
    function = getattr(import_module(MODULES[request]), request)
    try:
        reply = function(**json.loads(values))
    except InputError as error:
        reply = {"error": str(error)}
    return msgspec.json.encode(reply).decode()


def warm_up() -> Iterator[bool]:
    """Prepare what later requests will need. It pauses before each step, and says whether that needs SymPy."""
    for name in SLOW_MODULES + ALGEBRA_MODULES:
        yield name in ALGEBRA_MODULES
        import_module(name)
    for grader in list(import_module(MODULES["check"]).graders.values()):
        for _ in grader.warm_up():
            yield False

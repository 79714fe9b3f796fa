"""Notices of what may go differently on another machine: packages, and the paths of files."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.records.outcome import Event

# gdlab depends on the first few, and the runner stands in for or forbids the rest.
ALWAYS_THERE = {
    "numpy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "sympy", "PIL", "yaml", "pytest",
    "tqdm", "IPython", "google", "matplotlib_inline", "gdlab", "grader",
}  # fmt: skip


def package_notices(code: Code, first: Attempt) -> list[tuple[int, str]]:
    """For packages that this machine has, and that the grader's may lack."""
    own = {part.removesuffix(".py") for path in code.workspace.modules for part in path.split("/")}
    others = code.outline.imports() - own - ALWAYS_THERE - set(first.spec.forbid.imports) - sys.stdlib_module_names
    found = []
    for package in sorted(others):
        if package.lower() in requirements_of(first.exercise_folder):
            continue
        imports = re.compile(rf"\s*(from|import)\s.*\b{package}\b")
        line = next((number for number, text in enumerate(code.source.lines, 1) if imports.match(text)), 0)
        if line not in first.load_failures and find_spec(package):
            text = f"`{package}` does not come with gdlab. Where it is missing, staff must mark the tasks that need it."
            found.append((line, text))
    return found


def requirements_of(exercise_folder: Path) -> str:
    path = exercise_folder / "requirements.txt"
    return path.read_text(encoding="utf-8", errors="replace").lower() if path.is_file() else ""


def file_notice(event: Event, code: Code) -> str | None:
    if event.kind == "found" and event.own_file in code.files:
        return f"There is no {event.path} here, so your file {event.own_file} was used."
    if event.kind == "not-handed-in":
        return f"The grader will not have {event.path}. Copy it beside this file, and hand it in too."
    return None


def file_notices(code: Code, first: Attempt) -> list[tuple[int, str]]:
    # A library may look for a file several times, and in several spellings, on behalf of one line.
    events = {(event.line, event.own_file): event for event in reversed(first.events)}
    return [(event.line, text) for event in events.values() if (text := file_notice(event, code))]

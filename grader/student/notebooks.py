"""An exercise as a notebook, made from its lesson and its starter."""

import ast
import json
import re
from importlib import metadata
from itertools import pairwise
from typing import Any
from urllib.parse import urlsplit

from gdlab.source import Source, read_source
from gdlab.source.outline import is_docstring
from gdlab.text import decode
from grader.exercise.load import KEY_FILE, SPEC_FILE, Exercise
from grader.student.course import Lesson
from grader.student.files import read_submission

# A name that nobody owns on a package index could become anybody's, so this never installs "gdlab" by name.
SETUP = """\
# Run this first. On Colab it sets gdlab up. Where gdlab is installed, it only imports check and hint.
import importlib.util
import sys
from glob import glob


def set_up_gdlab(needed={needed}, url={url}):
    advice = {advice}
    wheel = "gdlab-*-any.whl"
    install = importlib.util.find_spec("gdlab") is None
    if install and not url and not glob("../" + wheel):
        needed += (wheel,)
    missing = [name for name in needed if not glob(name)]
    if missing and "google.colab" in sys.modules:
        from google.colab import files

        print(f"Upload {{', '.join(missing)}}. {{advice}}")
        files.upload()
        missing = [name for name in needed if not glob(name)]
    if missing and "IPython" in sys.modules:
        raise RuntimeError(f"Put {{', '.join(missing)}} beside this notebook, and run this cell again. {{advice}}")
    if install:
        source = [*glob(wheel), *glob("../" + wheel), url][0]
        %pip install --quiet "{{source}}"
        importlib.invalidate_caches()


set_up_gdlab()
from grader.student import check, hint"""

FROM_COURSE = "On a computer that has gdlab, `gdlab start DIR --colab` writes the wheel into DIR."
FROM_BUNDLE = "All of them are in the folder that your instructor gave you."

INSTRUCTIONS = """\
## Your turn

Fill in each TODO below and run its cell. Then run the `check` cell: it judges what you have run so far, and shows
the one thing to fix next. Each run of `hint` gives away a little more. They do here what `gdlab check` and
`gdlab hint` do in a terminal. When every task passes, save this notebook and hand it in."""


def notebook_for(exercise: Exercise | Lesson, in_course: bool = False) -> dict[str, Any]:
    """A notebook of format 4.5, ready for json.dumps. By default, it is for a student bundle."""
    starter, readme = exercise.folder / f"{exercise.name}.py", exercise.folder / "README.md"
    beside = [name for name in read_submission(starter).files if name != starter.name]
    needed = beside if in_course else [SPEC_FILE, KEY_FILE, *beside]
    setup = SETUP.format(
        needed=repr(tuple(needed)).replace("'", '"'),
        url=json.dumps(git_source() if in_course else ""),
        advice=json.dumps(FROM_COURSE if in_course else FROM_BUNDLE),
    )
    which = exercise.name if in_course else SPEC_FILE
    lesson = decode(readme.read_bytes()) if readme.is_file() else f"# {exercise.spec.title or exercise.name}"
    work = starter_cells(read_source(starter))
    # A demo fails until the functions are written, and "Run all" should get as far as the check.
    has_variables = not all(task.is_function for task in exercise.spec.tasks.values())
    demo = [work.pop()] if work and work[-1][1].startswith("if __name__") and not has_variables else []
    cells = [
        ("code", setup),
        ("markdown", lesson.replace("\r\n", "\n").strip()),
        ("markdown", INSTRUCTIONS),
        *work,
        ("code", f'check("{which}")'),
        ("code", f'# Stuck? Take the # off the next line.\n# hint("{which}")'),
        *([("markdown", "Once the check passes, see your code at work:"), *demo] if demo else []),
    ]
    return {
        "cells": [cell(number, kind, text) for number, (kind, text) in enumerate(cells, 1)],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def cell(number: int, kind: str, text: str) -> dict[str, Any]:
    unrun: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": text.splitlines(True), **unrun}


def starter_cells(source: Source) -> list[tuple[str, str]]:
    """A cell for each function, and one for each stretch of script between them."""
    cells, cuts, body, lines = [], [0], source.tree.body, source.lines
    if body and is_docstring(body[0]):
        cells.append(("markdown", (ast.get_docstring(source.tree) or "").replace(" README.md has the lesson.", "")))
        cuts, body = [body[0].end_lineno or 0], body[1:]
    for before, node in pairwise(body):
        if isinstance(before, ast.FunctionDef | ast.ClassDef) or isinstance(node, ast.FunctionDef | ast.ClassDef):
            end = before.end_lineno or 0
            while lines[end].startswith((" ", "\t")):  # a comment at the end of a function's body
                end += 1
            cuts.append(end)
    texts = ["\n".join(lines[start:end]).strip("\n") for start, end in pairwise([*cuts, len(lines)])]
    return [*cells, *(("code", text) for text in texts if text)]


def git_source() -> str:
    """Where pip can fetch the very gdlab that is running, if that came from git."""
    try:
        return public_git_url(json.loads(metadata.distribution("gdlab").read_text("direct_url.json") or "{}"))
    except (metadata.PackageNotFoundError, ValueError):
        return ""


def public_git_url(origin: dict[str, Any]) -> str:
    """Notebooks get shared, so a user name or token stays out.

    >>> public_git_url({"url": "https://me:token@example.org/gdlab", "vcs_info": {"vcs": "git", "commit_id": "1f"}})
    'git+https://example.org/gdlab@1f'
    """
    parts, vcs = urlsplit(origin.get("url", "")), origin.get("vcs_info", {})
    url = f"git+https://{parts.netloc.rpartition('@')[2]}{parts.path}@{vcs.get('commit_id')}"
    url += f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    is_plain = re.fullmatch(r"[\w+:/.@~%#=-]+", url)  # it goes to a shell
    return url if vcs.get("vcs") == "git" and parts.scheme == "https" and is_plain else ""

"""Plain `pytest` as a way into the student's loop.

pytest loads this module in every project, and some have a `grader` of their own.
So ours is imported only for a file that looks like an exercise.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest

SPEC_FILE = "exercise.yaml"
NAME_LINE = re.compile(rb"""(?m)^\W*name["']? *: *["']?(\w+)""")
TASK_KEYS = (b"args", b"variables", b"measure")


def looks_like_an_exercise(folder: Path) -> bool:
    """Whether a folder has an exercise.yaml with tasks, and a file of its name. The YAML is not parsed."""
    spec = folder / SPEC_FILE
    if not spec.is_file():
        return False
    text = spec.read_bytes()
    name_line = NAME_LINE.search(text)
    has_tasks = b"tasks" in text and any(key in text for key in TASK_KEYS)
    if not name_line or not has_tasks:
        return False
    name = name_line[1].decode()
    return any(folder.glob(f"{name}.*"))


def pytest_collect_file(file_path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    """Take every exercise.yaml, and a notebook that the command line names."""
    is_notebook = file_path.suffix == ".ipynb"
    is_named_notebook = is_notebook and parent.session.isinitpath(file_path)
    if is_named_notebook or file_path.name == SPEC_FILE:
        return collector_for(file_path, parent)
    return None


def pytest_pycollect_makemodule(module_path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    """Take a script that the command line names, before pytest imports it as a module of tests."""
    if parent.session.isinitpath(module_path):
        return collector_for(module_path, parent)
    return None


def collector_for(path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    if not looks_like_an_exercise(path.parent):
        return None
    from grader.student.collector import collect

    return collect(path, parent)


def pytest_collection_modifyitems(items: "list[pytest.Item]") -> None:
    """Put the exercises in teaching order. The sort is stable, so other tests keep theirs."""
    items.sort(key=lambda item: getattr(item, "gdlab_order", 0))

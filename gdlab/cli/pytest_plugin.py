"""Plain `pytest` as a way into the student's loop.

pytest loads this module in every project, and some have a `grader` of their own.
So ours is imported only for a file that looks like an exercise.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pytest


def looks_like_an_exercise(folder: Path) -> bool:
    spec = folder / "exercise.yaml"
    text = spec.read_bytes() if spec.is_file() else b""
    name = re.search(rb"""(?m)^\W*name["']? *: *["']?(\w+)""", text)
    has_tasks = b"tasks" in text and any(word in text for word in (b"args", b"variables", b"measure"))
    return bool(name and has_tasks and any(folder.glob(f"{name[1].decode()}.*")))


def pytest_collect_file(file_path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    # A script or notebook is for us only when the command line names it.
    named = file_path.suffix == ".ipynb" and parent.session.isinitpath(file_path)
    return collector_for(file_path, parent) if named or file_path.name == "exercise.yaml" else None


def pytest_pycollect_makemodule(module_path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    return collector_for(module_path, parent) if parent.session.isinitpath(module_path) else None


def collector_for(path: Path, parent: "pytest.Collector") -> "pytest.Collector | None":
    if not looks_like_an_exercise(path.parent):
        return None
    from grader.student.collector import collect

    return collect(path, parent)


def pytest_collection_modifyitems(items: "list[pytest.Item]") -> None:
    """Teaching order. The sort is stable, so other tests keep theirs."""
    items.sort(key=lambda item: getattr(item, "gdlab_order", 0))

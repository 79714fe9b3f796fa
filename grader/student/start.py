"""`gdlab start`: lay out the course, adding only what is missing."""

import json
import os
from pathlib import Path

from gdlab.text import change_folder_command, counted
from grader.student.course import COURSE_MARKER, CourseEntry, built_in_course
from grader.student.notebooks import notebook_for

README = """# Linear regression by gradient descent

Each folder is one exercise. Read its lesson, then fill in the TODOs of its script or of its notebook.
The lessons have pictures and formulas: read them in the notebook, or in your editor's Markdown preview.

{contents}

| Command | What it does |
|---|---|
| `gdlab check` | Checks the exercise that you have reached, and shows the one thing to fix next. |
| `gdlab check --watch` | Does so each time you save. |
| `gdlab hint` | Gives a hint for that thing, and a stronger one each time. |
| `pytest` | Runs the same checks, as one test per task. |

To skip ahead, go into an exercise's folder and run them there. When an exercise passes, `gdlab check` names the
file to hand in. A notebook needs no terminal: it has cells that call `check` and `hint`.

To begin an exercise afresh, rename your file and run `gdlab start .` here. That never overwrites anything.
"""

PYTEST_SETTINGS = b"# With this file here, pytest takes no settings from a project around the course.\n[pytest]\n"
MAX_LISTED = 9  # of the files that a second run adds


def start_course(folder: Path, colab: bool = False) -> str:
    """Write the course's files that the folder lacks. Returns what to tell the learner."""
    course = built_in_course()
    files = course_files(course)
    colab_note = ""
    if colab:
        from grader.student.wheel import build_wheel

        wheel_name, wheel = build_wheel(with_solutions=True)  # the checks need them
        files[Path(wheel_name)] = wheel
        colab_note = f"\n\nOn Colab, a notebook will ask you for {folder / wheel_name}."

    added = []
    for name, content in files.items():
        if write_if_missing(folder / name, content):
            added.append(name)

    if len(added) == len(files):
        summary = f"Laid out {counted(len(course), 'exercise')} in {folder}."
    else:
        summary = f"Added {counted(len(added), 'file')} to {folder}, and left the others as they were."
        if len(added) <= MAX_LISTED:
            summary += "".join(f"\n  {name}" for name in added)
    return f"{summary}\n\n  {change_folder_command(folder)}\n  gdlab check{colab_note}"


def course_files(course: list[CourseEntry]) -> dict[Path, bytes]:
    """Every file of a learner's course, in the order to write them."""
    files = {
        Path(COURSE_MARKER): b"version: 1\n",
        Path("pytest.ini"): PYTEST_SETTINGS,
        Path("README.md"): readme_text(course).encode(),
    }
    for entry in course:
        folder = Path(entry.name)
        # The notebook comes first: of two untouched files, `check` takes the newer.
        notebook = notebook_for(entry, in_course=True)
        text = json.dumps(notebook, indent=1, ensure_ascii=False)
        files[folder / entry.notebook.name] = f"{text}\n".encode()
        for path in sorted(entry.folder.iterdir()):
            if path.is_file() and not path.name.startswith("."):
                files[folder / path.name] = path.read_bytes()
    return files


def readme_text(course: list[CourseEntry]) -> str:
    lines = []
    for number, entry in enumerate(course, 1):
        lines.append(f"{number}. [{entry.title}]({entry.name}/README.md), in `{entry.name}/`")
    return README.format(contents="\n".join(lines))


def write_if_missing(path: Path, content: bytes) -> bool:
    """Write a new file, and return whether it did. Whatever has that name already stays as it is."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(path):
        return False
    file = path.open("xb")
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # or the next run would take half a file for the learner's work
        raise
    return True

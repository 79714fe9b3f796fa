"""`gdlab start`: lay out the course, adding only what is missing."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gdlab.text import change_folder_command, counted
from grader.student.course import MARKER, Lesson, built_in_lessons
from grader.student.notebooks import notebook_for

README = """# Linear regression by gradient descent

Each folder is one exercise. Read its lesson, then fill in the TODOs of its script or of its notebook.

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


def start_course(folder: Path, colab: bool = False) -> str:
    """Returns what to tell the learner."""
    lessons = built_in_lessons()
    files = list(course_files(lessons))
    if colab:
        from grader.student.wheel import build_wheel

        with tempfile.TemporaryDirectory() as scratch:
            wheel = build_wheel(Path(scratch), with_solutions=True)  # the checks need them
            files.append((Path(wheel.name), wheel.read_bytes()))
    added = [name for name, content in files if add(folder / name, content)]

    if len(added) == len(files):
        summary = f"Laid out {counted(len(lessons), 'exercise')} in {folder}."
    else:
        summary = f"Added {counted(len(added), 'file')} to {folder}, and left the others as they were."
        summary += "".join(f"\n  {name}" for name in added if len(added) < 10)
    upload = f"On Colab, a notebook will ask you for {folder / files[-1][0]}." if colab else ""
    return f"{summary}\n\n  {change_folder_command(folder)}\n  gdlab check\n\n{upload}".strip()


def course_files(lessons: list[Lesson]) -> Iterator[tuple[Path, bytes]]:
    contents = [
        f"{number}. [{lesson.spec.title or lesson.name}]({lesson.name}/README.md), in `{lesson.name}/`"
        for number, lesson in enumerate(lessons, 1)
    ]
    yield Path(MARKER), b"version: 1\n"
    yield Path("pytest.ini"), PYTEST_SETTINGS
    yield Path("README.md"), README.format(contents="\n".join(contents)).encode()
    for lesson in lessons:
        # The notebook comes first: of two untouched files, `check` takes the newer.
        notebook = json.dumps(notebook_for(lesson, in_course=True), indent=1, ensure_ascii=False)
        yield Path(lesson.name, lesson.notebook.name), f"{notebook}\n".encode()
        for path in sorted(lesson.folder.iterdir()):
            if path.is_file() and not path.name.startswith("."):
                yield Path(lesson.name, path.name), path.read_bytes()


def add(path: Path, content: bytes) -> bool:
    """Write a new file. Whatever has that name already stays as it is."""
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

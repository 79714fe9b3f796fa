"""An exercise as a notebook, made from its lesson and its starter."""

import ast
from itertools import pairwise
from typing import Any, NamedTuple

from gdlab.source import Source, read_source
from gdlab.source.outline import is_docstring
from grader.exercise.load import SPEC_FILE, Exercise
from grader.student.course import CourseEntry
from grader.student.files import read_submission
from grader.student.lesson_source import LessonSource, LivePicture, Part, Passage, read_lesson_source
from grader.student.live_pictures import files_of, player_code
from grader.student.pictures import with_pictures_inside
from grader.student.setup_cell import setup_code

INSTRUCTIONS = """\
## Your turn

Fill in each TODO below and run its cell. Then run the `check` cell: it judges what you have run so far, and shows
the one thing to fix next. Each run of `hint` gives away a little more. They do here what `gdlab check` and
`gdlab hint` do in a terminal. When every task passes, save this notebook and hand it in."""

FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}}  # for Colab, and for Jupyter
MAY_FAIL = {"tags": ["raises-exception"]}  # Jupyter's "Run all" goes on past such a cell


class NewCell(NamedTuple):
    """A cell to put into a notebook."""

    kind: str  # "code" or "markdown"
    text: str
    metadata: dict[str, Any] | None = None


def notebook_for(exercise: Exercise | CourseEntry, in_course: bool = False) -> dict[str, Any]:
    """A notebook of format 4.5, ready for json.dumps. By default, it is for a student bundle."""
    entry = CourseEntry(exercise.folder, exercise.spec)
    records = []
    for number, cell in enumerate(cells_for(entry, in_course), 1):
        records.append(cell_record(number, cell))
    return {
        "cells": records,
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
            "language_info": {"name": "python"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def cells_for(entry: CourseEntry, in_course: bool) -> list[NewCell]:
    """The lesson, the work, and then the question. The set-up waits until the first cell that needs it."""
    lesson = read_lesson_source(entry.folder)
    title = Passage(f"# {lesson.title or entry.title}")
    cells = [
        *lesson_cells([title, *lesson.before_work], lesson, entry),
        NewCell("markdown", INSTRUCTIONS),
        *work_cells(entry, in_course),
        *lesson_cells(lesson.after_work, lesson, entry),
    ]
    first_code = [cell.kind for cell in cells].index("code")
    setup = setup_code(files_needed(entry, lesson), in_course)
    cells.insert(first_code, NewCell("code", setup, FOLDED))
    return cells


def files_needed(entry: CourseEntry, lesson: LessonSource) -> list[str]:
    """Those that the starter and the lesson's players read."""
    names = list(read_submission(entry.script).files)
    for picture in lesson.live_pictures:
        names += files_of(picture, entry)
    return [name for name in dict.fromkeys(names) if name != entry.script.name]


def lesson_cells(parts: list[Part], lesson: LessonSource, entry: CourseEntry) -> list[NewCell]:
    """A still picture has a cell of its own. Its player follows the passage below it, which says what to try."""
    cells: list[NewCell] = []
    players: list[NewCell] = []  # those that wait for their passage
    texts: list[str] = []  # the passages that are in no cell yet

    def end_text_cell() -> None:
        if texts:
            text = with_pictures_inside("\n\n".join(texts), entry.folder, lesson.pictures)
            cells.append(NewCell("markdown", text))
            texts.clear()

    for part in parts:
        if isinstance(part, LivePicture):
            end_text_cell()
            texts.append(part.markdown)
            end_text_cell()
            if code := player_code(part, entry):
                players.append(NewCell("code", code))
        else:
            texts.append(part.text)
            if players:
                end_text_cell()
                cells += players
                players.clear()
    end_text_cell()
    return cells + players


def work_cells(entry: CourseEntry, in_course: bool) -> list[NewCell]:
    """The starter, and the calls of `check` and `hint`."""
    work = starter_cells(read_source(entry.script))

    # A demo fails until the functions are written, and "Run all" should get as far as the check.
    demo = []
    ends_in_demo = work and work[-1].text.startswith("if __name__")
    has_only_functions = all(task.is_function for task in entry.spec.tasks.values())
    if ends_in_demo and has_only_functions:
        introduction = NewCell("markdown", "Once the check passes, see your code at work:")
        demo = [introduction, work.pop()]

    exercise = entry.name if in_course else SPEC_FILE
    return [
        *work,
        NewCell("code", f'check("{exercise}")'),
        NewCell("code", f'# Stuck? Take the # off the next line.\n# hint("{exercise}")'),
        *demo,
    ]


def cell_record(number: int, cell: NewCell) -> dict[str, Any]:
    """A cell as a notebook's JSON holds it, before it has been run."""
    record: dict[str, Any] = {
        "cell_type": cell.kind,
        "id": f"cell-{number}",
        "metadata": cell.metadata or {},
        "source": cell.text.splitlines(keepends=True),
    }
    if cell.kind == "code":
        record["execution_count"] = None
        record["outputs"] = []
    return record


def starter_cells(source: Source) -> list[NewCell]:
    """A cell for the docstring, for each function, and for each stretch of script between them."""
    cells = []
    body = source.tree.body
    first_cut = 0
    if body and is_docstring(body[0]):
        cells.append(NewCell("markdown", ast.get_docstring(source.tree) or ""))
        first_cut = body[0].end_lineno or 0
        body = body[1:]

    lines = source.lines
    cuts = [first_cut, *cuts_around_definitions(body, lines), len(lines)]
    for start, end in pairwise(cuts):
        text = "\n".join(lines[start:end]).strip("\n")
        if text:
            has_gap_outside_functions = "\nraise NotImplementedError" in text
            cells.append(NewCell("code", text, MAY_FAIL if has_gap_outside_functions else None))
    return cells


def cuts_around_definitions(body: list[ast.stmt], lines: list[str]) -> list[int]:
    """Where a new cell begins, as indexes into `lines`: before and after each function or class."""
    definition = (ast.FunctionDef, ast.ClassDef)
    cuts = []
    for above, below in pairwise(body):
        if isinstance(above, definition) or isinstance(below, definition):
            cut = above.end_lineno or 0
            while lines[cut].startswith((" ", "\t")):  # a comment at the end of a function's body
                cut += 1
            cuts.append(cut)
    return cuts

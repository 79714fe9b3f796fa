"""`check()` and `hint()` for a notebook. Each returns something that shows itself."""

import pickle
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from gdlab.errors import InputError
from gdlab.text import printable
from grader.exercise.load import SPEC_FILE, built_in_names, find_exercise
from grader.marking.terminal import result_text
from grader.records.result import Result, WrongStep
from grader.student.apart import grade_apart
from grader.student.checker import to_fix_next
from grader.student.course import Lesson, lesson_around, lessons_near
from grader.student.files import submission_of
from grader.student.hints import next_hint
from grader.student.live import VALUES_FILE, live_program
from grader.student.memory import Memory
from grader.student.report import printed_text

NAME = "kernel.ipynb"
NO_KERNEL = "check() and hint() work in a notebook. For a file, run `gdlab check FILE` in a terminal."
MARKS = {"✓": "#2da44e", "✗": "#e5534b"}  # legible on light and dark themes

hints_shown = Memory()  # for as long as the kernel lives


@dataclass(frozen=True, repr=False)
class Feedback:
    text: str
    result: Result | None = None  # None if nothing could be checked
    loop: tuple[WrongStep, str] | None = None  # a failed loop to replay, and its task

    @property
    def passed(self) -> bool:
        return self.result is not None and self.result.passed

    def __bool__(self) -> bool:
        """So that `assert check()` can fail."""
        return self.passed

    def __repr__(self) -> str:
        return printable(self.text)

    def _repr_html_(self) -> str:
        text = escape(repr(self))
        for mark, colour in MARKS.items():
            text = text.replace(f" {mark}", f' <b style="color: {colour}">{mark}</b>')
        text = re.sub(r"(?m)^(Score|Next|Ask yourself|Hint \d+ of \d+):", r"<b>\g<0></b>", text)
        return (
            f'<pre class="tex2jax_ignore" style="line-height: 1.4; white-space: pre-wrap">{text}</pre>{self._replay()}'
        )

    def _replay(self) -> str:
        if not self.loop:
            return ""
        from gdlab.replay.page import player_html
        from grader.tasks.wrong_step import traces

        with_right = traces(*self.loop)
        try:
            player = player_html(*with_right, step=self.loop[0].step)
        except InputError as error:
            return f"<p>{escape(str(error))}</p>"
        return f"<p>Your loop beside the right one, at the step where they part:</p>{player}"


def check(exercise: str | Path | None = None, prove: bool = False) -> Feedback:
    """Check the functions and variables that are defined so far, and show the one thing to fix next.

    `exercise` is a name or a path; by default, the exercise whose folder the notebook is in.
    With `prove`, SymPy proves that a passing cost or gradient is right.
    """
    try:
        lesson, result, places = graded(exercise, "always" if prove else "failures")
    except InputError as error:
        return Feedback(str(error))
    task = to_fix_next(result)
    if result.passed:
        ending = "Every task passes. Save this notebook, and hand it in."
    else:
        verb = "write" if task and task.status == "todo" else "fix"
        ending = f"Next: {verb} {task.name}, and run its cell. For a hint: {hint_call(exercise)}" if task else ""
    parts = [lesson.spec.title, result_text(result, [task.name] if task else []), printed_text(result), ending]
    wrong = task.diagnosis.wrong_step if task and task.diagnosis else None
    text = located("\n\n".join(filter(None, parts)), places)
    return Feedback(text, result, (wrong, task.name) if task and wrong else None)


def hint(exercise: str | Path | None = None) -> Feedback:
    """A hint for the one thing to fix next. Each call gives away a little more."""
    try:
        lesson, result, places = graded(exercise, "unnamed")
    except InputError as error:
        return Feedback(str(error))
    return Feedback(located(next_hint(lesson.spec, result, hints_shown, hint_call(exercise)), places), result)


def hint_call(exercise: str | Path | None) -> str:
    return f"hint({str(exercise)!r})" if exercise else "hint()"


def graded(exercise: str | Path | None, algebra: str) -> tuple[Lesson, Result, list[int]]:
    """Also returns the execution count of each statement that was graded."""
    shell: Any = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:  # as when a notebook with these calls in it is being graded
        raise InputError(NO_KERNEL)
    lesson = lesson_for(exercise)
    program = live_program(lesson.spec, shell.history_manager.input_hist_raw, shell.user_ns)
    submission = submission_of(NAME, program.as_notebook(), Path.cwd())
    submission.files[VALUES_FILE] = pickle.dumps(program.values)
    result = grade_apart(lesson.folder / SPEC_FILE, submission, algebra)
    if isinstance(result, str):
        raise InputError(result)
    return lesson, result, [0, 0, *(statement.count for statement in program.statements)]


def lesson_for(exercise: str | Path | None) -> Lesson:
    if exercise is None:
        if lesson := lesson_around(Path.cwd()):
            return lesson
        raise InputError(
            "There is no exercise in this folder.",
            f'Name one, as in check("multivariate"). The built-in ones are: {", ".join(built_in_names())}.',
        )
    if lesson := next((each for each in lessons_near(Path.cwd()) if each.name == exercise), None):
        return lesson
    found = find_exercise(exercise)
    return Lesson(found.folder, found.spec)


def located(text: str, counts: list[int]) -> str:
    """Name each place as the notebook does: by the number beside the cell."""
    return re.sub(rf"{NAME},\s+cell\s+(\d+)", lambda found: f"In [{counts[int(found[1])]}]", text)

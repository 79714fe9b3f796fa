"""`check()` and `hint()` for a notebook. Each returns something that shows itself."""

import pickle
import re
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from gdlab.errors import InputError
from gdlab.text import paragraphs, printable
from grader.exercise.load import SPEC_FILE, built_in_names, find_exercise
from grader.exercise.spec import Spec
from grader.marking.terminal import result_text
from grader.records.result import Result, TaskResult
from grader.student.advice import action_on, to_fix_next
from grader.student.apart import grade_apart
from grader.student.course import CourseEntry, course_around, entry_around, entry_named
from grader.student.files import submission_of
from grader.student.hints import next_hint
from grader.student.live import VALUES_FILE, LiveProgram, live_program
from grader.student.progress import Progress
from grader.student.report import printed_text

NOTEBOOK_NAME = "kernel.ipynb"  # what the live code is called while it is graded
NO_KERNEL = "check() and hint() work in a notebook. For a file, run `gdlab check FILE` in a terminal."
MARK_COLOURS = {"✓": "#2da44e", "✗": "#e5534b"}  # legible on light and dark themes
LABEL = re.compile(r"(?m)^(Score|Next|Ask yourself|Hint \d+ of \d+):")

hints_shown = Progress()  # for as long as the kernel lives


@dataclass(frozen=True, repr=False)
class Feedback:
    """What `check` and `hint` return. A notebook shows it as HTML, and a console as text."""

    text: str
    result: Result | None = None  # None if nothing could be checked
    task: TaskResult | None = None  # the one to fix next. If it is a loop that went wrong, it is replayed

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
        for mark, colour in MARK_COLOURS.items():
            text = text.replace(f" {mark}", f' <b style="color: {colour}">{mark}</b>')
        text = LABEL.sub(r"<b>\g<0></b>", text)
        html = f'<pre class="tex2jax_ignore" style="line-height: 1.4; white-space: pre-wrap">{text}</pre>'
        if self.task:
            html += replay_html(self.task)
        return html


def replay_html(task: TaskResult) -> str:
    """A player for a failed loop beside the right one. Empty for any other task."""
    wrong_step = task.diagnosis.wrong_step if task.diagnosis else None
    if not wrong_step:
        return ""
    from gdlab.replay.page import player_html
    from grader.tasks.wrong_step import traces

    own_trace, right_trace = traces(wrong_step, task.name)
    try:
        player = player_html(own_trace, right_trace, step=wrong_step.step)
    except InputError as error:
        return f"<p>{escape(str(error))}</p>"
    return f"<p>Your loop beside the right one, at the step where they part:</p>{player}"


def check(exercise: str | Path | None = None, prove: bool = False) -> Feedback:
    """Check the functions and variables that are defined so far, and show the one thing to fix next.

    `exercise` is a name or a path; by default, the exercise whose folder the notebook is in.
    With `prove`, SymPy proves that a passing cost or gradient is right.
    """
    algebra = "always" if prove else "failures"
    try:
        spec, program, result = grade_kernel(exercise, algebra)
    except InputError as error:
        return Feedback(str(error))
    task = to_fix_next(result)
    if result.passed:
        ending = "Every task passes. Save this notebook, and hand it in."
    elif task:
        ending = f"Next: {action_on(task)}, and run its cell. For a hint: {hint_call(exercise)}"
    else:
        ending = ""
    explained = [task.name] if task else []
    report = result_text(result, explained)
    text = paragraphs(spec.title, report, printed_text(result), ending)
    return Feedback(with_cell_labels(text, program), result, task)


def hint(exercise: str | Path | None = None) -> Feedback:
    """A hint for the one thing to fix next. Each call gives away a little more."""
    try:
        spec, program, result = grade_kernel(exercise, algebra="unnamed")
    except InputError as error:
        return Feedback(str(error))
    text = next_hint(spec, result, hints_shown, hint_call(exercise))
    return Feedback(with_cell_labels(text, program), result)


def hint_call(exercise: str | Path | None) -> str:
    """What to type for a hint."""
    return f"hint({str(exercise)!r})" if exercise else "hint()"


def grade_kernel(exercise: str | Path | None, algebra: str) -> tuple[Spec, LiveProgram, Result]:
    """Grade what is live in this kernel. Returns the exercise, the program that was run, and its result."""
    shell = running_shell()
    entry = entry_for(exercise)
    cells = shell.history_manager.input_hist_raw
    program = live_program(entry.spec, cells, shell.user_ns)
    submission = submission_of(NOTEBOOK_NAME, program.as_notebook(), Path.cwd())
    submission.files[VALUES_FILE] = pickle.dumps(program.values)
    result = grade_apart(entry.folder / SPEC_FILE, submission, algebra)
    if isinstance(result, str):
        raise InputError(result)
    return entry.spec, program, result


def running_shell() -> Any:
    """IPython's shell. There is none when a notebook with these calls in it is being graded."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    if shell is None:
        raise InputError(NO_KERNEL)
    return shell


def entry_for(exercise: str | Path | None) -> CourseEntry:
    """The exercise that `check` was asked for. A name means the course's own copy, if there is one."""
    here = Path.cwd()
    if exercise is None:
        entry = entry_around(here)
        if entry:
            return entry
        raise InputError(
            "There is no exercise in this folder.",
            f'Name one, as in check("NAME"). The built-in ones are: {", ".join(built_in_names())}.',
        )
    if isinstance(exercise, str):
        entry = entry_named(exercise, course_around(here))
        if entry:
            return entry
    loaded = find_exercise(exercise)
    return CourseEntry(loaded.folder, loaded.spec)


def with_cell_labels(text: str, program: LiveProgram) -> str:
    """Name each place in the text as the notebook does: by the In [k] beside its cell."""

    def label(place: re.Match[str]) -> str:
        cell_number = int(place[1])
        return f"In [{program.execution_count(cell_number)}]"

    return re.sub(rf"{NOTEBOOK_NAME},\s+cell\s+(\d+)", label, text)

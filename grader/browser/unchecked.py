"""The tasks that a browser cannot check, since its Python has no matplotlib, no pandas and few other packages.

Such a task is unjudged, and is never failed. The others get the marks that they get anywhere.
"""

import ast
import re
from collections.abc import Iterator

from msgspec.structs import replace

from gdlab.source.outline import Outline
from grader.browser.course import with_tasks
from grader.browser.host import WatchedExecutor
from grader.execute.obstacles import is_installed
from grader.exercise.key import Key
from grader.exercise.load import Exercise
from grader.exercise.spec import Tolerance
from grader.marking.grader import Grader
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis, Result, Submission, TaskResult
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.kinds import PlotKind
from grader.tasks.functions.reference import FunctionReference

NOT_HERE = "not-in-a-browser"  # the id of the diagnosis
NO_PLOTS = "Plots are not drawn in the browser, so this cannot be checked here."
NO_PACKAGE = "It needs {}, which the browser's Python lacks, so it cannot be checked here."
HOW_TO_CHECK = "To have it checked, download your file. Hand that in, or check it on a computer that has gdlab."
QUOTED_NAME = re.compile(r"`\w+`")


class UndrawnPlot(PlotKind):
    """A plot that is only run. If it gets to its end, the tasks that call it answer for themselves."""

    watch = "result"
    can_be_mended = False

    def wrong_parts(self, actual: Outcome, expected: Outcome, tolerance: Tolerance) -> list[int]:
        has_ended = actual.failure is None or actual.failure.kind == "returns"
        return [] if has_ended else list(range(len(expected.parts)))


class BrowserGrader:
    """Grades what a browser can, and says of the rest why it cannot."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        tasks = exercise.spec.tasks
        self.untried = untried_tasks(exercise)
        self.plots = [name for name, task in tasks.items() if task.kind == "plot" or task.measure == "cost-plot"]
        tried = {name: task for name, task in tasks.items() if name not in self.untried}
        self.grader = Grader(with_tasks(exercise, tried), WatchedExecutor())
        for name in tried.keys() & self.plots:
            if isinstance(self.grader.reference, FunctionReference):
                self.grader.reference.cases.kinds[name] = UndrawnPlot(name, self.grader.key)

    def grade(self, submission: Submission) -> Result:
        """The result. Its score is that of the tasks which could be checked."""
        result = self.grader.grade(submission, algebra="failures", copying=False)
        if not result.tasks and result.status != "graded":  # the file could not be read
            return result
        marks = {task.name: task for task in result.tasks}
        for name, reason in self.reasons(marks).items():
            marks[name] = self.unchecked(name, reason, marks.get(name))
        tasks = [marks[name] for name in [*self.exercise.spec.tasks, *self.exercise.manual]]
        score = round(sum(task.score for task in tasks), 6)
        return replace(result, status="graded", score=score, max_score=self.exercise.max_score, tasks=tasks)

    def warm_up(self) -> Iterator[None]:
        """Run a script exercise's known mistakes, with a pause before each. A failing check would wait for them all."""
        if not self.exercise.spec.is_script:
            return
        from grader.tasks.scripts.reference import ScriptReference

        assert isinstance(self.grader.reference, ScriptReference)
        for name in self.exercise.spec.tasks.keys() - self.plots:
            for variant in self.grader.key.variants_in(name):
                yield
                self.grader.reference.signature([variant])

    def reasons(self, marks: dict[str, TaskResult]) -> dict[str, str]:
        """Why each task that cannot be checked here cannot."""
        lacking = {}
        for name, task in marks.items():
            if task.diagnosis and task.diagnosis.id == "missing-package":
                package = QUOTED_NAME.search(task.diagnosis.message)
                lacking[name] = NO_PACKAGE.format(package[0] if package else "a package")
        for name, task in marks.items():
            is_waiting = task.status in ("blocked", "unjudged") and task.after
            if is_waiting and lacking.keys() >= set(task.after):
                lacking[name] = lacking[task.after[0]]
        return lacking | self.untried | dict.fromkeys(self.plots, NO_PLOTS)

    def unchecked(self, name: str, reason: str, mark: TaskResult | None) -> TaskResult:
        """A task's result, in place of the mark that it got, if it got one."""
        task = self.exercise.spec.tasks[name]
        seen = mark.diagnosis if mark else None
        details = []
        if seen and task.is_function and not seen.our_limit:  # it is not written, or raises an error
            details.append(seen.message)
        line = seen.line if seen else None
        diagnosis = Diagnosis(NOT_HERE, f"{reason} {HOW_TO_CHECK}", line, details=details, our_limit=True)
        return TaskResult(name, "unjudged", 0.0, 0.0 if task.optional else task.points, diagnosis, task.optional)


def untried_tasks(exercise: Exercise) -> dict[str, str]:
    """The tasks of a bundle whose own cases or checks need a missing package, each with the reason."""
    if exercise.solution or exercise.spec.is_script:
        return {}
    supplied = {path.partition("/")[0].removesuffix(".py") for path in exercise.supplied}
    imports = Outline(ast.parse(exercise.checks)).imports() - supplied
    missing_from_checks = [package for package in sorted(imports) if not is_installed(package)]
    cases = Cases(Key(exercise))
    reasons = {}
    for name, task in exercise.spec.tasks.items():
        if has_tables(cases, name):
            reasons[name] = NO_PACKAGE.format("`pandas`")
        elif task.check and missing_from_checks:
            reasons[name] = NO_PACKAGE.format(f"`{missing_from_checks[0]}`")
    return reasons


def has_tables(cases: Cases, name: str) -> bool:
    """Whether pandas is needed to make a task's inputs, or its right results."""
    try:
        for call in cases.calls(name).visible:
            for value in cases.expected(call).parts:
                value.as_python()
    except ModuleNotFoundError:
        return True
    return False


def is_unchecked(task: TaskResult) -> bool:
    return task.diagnosis is not None and task.diagnosis.id == NOT_HERE


def checked_part(result: Result) -> Result:
    """The result, as if the exercise had only the tasks that can be checked here."""
    tasks = [task for task in result.tasks if not is_unchecked(task)]
    return replace(result, tasks=tasks, max_score=sum(task.max_score for task in tasks))

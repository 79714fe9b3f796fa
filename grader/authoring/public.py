"""How much of a solution anyone can read in gdlab itself."""

import inspect
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any

import msgspec

from gdlab.core.objective import LeastSquares, Logistic
from gdlab.text import counted, decode
from grader.authoring.folders import TEMPLATES
from grader.authoring.markers import gaps
from grader.authoring.starter import solution_of
from grader.execute.runner.program import Program
from grader.execute.timer import cpu_limit
from grader.exercise.key import Key
from grader.exercise.load import COURSE, Exercise
from grader.exercise.solution import Solution
from grader.marking.copied import MATHEMATICS, file_of
from grader.records.outcome import Outcome
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.staff_code import undisturbed

ADVICE = "If the marks count, set other tasks: `gdlab new DIR --from EXERCISE` makes a copy to change."


def public_warnings(exercise: Exercise) -> list[str]:
    """What `gdlab release` says of the answers that students could find in gdlab."""
    warnings = [shipped_solution_warning(exercise), own_source_warning(exercise)]
    return [warning for warning in warnings if warning]


def shipped_solution_warning(exercise: Exercise) -> str | None:
    """How much of the solution is the same as one that ships with gdlab."""
    if exercise.built_in:
        return f"The solution of {exercise.name} is public: it ships with gdlab. {ADVICE}"
    shipped = shipped_answers()
    answers = marked_answers(solution_of(exercise))
    unchanged = [answer for answer in answers if answer in shipped]
    if not unchanged:
        return None
    total = counted(len(answers), "marked answer")
    return f"Still public: {len(unchanged)} of {total}, unchanged from those that ship with gdlab."


def shipped_answers() -> set[str]:
    """The marked answers of the built-in exercises, and of the sample that `gdlab new` writes."""
    paths = [*COURSE.glob("solutions/*/*.py"), TEMPLATES / "solution.py.txt"]
    answers = set()
    for path in paths:
        text = decode(path.read_bytes())
        answers.update(marked_answers(Solution(text, path)))
    return answers


def marked_answers(solution: Solution) -> list[str]:
    """The code in each gap, less comments and spacing."""
    answers = []
    for gap in gaps(solution):
        words = []
        for line in solution.lines[gap.first - 1 : gap.last]:
            code = line.partition("#")[0]
            words += code.split()
        answers.append("".join(words))
    return answers


def own_source_warning(exercise: Exercise) -> str | None:
    """Which tasks a function of gdlab's own passes, and what they are worth."""
    passed = tasks_that_gdlab_passes(exercise)
    if not passed:
        return None
    descriptions = []
    points = 0.0
    for name, function in passed.items():
        descriptions.append(f"{name} ({function})")
        task = exercise.spec.tasks[name]
        if not task.optional:
            points += task.points
    tasks = ", ".join(descriptions)
    return (
        f"Every student has gdlab's own source, which passes {tasks}: {points:g} of {exercise.max_score:g} points. "
        "`gdlab grade` lists the files that copy it."
    )


def tasks_that_gdlab_passes(exercise: Exercise) -> dict[str, str]:
    """The tasks that a function of gdlab's passes, each with the first that does. They are found by trying them all."""
    if exercise.spec.is_script:
        return {}
    cases = Cases(Key(exercise))
    passed = {}
    for name, task in exercise.spec.tasks.items():
        if task.kind != "function" or task.call or task.check:
            continue
        for function in gdlab_functions():
            if passes(cases, name, function):
                passed[name] = f"{function.__name__} in {file_of(function.__module__)}"
                break
    return passed


def gdlab_functions() -> Iterator[Callable[..., Any]]:
    """The functions that gdlab's mathematical modules define, and the methods of its objectives."""
    for module_name in MATHEMATICS:
        module = import_module(module_name)
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module_name:
                yield function
    for objective in (LeastSquares(), Logistic()):
        yield objective.predict
        yield objective.cost_at
        yield objective.gradient_at


def passes(cases: Cases, name: str, function: Callable[..., Any]) -> bool:
    """Whether a function, put in a task's place, gets every case right."""
    task = cases.exercise.spec.tasks[name]
    program = Program("gdlab", "gdlab", [name], time_limit=cpu_limit)
    program.functions[name] = function
    for call in cases.calls(name).judged:
        with undisturbed(cases.exercise):
            [reply] = program.call(name, [call.arguments], len(task.parts), watch="result", seconds=None)
        outcome = msgspec.convert(reply, Outcome)
        if cases.trial(call, outcome).wrong:
            return False
    return True

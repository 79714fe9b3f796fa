"""How much of a solution anyone can read in gdlab itself."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import msgspec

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
from grader.tasks.functions.cases import Cases, undisturbed

ADVICE = "If the marks count, set other tasks: `gdlab new DIR --from EXERCISE` makes a copy to change."


def public_warnings(exercise: Exercise) -> list[str]:
    if exercise.built_in:
        warnings = [f"The solution of {exercise.name} is public: it ships with gdlab. {ADVICE}"]
    else:
        warnings = unchanged_answers(exercise)
    if passed := tasks_that_gdlab_passes(exercise):
        tasks = ", ".join(f"{task} ({function})" for task, function in passed.items())
        worth = sum(exercise.spec.tasks[task].points for task in passed if not exercise.spec.tasks[task].optional)
        warnings.append(
            f"Every student has gdlab's own source, which passes {tasks}: {worth:g} of {exercise.max_score:g} points. "
            "`gdlab grade` lists the files that copy it."
        )
    return warnings


def tasks_that_gdlab_passes(exercise: Exercise) -> dict[str, str]:
    """Each with the function that does, found by trying them all."""
    if exercise.spec.is_script:
        return {}
    cases = Cases(Key(exercise))
    passed: dict[str, str] = {}
    for name, task in exercise.spec.tasks.items():
        if task.kind != "function":
            continue
        for function in our_functions():
            if name not in passed and passes(cases, name, function):
                passed[name] = f"{function.__name__} in {file_of(function.__module__)}"
    return passed


def our_functions() -> list[Callable[..., Any]]:
    found: list[Callable[..., Any]] = []
    for module in MATHEMATICS:
        members = inspect.getmembers(import_module(module), inspect.isfunction)
        found += [function for _, function in members if function.__module__ == module]
    return found


def passes(cases: Cases, name: str, function: Callable[..., Any]) -> bool:
    task, program = cases.exercise.spec.tasks[name], Program("gdlab", "gdlab", [name], time_limit=cpu_limit)
    program.functions[name] = function
    for call in cases.calls(name).judged:
        with undisturbed():
            [plain] = program.call(name, [call.arguments], len(task.parts), False, None)
        if cases.trial(call, msgspec.convert(plain, Outcome)).wrong:
            return False
    return True


def unchanged_answers(exercise: Exercise) -> list[str]:
    paths = [*COURSE.glob("solutions/*/*.py"), TEMPLATES / "solution.py.txt"]
    public = {answer for path in paths for answer in answers(read(path))}
    mine = answers(solution_of(exercise))
    same = sum(answer in public for answer in mine)
    warning = (
        f"Still public: {same} of {counted(len(mine), 'marked answer')}, unchanged from those that ship with gdlab."
    )
    return [warning] if same else []


def read(path: Path) -> Solution:
    return Solution(decode(path.read_bytes()), path)


def answers(solution: Solution) -> list[str]:
    """The code in each gap, less comments and spacing."""
    blocks = (solution.lines[gap.first - 1 : gap.last] for gap in gaps(solution))
    return ["".join(word for line in block for word in line.partition("#")[0].split()) for block in blocks]

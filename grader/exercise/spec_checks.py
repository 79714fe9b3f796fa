"""The rules of an exercise that its records' types cannot state."""

import math
import re
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from gdlab.yamlfile import Key, YamlFile, suggest
from grader.exercise.roles import NEEDED_ARGUMENTS
from grader.exercise.solution import Solution
from grader.exercise.spec import Case, Input, Mistake, Random, Spec, Task

MAX_NUMBERS = 100_000  # in one input


def inputs_of(case: Case, cases: dict[str, Case]) -> dict[str, Input]:
    inputs = case.inputs
    while case.like:
        case = cases[case.like]
        inputs = {**case.inputs, **inputs}
    return inputs


def serves(case: Case, cases: dict[str, Case], name: str, task: Task) -> bool:
    if task.variables:
        return case.tasks is not None and name in case.tasks or name in case.expect
    return name in case.tasks if case.tasks is not None else set(task.args) <= inputs_of(case, cases).keys()


def require_among(file: YamlFile, keys: Sequence[Key], name: str, choices: Collection[str], what: str) -> None:
    if name not in choices:
        raise file.error(keys, f"`{name}` is not {what}.", suggest(name, list(choices)))


def check_measures(file: YamlFile, spec: Spec) -> None:
    measures = [task.measure for task in spec.tasks.values()]
    for name, task in spec.tasks.items():
        keys = ["tasks", name]
        if not task.measure:
            raise file.error(keys, "the other tasks measure a script, and this one does not.", "Give it a `measure`.")
        if task.args or task.returns or task.variables or task.role:
            raise file.error(keys, "a `measure` has no `args`, `returns`, `variables` or `role`.", "Remove them.")
        if measures.count(task.measure) > 1:
            raise file.error([*keys, "measure"], f"two tasks measure `{task.measure}`.", "Keep one.")
    for needed in ("data", "steps"):
        if needed not in measures:
            raise file.error(["tasks"], f"no task measures `{needed}`, which the rest follow from.", "Add one.")


def check_tasks(file: YamlFile, spec: Spec) -> None:
    if spec.is_script:
        check_measures(file, spec)
    for name, task in spec.tasks.items():
        keys = ["tasks", name]
        for word in (name, *task.variables):
            if not word.isidentifier():
                raise file.error(keys, f"`{word}` is not a Python name.", "Name a task after its function.")
        if task.variables and (task.args or task.returns):
            raise file.error(keys, "a task with `variables` has no `args` or `returns`.", "Remove one or the other.")
        if task.role == "formula" and len(task.variables) != 1:
            raise file.error(keys, "a formula is the text in one variable.", "Add `variables: [NAME]`.")
        if missing := NEEDED_ARGUMENTS.get(task.role or "", set()) - set(task.args):
            raise file.error(
                [*keys, "role"],
                f"a {task.role} needs arguments called {', '.join(sorted(missing))}.",
                "Use those names in `args`. They are passed by position, so the function may call them anything.",
            )
    for index, package in enumerate(spec.forbid.imports):
        if not all(map(str.isidentifier, package.split("."))):
            remedy = "Write the name that follows `import`, such as sklearn."
            raise file.error(["forbid", "imports", index], f"`{package}` cannot be imported by that name.", remedy)
    for index, call in enumerate(spec.forbid.calls):
        if "." not in call or call.startswith("np."):
            raise file.error(
                ["forbid", "calls", index], f"`{call}` is not a full name.", "Write as numpy.linalg.lstsq."
            )
        if not may_exist(call):
            raise file.error(["forbid", "calls", index], f"there is no function `{call}`.", "Check its spelling.")


def may_exist(call: str) -> bool:
    """A package that is not installed here may be where the students are."""
    try:
        return find_spec(call.partition(".")[0]) is None or callable(resolve_name(call))
    except (ImportError, AttributeError, ValueError):
        return False


def check_cases(file: YamlFile, spec: Spec, cases: dict[str, Case]) -> None:
    if spec.is_script and cases:
        raise file.error(["cases"], "a script brings its own data, so it has no cases.", "Remove them.")
    visible = cases is spec.cases
    known = {} if visible else dict(spec.cases)
    for name, case in cases.items():
        if name in known:
            raise file.error(["cases", name], f"a visible case is also called `{name}`.", "Rename this one.")
        if case.like:
            require_among(file, ["cases", name, "like"], case.like, known, "an earlier case")
        known[name] = case
        check_case(file, spec, name, known)
    for name, task in spec.tasks.items():
        if visible and task.is_function and not any(serves(case, cases, name, task) for case in cases.values()):
            raise file.error(
                ["tasks", name], f"no case has all of {', '.join(task.args)}.", "Add one under `cases`, with `inputs`."
            )


def check_case(file: YamlFile, spec: Spec, name: str, cases: dict[str, Case]) -> None:
    case, keys = cases[name], ["cases", name]
    arguments = {argument: None for task in spec.tasks.values() for argument in task.args}
    for argument, value in case.inputs.items():
        require_among(file, [*keys, "inputs", argument], argument, arguments, "an argument of any task")
        if problem := input_problem(value):
            raise file.error([*keys, "inputs", argument], problem, "Correct this input.")
    for key, tasks in [("tasks", case.tasks or []), ("expect", case.expect)]:
        for task_name in tasks:
            require_among(file, [*keys, key], task_name, spec.tasks, "a task")
            if missing := set(spec.tasks[task_name].args) - inputs_of(case, cases).keys():
                raise file.error([*keys, key], f"{task_name} needs {', '.join(sorted(missing))}.", "Add to `inputs`.")
    for task_name, expected in case.expect.items():
        task, where = spec.tasks[task_name], [*keys, "expect", task_name]
        if not serves(case, cases, task_name, task):
            raise file.error(where, f"this case is not for {task_name}.", "Add it to the case's `tasks`.")
        if len(task.parts) > 1 and not isinstance(expected, dict):
            raise file.error(where, f"{task_name} gives several values.", f"Name each: {', '.join(task.parts)}.")
        for part, value in expected_parts(task, expected).items():
            require_among(file, [*where, part], part, task.parts, f"a value that {task_name} gives")
            if not isinstance(value, str) and shape_of(value) is None:
                raise file.error([*where, part], "expected a number, text, or rows of equal length.", "Correct it.")
    if not any(serves(case, cases, *task) for task in spec.tasks.items()):
        raise file.error(keys, "no task finds all its arguments here.", "Add the missing inputs.")


def expected_parts(task: Task, expected: Any) -> dict[str, Any]:
    return expected if isinstance(expected, dict) else {task.parts[0]: expected}


def shape_of(value: Any) -> tuple[int, ...] | None:
    """Of a number or a rectangular list of numbers. None for anything else."""
    if not isinstance(value, list):
        return () if isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63) else None
    shapes = {shape_of(item) for item in value} or {()}
    inner = shapes.pop()
    return None if shapes or inner is None else (len(value), *inner)


def input_problem(value: Input) -> str | None:
    if isinstance(value, list | int) and shape_of(value) is None:
        return "expected numbers, in rows of equal length."
    if not isinstance(value, Random):
        return None
    if math.prod(value.shape) > MAX_NUMBERS:
        return f"an input holds at most {MAX_NUMBERS:,} numbers."
    if value.bias and len(value.shape) != 2:
        return "`bias` needs a shape of rows and columns."
    if not all(abs(number) < 1e18 for number in (value.mean, value.low, value.high)):
        return "`mean`, `low` and `high` must be finite, and below 1e18 in size."
    return "`low` is above `high`." if value.low > value.high else None


def check_mistakes(file: YamlFile, spec: Spec, mistakes: dict[str, Mistake], solution: Solution) -> None:
    parts = {part: None for task in spec.tasks.values() for part in task.parts}
    for name, mistake in mistakes.items():
        keys = ["mistakes", name]
        for part in mistake.parts:
            require_among(file, [*keys, "parts"], part, parts, "a value that any task returns")
        try:
            re.compile(mistake.raises or "")
        except re.error as error:
            raise file.error([*keys, "raises"], f"not a regular expression: {error}.", "Correct it.") from None
        for index, change in enumerate(mistake.changes):
            where: list[Key] = [*keys, "changes", index]
            require_among(file, [*where, "in"], change.task, spec.tasks, "a task")
            if change.old is None and change.task not in solution.bodies:
                raise file.error(where, f"the solution has no function {change.task}.", "Say what to `replace`.")
            if change.old is not None and (count := solution.region(change.task).count(change.old)) != 1:
                raise file.error(
                    [*where, "replace"],
                    f"`{change.old}` occurs {count} times in the solution's {change.task}.",
                    "Copy a piece of the solution that occurs there once.",
                )

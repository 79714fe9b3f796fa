"""The rules of an exercise that its records' types cannot state."""

import math
import re
from collections.abc import Collection, Sequence
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any

from gdlab.errors import InputError
from gdlab.yamlfile import Key, YamlFile, suggest
from grader.exercise.inputs import literal_value
from grader.exercise.roles import COUNT_NAME
from grader.exercise.solution import Solution
from grader.exercise.spec import FOUNDATIONS, Case, Change, Input, MadeInput, Mistake, Spec, Task

MAX_NUMBERS = 100_000  # in one input


def inputs_of(case: Case, cases: dict[str, Case]) -> dict[str, Input]:
    """A case's own inputs, and those that it takes from the cases that it is `like`."""
    inputs = case.inputs
    while case.like:
        case = cases[case.like]
        inputs = case.inputs | inputs
    return inputs


def serves(case: Case, cases: dict[str, Case], name: str, task: Task) -> bool:
    """Whether a case is used for the task of this name."""
    is_listed = name in (case.tasks or [])
    if task.variables:
        return is_listed or name in case.expect
    if case.tasks is not None:
        return is_listed
    return not missing_inputs(case, cases, task)


def missing_inputs(case: Case, cases: dict[str, Case], task: Task) -> list[str]:
    """The task's arguments for which a case has no input."""
    inputs = inputs_of(case, cases)
    missing = set(task.args) - inputs.keys()
    return sorted(missing)


def expected_parts(task: Task, expected: Any) -> dict[str, Any]:
    """What a case's `expect` gives for a task, by the name of each value."""
    if isinstance(expected, dict) and not is_literal(expected):
        return expected
    return {task.parts[0]: expected}


def is_literal(expected: Any) -> bool:
    """Whether an expected value is written as Python, as an input can be."""
    return isinstance(expected, dict) and list(expected) == ["literal"] and isinstance(expected["literal"], str)


def require_among(file: YamlFile, keys: Sequence[Key], name: str, choices: Collection[str], what: str) -> None:
    if name not in choices:
        suggestion = suggest(name, list(choices))
        raise file.error(keys, f"`{name}` is not {what}.", suggestion)


# Tasks


def manual_points(file: YamlFile, spec: Spec) -> dict[str, float]:
    """Check the tasks that staff mark, and return the points of each."""
    points = {}
    for name, task in spec.tasks.items():
        if not task.manual:
            continue
        if task != Task(manual=True, points=task.points):
            raise file.error(["tasks", name], "a manual task has only `points`.", "Remove its other keys.")
        points[name] = task.points
    if len(points) == len(spec.tasks):
        raise file.error(["tasks"], "every task is manual.", "Add a task that gdlab can grade.")
    return points


def check_tasks(file: YamlFile, spec: Spec) -> None:
    """Check the tasks, and what they forbid."""
    if spec.is_script:
        check_measures(file, spec)
    for name, task in spec.tasks.items():
        check_task(file, name, task)
    for index, package in enumerate(spec.forbid.imports):
        check_forbidden_import(file, index, package)
    for index, call in enumerate(spec.forbid.calls):
        check_forbidden_call(file, index, call)


def check_measures(file: YamlFile, spec: Spec) -> None:
    """Check the tasks of an exercise that grades a whole script."""
    measures = [task.measure for task in spec.tasks.values()]
    for name, task in spec.tasks.items():
        keys = ["tasks", name]
        if not task.measure:
            raise file.error(keys, "the other tasks measure a script, and this one does not.", "Give it a `measure`.")
        if task.args or task.returns or task.variables or task.role or task.call or task.check:
            cause = "a `measure` has no `args`, `returns`, `variables`, `role`, `call` or `check`."
            raise file.error(keys, cause, "Remove them.")
        if measures.count(task.measure) > 1:
            raise file.error([*keys, "measure"], f"two tasks measure `{task.measure}`.", "Keep one.")
    for needed in FOUNDATIONS:
        if needed not in measures:
            raise file.error(["tasks"], f"no task measures `{needed}`, which the rest follow from.", "Add one.")


def check_task(file: YamlFile, name: str, task: Task) -> None:
    keys = ["tasks", name]
    for word in (*name.split(".", 1 if task.is_function else 0), *task.variables):
        if not word.isidentifier():
            raise file.error(
                keys, f"`{word}` is not a Python name.", "Name a task after its function, or Class.method."
            )
    if task.variables and (task.args or task.returns or task.call):
        raise file.error(
            keys, "a task with `variables` has no `args`, `returns` or `call`.", "Remove one or the other."
        )
    if task.check and task.role in ("plot", "formula"):
        raise file.error([*keys, "check"], f"a {task.role} is judged in its own way.", "Remove `check` or `role`.")
    if task.role == "formula" and len(task.variables) != 1:
        raise file.error(keys, "a formula is the text in one variable.", "Add `variables: [NAME]`.")

    if task.role in ("cost", "gradient") and len(task.args) < 3:
        raise file.error([*keys, "role"], f"a {task.role} needs the features, y and the parameters.", "Add to `args`.")
    if task.role == "loop" and not any(map(COUNT_NAME.fullmatch, task.args)):
        raise file.error(
            [*keys, "role"],
            "a loop needs an argument that counts its steps, with `iter`, `epoch` or `steps` in its name.",
            "Use such a name in `args`. They are passed by position, so the function may call it anything.",
        )


def check_forbidden_import(file: YamlFile, index: int, package: str) -> None:
    keys: list[Key] = ["forbid", "imports", index]
    for word in package.split("."):
        if not word.isidentifier():
            remedy = "Write the name that follows `import`, such as sklearn."
            raise file.error(keys, f"`{package}` cannot be imported by that name.", remedy)


def check_forbidden_call(file: YamlFile, index: int, call: str) -> None:
    keys: list[Key] = ["forbid", "calls", index]
    if "." not in call or call.startswith("np."):
        raise file.error(keys, f"`{call}` is not a full name.", "Write as numpy.linalg.lstsq.")
    if not may_exist(call):
        raise file.error(keys, f"there is no function `{call}`.", "Check its spelling.")


def may_exist(call: str) -> bool:
    """Whether there may be such a function. A package that is not installed here may be where the students are."""
    package, _, _ = call.partition(".")
    try:
        if find_spec(package) is None:
            return True
        return callable(resolve_name(call))
    except (ImportError, AttributeError, ValueError):
        return False


# Cases


def check_cases(file: YamlFile, spec: Spec, cases: dict[str, Case]) -> None:
    """Check the visible cases, or the hidden ones."""
    if spec.is_script and cases:
        raise file.error(["cases"], "a script brings its own data, so it has no cases.", "Remove them.")
    are_visible = cases is spec.cases
    known = {} if are_visible else dict(spec.cases)
    for name, case in cases.items():
        keys = ["cases", name]
        if name in known:
            raise file.error(keys, f"a visible case is also called `{name}`.", "Rename this one.")
        if case.like:
            require_among(file, [*keys, "like"], case.like, known, "an earlier case")
        known[name] = case
        check_case(file, spec, name, known)
    if are_visible:
        check_every_function_has_a_case(file, spec)


def check_case_points(file: YamlFile, spec: Spec, cases: dict[str, Case]) -> None:
    """The cases that have points of their own must leave some for the others."""
    for name, task in spec.tasks.items():
        points = [case.points for case in cases.values() if serves(case, cases, name, task)]
        total = round(sum(filter(None, points)), 6)
        if total and (total > task.points or (total == task.points and None in points)):
            cause = f"its cases' `points` come to {total:g} of its {task.points:g}, which leaves none for the rest."
            raise file.error(["tasks", name, "points"], cause, "Lower theirs, or limit a case with `tasks`.")


def check_every_function_has_a_case(file: YamlFile, spec: Spec) -> None:
    cases = spec.cases
    for name, task in spec.tasks.items():
        if not task.is_function:
            continue
        if not any(serves(case, cases, name, task) for case in cases.values()):
            cause = f"no case has all of {', '.join(task.args)}."
            raise file.error(["tasks", name], cause, "Add one under `cases`, with `inputs`.")


def check_case(file: YamlFile, spec: Spec, name: str, cases: dict[str, Case]) -> None:
    case = cases[name]
    keys = ["cases", name]
    check_inputs(file, [*keys, "inputs"], spec, case)

    task_names_by_key = {"tasks": case.tasks or [], "expect": list(case.expect)}
    for key, task_names in task_names_by_key.items():
        where = [*keys, key]
        for task_name in task_names:
            require_among(file, where, task_name, spec.tasks, "a task")
            missing = missing_inputs(case, cases, spec.tasks[task_name])
            if missing:
                raise file.error(where, f"{task_name} needs {', '.join(missing)}.", "Add to `inputs`.")

    served = []
    for task_name, task in spec.tasks.items():
        if serves(case, cases, task_name, task):
            served.append(task_name)
    for task_name, expected in case.expect.items():
        where = [*keys, "expect", task_name]
        if task_name not in served:
            raise file.error(where, f"this case is not for {task_name}.", "Add it to the case's `tasks`.")
        check_expected(file, where, task_name, spec.tasks[task_name], expected)
    if not served:
        raise file.error(keys, "no task finds all its arguments here.", "Add the missing inputs.")


def check_inputs(file: YamlFile, keys: list[str], spec: Spec, case: Case) -> None:
    arguments: dict[str, None] = {}  # in order, and each once
    for task in spec.tasks.values():
        arguments |= dict.fromkeys(task.args)
    for argument, value in case.inputs.items():
        where = [*keys, argument]
        require_among(file, where, argument, arguments, "an argument of any task")
        problem = input_problem(value)
        if problem:
            raise file.error(where, problem, "Correct this input.")


def check_expected(file: YamlFile, keys: list[str], name: str, task: Task, expected: Any) -> None:
    """Check what a case says that a task gives."""
    if task.check:
        raise file.error(keys, f"{name} has a `check`, and so no one right result.", "Remove this.")
    if len(task.parts) > 1 and (is_literal(expected) or not isinstance(expected, dict)):
        raise file.error(keys, f"{name} gives several values.", f"Name each: {', '.join(task.parts)}.")
    for part, value in expected_parts(task, expected).items():
        where = [*keys, part]
        require_among(file, where, part, task.parts, f"a value that {name} gives")
        if is_literal(value):
            try:
                literal_value(value["literal"])
            except InputError as error:
                raise file.error(where, error.cause, error.remedy) from None
        elif not isinstance(value, str | None) and shape_of(value) is None:
            remedy = 'Write anything else as Python: {literal: "…"}.'
            raise file.error(where, "expected a number, text, or rows of equal length.", remedy)


def shape_of(value: Any) -> tuple[int, ...] | None:
    """The shape of a number, or of a rectangular list of numbers. None for anything else."""
    if isinstance(value, float):
        return ()
    if isinstance(value, int):
        return () if abs(value) < 2**63 else None
    if not isinstance(value, list):
        return None
    if not value:
        return (0,)
    first, *others = {shape_of(item) for item in value}
    if first is None or others:
        return None
    return (len(value), *first)


def input_problem(value: Input) -> str | None:
    """What is wrong with an input, if anything."""
    if isinstance(value, list | int) and shape_of(value) is None:
        return 'expected numbers, in rows of equal length. Write anything else as Python: {literal: "…"}.'
    if not isinstance(value, MadeInput):
        return None
    if [value.random, value.literal, value.table].count(None) != 2:
        return "expected just one of `random`, `literal` and `table`."
    if value.table is None and (value.column, value.index) != (None, None):
        return "only a `table` has a `column` or an `index`."
    if not value.random:
        is_plain = value == MadeInput(literal=value.literal, table=value.table, column=value.column, index=value.index)
        return None if is_plain else "only a `random` input has a `shape`, a distribution or a `bias`."
    if math.prod(value.shape) > MAX_NUMBERS:
        return f"an input holds at most {MAX_NUMBERS:,} numbers."
    if value.bias and len(value.shape) != 2:
        return "`bias` needs a shape of rows and columns."
    numbers = [value.mean, value.low, value.high]
    if not all(abs(number) < 1e18 for number in numbers):
        return "`mean`, `low` and `high` must be finite, and below 1e18 in size."
    if value.low > value.high:
        return "`low` is above `high`."
    return None


# Known mistakes


def check_mistakes(file: YamlFile, spec: Spec, mistakes: dict[str, Mistake], solution: Solution) -> None:
    parts: dict[str, None] = {}  # in order, and each once
    for task in spec.tasks.values():
        parts |= dict.fromkeys(task.parts)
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
            check_change(file, where, change, solution)


def check_change(file: YamlFile, keys: list[Key], change: Change, solution: Solution) -> None:
    """Check that a change fits the solution in just one place."""
    if change.old is None:
        if change.task not in solution.bodies:
            raise file.error(keys, f"the solution has no function {change.task}.", "Say what to `replace`.")
        return
    count = solution.region(change.task).count(change.old)
    if count != 1:
        raise file.error(
            [*keys, "replace"],
            f"`{change.old}` occurs {count} times in the solution's {change.task}.",
            "Copy a piece of the solution that occurs there once.",
        )

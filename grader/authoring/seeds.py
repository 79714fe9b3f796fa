"""Check that the hidden cases are fair, whichever seed draws their inputs."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from gdlab.errors import InputError
from gdlab.text import counted
from grader.authoring.bench import on_benches
from grader.authoring.checks import ExerciseCheck
from grader.authoring.mistakes import SeededVariant, grading_fault
from grader.exercise.key import Key, Variant
from grader.exercise.load import Exercise
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases

ROUNDING = 1e-14  # how far two right programs' sums may drift apart, relative to their size
OVERSIZED = 10  # times the largest visible input


def check_seeds(exercise: Exercise, seed_count: int, need_hidden: list[Variant]) -> ExerciseCheck:
    """With each seed, try the hidden cases, and then the variants that only those name."""
    seeds = range(exercise.seed, exercise.seed + seed_count)
    faults = []
    for seed in seeds:
        faults += unsteady_cases(exercise, seed)
    if not faults:
        faults = grading_faults(exercise, seeds, need_hidden)

    problems = []
    for fault, count in Counter(faults).items():
        problems.append(f"With {count} of {seed_count} seeds: {fault}")
    claim = f"The hidden cases hold with {counted(seed_count, 'seed')}."
    notes = list(oversized_inputs(exercise))
    return ExerciseCheck(claim, problems, notes)


def grading_faults(exercise: Exercise, seeds: range, variants: list[Variant]) -> list[str]:
    """What goes wrong when each variant is graded with each seed."""
    jobs = []
    for seed in seeds:
        jobs += [SeededVariant(variant, seed) for variant in variants]
    faults = on_benches(exercise, grading_fault, jobs)
    return [fault for fault in faults if fault]


def unsteady_cases(exercise: Exercise, seed: int) -> list[str]:
    """A sentence for each hidden case on which a right answer could be marked wrong."""
    cases = Cases(Key(exercise, seed))
    redrawn_cases = Cases(Key(exercise, seed + 1))
    faults = []
    for name in exercise.spec.tasks:
        calls = cases.calls(name).hidden
        redrawn_calls = redrawn_cases.calls(name).hidden
        for call, redrawn in zip(calls, redrawn_calls):
            fault = why_unsteady(cases, call, redrawn)
            if fault:
                faults.append(fault)
    return faults


def why_unsteady(cases: Cases, call: Call, redrawn: Call) -> str | None:
    """None if the solution's result is finite, and stays right when the inputs' last digits change."""
    try:
        expected = cases.expected(call)
        nearby = cases.outcome(with_rounding_noise(call, redrawn))
    except InputError as error:
        return error.cause
    if not call.literal and not expected.is_finite:
        return f"{call.task} gives NaN or infinity on case `{call.name}`. Narrow its inputs."
    trial = cases.trial(call, nearby or expected)
    if trial.objection:
        return f"{call.task} on case `{call.name}` fails its own check: {trial.objection.message}"
    if trial.wrong:
        return f"{call.task} on case `{call.name}` depends on chance or rounding. Narrow it, or widen `tolerance`."
    return None


def with_rounding_noise(call: Call, redrawn: Call) -> Call:
    """A call with the last digits of its random floats changed. `redrawn` is the same case, from another seed.

    Inputs that were typed in stay as they are: they may sit on a boundary on purpose.
    """
    rng = np.random.default_rng(0)
    changed = {}
    for name, value in call.inputs.items():
        if np.asarray(value).dtype != float or call.seed is not None:  # a check judges the very inputs that it is given
            continue
        is_random = not np.array_equal(value, redrawn.inputs[name])
        if is_random:
            shape = np.shape(value) or None  # so that one number stays a number
            noise = ROUNDING * rng.uniform(-1, 1, shape)
            changed[name] = value * (1 + noise)
    return call.varied("jittered", **changed)


def oversized_inputs(exercise: Exercise) -> Iterator[str]:
    """A note for each argument that is far larger in a hidden case than in any visible one.

    There a student's own check could pass an answer that the staff's fails.
    """
    cases = Cases(Key(exercise))
    for name, task in exercise.spec.tasks.items():
        calls = cases.calls(name)
        for argument in task.args:
            usual = max(magnitude(call, argument) for call in calls.visible)
            limit = OVERSIZED * max(usual, 1)
            for call in calls.hidden:
                size = magnitude(call, argument)
                if size > limit:
                    yield (
                        f"{name} gets {argument} up to {size:.3g} on case `{call.name}`, "
                        f"but only up to {usual:.3g} on visible ones. Add a visible case of that size."
                    )
                    break


def magnitude(call: Call, argument: str) -> float:
    """The size of an argument's largest finite number. 0 if it holds none."""
    array = np.asarray(call.inputs[argument])
    is_numeric = array.dtype.kind in ("i", "f")
    if not is_numeric:
        return 0.0
    finite = array[np.isfinite(array)]
    return float(np.abs(finite).max(initial=0))

"""Prove that an exercise grades as its author means it to."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from gdlab.errors import InputError
from gdlab.text import counted
from grader.authoring.bench import Bench, on_benches, with_spec
from grader.authoring.mutants import Mutant, mutants_of
from grader.authoring.soundness import require_steady
from grader.authoring.starter import starter_in_step, starter_of, starter_path
from grader.exercise.key import Key, Variant
from grader.exercise.load import Exercise
from grader.records.result import RIGHT, TaskResult
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases

ROUNDING = 1e-14  # how far two right programs' sums may drift apart, relative to their size
WILDER = 10  # times the largest visible input


@dataclass(frozen=True)
class Check:
    claim: str
    problems: list[str] = field(default_factory=list)  # any of these fails validation
    notes: list[str] = field(default_factory=list)


def checks_of(exercise: Exercise, seeds: int, mutate: bool) -> Iterator[Check]:
    """Each as soon as it is made."""
    with Bench(exercise) as bench:
        solved, *others = basic_checks(bench)
        yield from (solved, *others)
        if solved.problems:  # nothing else can be judged
            return
        named, need_hidden = check_mistakes(bench.key)
        yield named
        if not exercise.spec.is_script:
            yield check_seeds(exercise, seeds, need_hidden)
        if mutate:
            yield check_mutants(bench)


def basic_checks(bench: Bench) -> list[Check]:
    """What must hold before anything is handed out."""
    starter = starter_of(bench.exercise)
    require_steady(bench)
    if not bench.exercise.spec.is_script:
        require_mistakes_end(bench.cases)
    return [check_solution(bench), check_starter_file(bench.exercise), check_starter(bench, starter)]


def require_mistakes_end(cases: Cases) -> None:
    """Every grading would wait for one that does not."""
    key = cases.key
    for label in key.variants:
        cases.staff_file(label)  # refuses bad syntax
        for task in key.exercise.spec.tasks if "while" in key.source(label) else []:
            for call in cases.calls(task).judged:
                outcome = cases.outcome(call, label)
                if outcome and outcome.stopped:
                    raise InputError(
                        f"With the mistake {label} put in, the solution does not finish {task} on case `{call.name}`.",
                        "Make its loop end. A student whose loop never ends is told so without a known mistake.",
                    )


def check_solution(bench: Bench) -> Check:
    result = bench.result(bench.solution.text, evidence=True)
    problems = [why_failed(task) for task in result.tasks if task.status not in RIGHT]
    visible, hidden = len(bench.exercise.spec.cases), len(bench.exercise.hidden)
    claim = f"The solution passes {counted(visible, 'visible case')} and {hidden} hidden."
    if bench.exercise.spec.is_script:
        claim = "The solution earns full marks."
    return Check(claim, problems, [f"{notice.where}: {notice.message}" for notice in result.notices])


def why_failed(task: TaskResult) -> str:
    if task.evidence and (first := task.evidence[0]):
        return f"{task.name} on case `{first.case}`: expected {first.expected}, but the solution gives {first.actual}."
    return f"{task.name}: {task.diagnosis.message if task.diagnosis else task.status}"


def check_starter_file(exercise: Exercise) -> Check:
    state = "differs from what the markers give" if starter_path(exercise).exists() else "is missing"
    problem = f"{starter_path(exercise)} {state}. `gdlab validate` with --write-starter writes it."
    return Check("The starter is in step with the solution.", [] if starter_in_step(exercise) else [problem])


def check_starter(bench: Bench, starter: str) -> Check:
    problems = [
        f"{task.name} is already {'partly ' * (task.status == 'failed')}right in the starter. Mark its solution."
        for task in bench.result(starter).tasks
        if task.score or task.status in RIGHT
    ]
    return Check("The starter scores zero.", problems)


def check_mistakes(key: Key) -> tuple[Check, list[Variant]]:
    """Also returns the variants that only hidden cases name: their fate may depend on the seed."""
    variants = list(key.variants.values())
    problems, notes, need_hidden = [], [], []
    for variant, (fault, visible_fault) in zip(variants, on_benches(key.exercise, judged_both_ways, variants)):
        if fault:
            problems.append(fault)
        elif visible_fault:
            notes.append(f"Without the hidden cases, {visible_fault}")
            need_hidden.append(variant)
    claim = f"{counted(len(key.mistakes), 'known mistake')}, made in {counted(len(variants), 'way')}"
    return Check(f"Each mistake is caught and told apart: {claim}.", problems, notes), need_hidden


def judged_both_ways(bench: Bench, variant: Variant) -> tuple[str | None, str | None]:
    """As the staff grade it, and as a student's bundle checks it."""
    fault = misjudged(bench, (variant, bench.exercise.seed))
    has_hidden = bench.exercise.hidden and bench.cases.calls(variant.task).hidden
    return fault, misjudged(bench, (variant, None)) if has_hidden else fault


def misjudged(bench: Bench, seeded: tuple[Variant, int | None]) -> str | None:
    variant, seed = seeded
    found = bench.task_result(bench.key.source(variant.label), variant.task, seed).diagnosis
    change = " ".join(variant.new.split())
    what = f"{variant.label} (in {variant.task}: `{change[:60]}{'…' * (len(change) > 60)}`)"
    if found is None:
        return f"{what} passes every case."
    if found.known:
        return None if found.id == variant.id else f"{what} is taken for {found.id}."
    return f"{what} fails, but is not named: it gets the general diagnosis `{found.id}`."


def check_seeds(exercise: Exercise, seeds: int, need_hidden: list[Variant]) -> Check:
    tried = range(exercise.seed, exercise.seed + seeds)
    faults = Counter(fault for seed in tried for fault in unsteady_cases(exercise, seed))
    if not faults:
        seeded: list[tuple[Variant, int | None]] = [(v, seed) for seed in tried for v in need_hidden]
        faults.update(filter(None, on_benches(exercise, misjudged, seeded)))
    problems = [f"With {count} of {seeds} seeds: {fault}" for fault, count in faults.items()]
    return Check(f"The hidden cases hold with {counted(seeds, 'seed')}.", problems, list(wild_inputs(exercise)))


def wild_inputs(exercise: Exercise) -> Iterator[str]:
    """Where a student's own check could pass an answer that only inputs of another size would fail."""
    cases = Cases(Key(exercise))
    for name, task in exercise.spec.tasks.items():
        calls = cases.calls(name)
        for arg in task.args:
            usual = max(magnitude(call.inputs[arg]) for call in calls.visible)
            wild = [call for call in calls.hidden if magnitude(call.inputs[arg]) > WILDER * max(usual, 1)]
            if wild:
                yield (
                    f"{name} gets {arg} up to {magnitude(wild[0].inputs[arg]):.3g} on case `{wild[0].name}`, "
                    f"but only up to {usual:.3g} on visible ones. Add a visible case of that size."
                )


def magnitude(value: object) -> float:
    array = np.asarray(value)
    if array.dtype.kind not in "if":
        return 0.0
    return float(np.abs(array[np.isfinite(array)]).max(initial=0))


def unsteady_cases(exercise: Exercise, seed: int) -> Iterator[str]:
    """The hidden cases on which a right answer could be marked wrong."""
    cases = Cases(Key(exercise, seed))
    other = Cases(Key(exercise, seed + 1))
    for name, kind in cases.kinds.items():
        for call, redrawn in zip(cases.calls(name).hidden, other.calls(name).hidden):
            try:
                expected, again = cases.expected(call), cases.outcome(jittered(call, redrawn))
            except InputError as error:
                yield error.cause
                continue
            if not call.literal and not expected.is_finite:
                yield f"{name} gives NaN or infinity on case `{call.name}`. Narrow its inputs."
            elif again and kind.wrong_parts(again, expected, call.tolerance):
                yield f"{name} on case `{call.name}` depends on chance or rounding. Narrow it, or widen `tolerance`."


def jittered(call: Call, redrawn: Call) -> Call:
    """With the last digits of its random floats changed. Typed inputs stay: they may sit on a boundary on purpose."""
    rng = np.random.default_rng(0)
    moved = {
        name: value * (1 + ROUNDING * rng.uniform(-1, 1, np.shape(value) or None))
        for name, value in call.inputs.items()
        if np.asarray(value).dtype == float and not np.array_equal(value, redrawn.inputs[name])
    }
    return call.varied("jittered", **moved)


def check_mutants(bench: Bench) -> Check:
    # Some mutants loop for ever, so they get a few times as long as the solution takes.
    started = time.perf_counter()
    bench.result(bench.solution.text)
    seconds = min(bench.exercise.spec.seconds, 0.2 + 3 * (time.perf_counter() - started))
    mutants = mutants_of(bench.solution)
    alive = on_benches(with_spec(bench.exercise, seconds=seconds), survives, mutants)
    notes = [f"{bench.exercise.file}:{m.line}  {m.old}  →  {m.new}" for m, lives in zip(mutants, alive) if lives]
    advice = " Where one below is really wrong, add a case." if notes else ""
    return Check(
        f"The cases catch {len(mutants) - len(notes)} of {counted(len(mutants), 'mutant')}.{advice}", [], notes
    )


def survives(bench: Bench, mutant: Mutant) -> bool:
    home = next((name for name, body in bench.solution.bodies.items() if body.start < mutant.line <= body.stop), "")
    if home in bench.exercise.spec.tasks and bench.fails(mutant.source, home):
        return False
    return all(task.status == "passed" for task in bench.result(mutant.source).tasks)

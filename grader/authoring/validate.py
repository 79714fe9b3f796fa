"""Prove that an exercise grades as its author means it to."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from gdlab.errors import InputError
from gdlab.text import counted
from grader.authoring.bench import Bench, with_seconds
from grader.authoring.mutants import Mutant, mutants_of
from grader.authoring.starter import starter_in_step, starter_path, starter_text
from grader.cases import Call
from grader.exercise import Exercise
from grader.judge import wrong_parts
from grader.key import Key, Variant
from grader.result import TaskResult

ROUNDING = 1e-14  # how far two right programs' sums may drift apart, relative to their size


@dataclass(frozen=True)
class Check:
    claim: str
    problems: list[str] = field(default_factory=list)  # any of these fails validation
    notes: list[str] = field(default_factory=list)


def checks_of(exercise: Exercise, seeds: int, mutate: bool) -> Iterator[Check]:
    """Each as soon as it is made. Nothing else can be judged if the solution fails."""
    with Bench(exercise) as bench:
        key = Key(exercise)
        yield (solved := check_solution(bench, key))
        if solved.problems:
            return
        yield check_starter_file(exercise)
        yield check_starter(bench, key)
        named, need_hidden = check_mistakes(bench, key)
        yield named
        yield check_seeds(bench, seeds, need_hidden)
        if mutate:
            yield check_mutants(bench, key)


def check_solution(bench: Bench, key: Key) -> Check:
    result = bench.result(bench.solution.text, key, evidence=True)
    problems = [why_failed(task) for task in result.tasks if task.status not in ("passed", "follow-through")]
    cases = len(bench.exercise.spec.cases), len(bench.exercise.hidden)
    claim = f"The solution passes {counted(cases[0], 'visible case')} and {cases[1]} hidden."
    return Check(claim, problems, [f"{notice.where}: {notice.message}" for notice in result.notices])


def why_failed(task: TaskResult) -> str:
    if task.evidence and (first := task.evidence[0]):
        return f"{task.name} on case `{first.case}`: expected {first.expected}, but the solution gives {first.actual}."
    return f"{task.name}: {task.diagnosis.message if task.diagnosis else task.status}"


def check_starter_file(exercise: Exercise) -> Check:
    state = "differs from what the markers give" if starter_path(exercise).exists() else "is missing"
    problem = f"{starter_path(exercise)} {state}. Add --write-starter to write it from the solution."
    return Check("The starter is in step with the solution.", [] if starter_in_step(exercise) else [problem])


def check_starter(bench: Bench, key: Key) -> Check:
    problems = [
        f"{task.name} is already {'partly ' * (task.status == 'failed')}right in the starter. Mark its solution."
        for task in bench.result(starter_text(bench.solution), key).tasks
        if task.score or task.status in ("passed", "follow-through")
    ]
    return Check("The starter scores zero.", problems)


def check_mistakes(bench: Bench, key: Key) -> tuple[Check, list[Variant]]:
    """Also returns the variants that only hidden cases name: their fate may depend on the seed."""
    visible = Key(replace(bench.exercise, hidden={}))
    problems, notes, need_hidden = [], [], []
    for variant in key.variants.values():
        key.program(variant.label)  # refuses a change that breaks the syntax
        if fault := misjudged(bench, key, variant):
            problems.append(f"{described(variant)} {fault}.")
        elif key.calls(variant.task).hidden and (fault := misjudged(bench, visible, variant)):
            notes.append(f"Without the hidden cases, {described(variant)} {fault}.")
            need_hidden.append(variant)
    claim = f"{counted(len(key.mistakes), 'known mistake')}, made in {counted(len(key.variants), 'way')}"
    return Check(f"{claim}: each is caught and told apart.", problems, notes), need_hidden


def misjudged(bench: Bench, key: Key, variant: Variant) -> str | None:
    task = bench.task_result(key.source(variant.label), variant.task, key)
    if task.diagnosis is None:
        return "passes every case"
    if task.diagnosis.known:
        return None if task.diagnosis.id == variant.id else f"is taken for {task.diagnosis.id}"
    return f"fails, but gets only the general diagnosis `{task.diagnosis.id}`"


def described(variant: Variant) -> str:
    change = " ".join(variant.new.split())
    return f"{variant.label} (in {variant.task}: `{change[:60]}{'…' * (len(change) > 60)}`)"


def check_seeds(bench: Bench, seeds: int, need_hidden: list[Variant]) -> Check:
    keys = [Key(bench.exercise, seed) for seed in range(seeds + 1)]
    found: dict[str, list[int]] = {}
    for key, other in zip(keys, keys[1:]):
        try:
            faults = [*unsteady_cases(key, other)]
            faults += [f"{described(v)} {fault}." for v in need_hidden if (fault := misjudged(bench, key, v))]
        except InputError as error:
            faults = [error.cause]
        for fault in faults:
            found.setdefault(fault, []).append(key.seed)
    problems = [f"With {len(bad)} of {seeds} seeds: {fault}" for fault, bad in found.items()]
    return Check(f"The hidden cases hold with {counted(seeds, 'seed')}.", problems)


def unsteady_cases(key: Key, other: Key) -> Iterator[str]:
    """The hidden cases on which a right answer could be marked wrong."""
    for name, task in key.exercise.spec.tasks.items():
        for call, redrawn in zip(key.calls(name).hidden, other.calls(name).hidden):
            expected, again = key.expected(call), key.outcome(jittered(call, redrawn))
            if not call.literal and any(v.numeric and not np.isfinite(v.data).all() for v in expected.parts):
                yield f"{name} gives NaN or infinity on case `{call.name}`. Narrow its inputs."
            elif again and wrong_parts(again, expected, call.tolerance, task):
                yield f"{name} on case `{call.name}` hangs on chance or rounding. Narrow its inputs, or widen `tolerance`."


def jittered(call: Call, redrawn: Call) -> Call:
    """With the last digits of its random floats changed. Typed inputs stay: they may sit on a boundary on purpose."""
    rng = np.random.default_rng(0)
    moved = {
        name: value * (1 + ROUNDING * rng.uniform(-1, 1, np.shape(value) or None))
        for name, value in call.inputs.items()
        if np.asarray(value).dtype == float and not np.array_equal(value, redrawn.inputs[name])
    }
    return call.varied("jittered", **moved)


def check_mutants(bench: Bench, key: Key) -> Check:
    started = time.perf_counter()
    bench.result(bench.solution.text, key)
    patience = min(key.exercise.spec.seconds, 0.2 + 3 * (time.perf_counter() - started))  # some loop for ever
    hasty = Key(with_seconds(key.exercise, patience))
    mutants = mutants_of(bench.solution)
    survivors = [mutant for mutant in mutants if survives(bench, hasty, mutant)]
    claim = f"The cases catch {len(mutants) - len(survivors)} of {counted(len(mutants), 'mutant')}."
    advice = " Where one below is really wrong, add a case." * bool(survivors)
    return Check(claim + advice, notes=[f"{bench.exercise.file}:{m.line}  {m.old}  →  {m.new}" for m in survivors])


def survives(bench: Bench, key: Key, mutant: Mutant) -> bool:
    home = next((name for name, body in bench.solution.bodies.items() if body.start < mutant.line <= body.stop), "")
    if home in key.exercise.spec.tasks and bench.fails(mutant.source, home, key):
        return False
    return all(task.status == "passed" for task in bench.result(mutant.source, key).tasks)

"""Check that each way of making each known mistake fails its task, and gets that mistake's message."""

from typing import NamedTuple

from gdlab.errors import InputError
from gdlab.text import counted
from grader.authoring.bench import Bench, on_benches
from grader.authoring.checks import ExerciseCheck
from grader.exercise.key import Key, Variant
from grader.records.result import TaskResult
from grader.tasks.functions.cases import Cases

MAX_QUOTED = 60  # characters of a variant's code


class SeededVariant(NamedTuple):
    """A variant to grade, and the seed of the hidden cases. With no seed, there are none."""

    variant: Variant
    seed: int | None


def require_mistakes_end(cases: Cases) -> None:
    """Refuse a known mistake that does not compile, or never ends. Every grading would wait for it."""
    for label in cases.key.variants:
        cases.staff_file(label)  # refuses bad syntax
        if "while" in cases.key.source(label):
            require_variant_ends(cases, label)


def require_variant_ends(cases: Cases, label: str) -> None:
    for task in cases.exercise.spec.tasks:
        for call in cases.calls(task).judged:
            outcome = cases.outcome(call, label)
            if outcome and outcome.stopped:
                raise InputError(
                    f"With the mistake {label} put in, the solution does not finish {task} on case `{call.name}`.",
                    "Make its loop end. A student whose loop never ends is told so without a known mistake.",
                )


def check_mistakes(key: Key) -> tuple[ExerciseCheck, list[Variant]]:
    """Grade every variant. Also returns those that only hidden cases name, since that may depend on the seed."""
    variants = list(key.variants.values())
    results = on_benches(key.exercise, results_with_and_without_hidden, variants)
    problems = []
    notes = []
    need_hidden = []
    for variant, (with_hidden, without_hidden) in zip(variants, results):
        fault = naming_fault(variant, with_hidden)
        visible_fault = naming_fault(variant, without_hidden)
        if fault:
            problems.append(fault)
        elif visible_fault:
            notes.append(f"Without the hidden cases, {visible_fault}")
            need_hidden.append(variant)
        elif with_hidden.score != without_hidden.score:
            scores = f"earns {without_hidden.score:g} and not {with_hidden.score:g}"
            notes.append(f"Without the hidden cases, {description(variant)} {scores}. Its mark may depend on the seed.")

    mistakes = counted(len(key.mistakes), "known mistake")
    ways = counted(len(variants), "way")
    claim = f"Each mistake is caught and told apart: {mistakes}, made in {ways}."
    return ExerciseCheck(claim, problems, notes), need_hidden


def results_with_and_without_hidden(bench: Bench, variant: Variant) -> tuple[TaskResult, TaskResult]:
    """A variant's result as the staff grade it, and as a student's bundle does."""
    exercise = bench.exercise
    with_hidden = result_of(bench, SeededVariant(variant, exercise.seed))
    has_hidden = exercise.hidden and bench.cases.calls(variant.task).hidden
    if not has_hidden:
        return with_hidden, with_hidden
    without_hidden = result_of(bench, SeededVariant(variant, None))
    return with_hidden, without_hidden


def result_of(bench: Bench, seeded: SeededVariant) -> TaskResult:
    variant, seed = seeded
    source = bench.key.source(variant.label)
    return bench.task_result(source, variant.task, seed)


def grading_fault(bench: Bench, seeded: SeededVariant) -> str | None:
    return naming_fault(seeded.variant, result_of(bench, seeded))


def naming_fault(variant: Variant, result: TaskResult) -> str | None:
    """What is wrong with a variant's result. None if it gets its own mistake's id."""
    diagnosis = result.diagnosis
    name = description(variant)
    if diagnosis is None and variant.mistake.sign == "changed-argument":
        return f"{name} passes every case. It costs nothing unless exercise.yaml has `changed_argument: 0.25`, say."
    if diagnosis is None:
        return f"{name} passes every case."
    if not diagnosis.known:
        return f"{name} fails, but is not named: it gets the general diagnosis `{diagnosis.id}`."
    if diagnosis.id != variant.id:
        return f"{name} is taken for {diagnosis.id}."
    return None


def description(variant: Variant) -> str:
    """A variant's label, with its task and the start of its code."""
    code = " ".join(variant.new.split())
    if len(code) > MAX_QUOTED:
        code = code[:MAX_QUOTED] + "…"
    return f"{variant.label} (in {variant.task}: `{code}`)"

"""Name a known mistake, but only if the solution with that mistake in it behaves like the learner's code throughout."""

import re

import numpy as np

from grader.exercise.key import Key, Variant
from grader.exercise.spec import Mistake, Tolerance
from grader.records.outcome import Outcome, Value
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.judge import Trial, is_forgiven, same

ARITHMETIC = ("OverflowError", "ZeroDivisionError")  # plain Python raises where NumPy gives inf or NaN
SHARP = Tolerance(relative=1e-7, absolute=1e-12)  # looser than this, and two mistakes could pass for each other


def known_mistake(key: Key, found: Findings, general_id: str) -> tuple[str, Mistake] | None:
    if found.stopped:
        return None
    if found.judgement.failures and general_id not in ("state", "special-case"):
        # Made in the task itself, else in the last one it builds on, and so on back.
        sources = [found.name, *reversed([] if found.task.variables else key.builds_on.get(found.name, []))]
        for source in sources:
            found_in = [v for v in key.variants.values() if v.task == source and matches(key, v, found)]
            # One that accounts for every returned value beats one that is told by some of them.
            ids = {v.id for v in found_in if not v.mistake.parts} or {v.id for v in found_in}
            if len(ids) == 1:
                name = ids.pop()
                return name, key.mistakes[name]
            if ids:
                return None  # a wrong name is worse than none
    return next(((name, mistake) for name, mistake in key.mistakes.items() if mistake.sign == general_id), None)


def matches(key: Key, variant: Variant, found: Findings) -> bool:
    if variant.mistake.sign:
        return False
    names = found.task.parts
    telling = [k for k, name in enumerate(names) if name in variant.mistake.parts] or list(range(len(names)))
    confirmed = False
    # Failures first: they rule most variants out at the cost of one small call.
    for trial in sorted(found.judgement.trials, key=lambda trial: not trial.wrong):
        theirs = key.outcome(trial.call, variant.label)
        if theirs is not None and is_forgiven(trial.call, theirs):
            continue
        if theirs is None or not behaves_like(trial, theirs, telling):
            return False
        confirmed |= confirms(trial, theirs, telling, variant.mistake)
    return confirmed


def behaves_like(trial: Trial, theirs: Outcome, parts: list[int]) -> bool:
    mine = trial.actual
    if mine.failure and mine.failure.name in ARITHMETIC and any(map(is_wild, theirs.parts)):
        return True
    if is_broken(mine, trial.expected) and is_broken(theirs, trial.expected):
        return True  # whether a wrong shape raises or spreads depends on the lines around it
    if mine.failure or theirs.failure:
        return bool(mine.failure and theirs.failure and mine.failure.kind == theirs.failure.kind)
    pairs = [(mine.parts[k], theirs.parts[k]) for k in parts]
    return all(same(a, b, sharpness(trial)) or (is_wild(a) and is_wild(b)) for a, b in pairs)


def confirms(trial: Trial, theirs: Outcome, parts: list[int], mistake: Mistake) -> bool:
    """Any bug can raise or overflow. It takes the same wrong numbers, or the telltale error, to name one."""
    mine = trial.actual
    if mine.failure:
        return mistake.raises is not None and re.search(mistake.raises, mine.failure.text) is not None
    pairs = [(mine.parts[k], theirs.parts[k]) for k in parts if k in trial.wrong and not theirs.failure]
    if mistake.overflows and any(
        is_wild(a) and is_wild(b) and np.isnan(a.data).any() == np.isnan(b.data).any() for a, b in pairs
    ):
        return True
    return any(not is_wild(a) and same(a, b, sharpness(trial)) for a, b in pairs)


def sharpness(trial: Trial) -> Tolerance:
    """Where the learner is wrong the match must be sharp. Where right, it need only be as right."""
    return SHARP if trial.wrong else trial.call.tolerance


def is_broken(outcome: Outcome, expected: Outcome) -> bool:
    if outcome.failure:
        return outcome.failure.kind == "exception"
    pairs = zip(outcome.parts, expected.parts)
    return any(a.numeric and b.numeric and a.data.squeeze().ndim > b.data.squeeze().ndim for a, b in pairs)


def is_wild(value: Value) -> bool:
    """NaN, infinite or huge: past here, the digits depend on the order of a sum."""
    return value.numeric and not (np.abs(value.data) < 1e13).all()

"""What can be said of a mistake that nobody listed, in any exercise."""

import builtins
import re
from itertools import permutations

from gdlab.core.difference import Sample, describe_all
from grader.execute.runner.arguments import is_generator_input
from grader.exercise.key import Key
from grader.records.outcome import Failure, Value
from grader.records.result import Diagnosis
from grader.tasks.functions.diagnose.findings import Findings, identical
from grader.tasks.functions.diagnose.typed_in import typed_in
from grader.tasks.functions.judge import Trial, conformed, same, wrong_parts

# For code that did not return: the diagnosis's id, and what to say.
STOPS = {
    "cpu": ("timeout", "Timed out: it used up its processor time. Does every loop end?"),
    "wall": ("timeout", "Timed out: it was waiting, not computing. Take out any sleep or wait."),
    "memory": ("memory", "It ran out of memory. Is an array or list growing without end?"),
    "output": ("output", "It printed without end, and was stopped."),
    "crash": ("crash", "It brought Python itself down."),
    "garbled": ("crash", "It interfered with the program that was testing it, and was stopped."),
    "untried": ("timeout", "It calls a function that had to be stopped."),
    "no-plot": ("no-plot", "It draws no curve with matplotlib."),
}

# Errors that beginners meet, and the question that usually gets them unstuck.
QUESTIONS = {
    "could not be broadcast|not aligned|core dimension": "Print the shape of each side. Which two sizes should agree?",
    "Cannot cast ufunc": "-= and /= write into the array they are given. Can an array of integers hold the result?",
    "positional argument": "Does the def line still have the parameters that the starter gave it?",
    "is not defined|referenced before|not associated": "Is the name spelt as where it is set, and set before this?",
    "out of bounds|out of range": "Which index counts rows, which counts columns, and where does each stop?",
    "arrays can be converted to Python scalars": "Does a function from math need its NumPy twin, which takes arrays?",
    "'(builtin_function_or_)?method'|'function'": "Does a call lack its brackets, as in y.mean for y.mean()?",
    "'NoneType'": "What is None here? .append returns None, and so does a function with no return.",
    "same number of dimensions": "One array is flat and the other is a table. Could np.column_stack join them?",
    "^BdbQuit": "Is there a breakpoint() left in?",
    "EOF when reading": "Nobody can answer input() here. Can the function use its arguments instead?",
}


def general_diagnosis(key: Key, found: Findings, shown: Trial | None) -> Diagnosis:
    """`shown` is the failing case that may be quoted. With none, every word is our own."""
    judgement = found.judgement
    if not judgement.failures:
        changed = " and ".join(judgement.changed)
        message = f"The result is right, but the caller's {changed} is changed."
        return Diagnosis("changed-argument", message, question="Which line writes into an argument instead of a copy?")
    trial = shown or judgement.failures[0]
    if kept := kept_state(key, found):
        return kept
    if trial.actual.failure:
        return from_failure(trial.actual.failure, found, quote=shown is not None)
    if trial.actual.remark:
        return Diagnosis("formula", trial.actual.remark if shown else "The formula is not the gradient.")
    pattern = from_values(found, trial, quote=shown is not None)
    if pattern.id in ("nan", "type"):
        return swapped(found) or pattern
    return typed_in(key, found) or swapped(found) or ignored_argument(key, found) or pattern


def late_diagnosis(long_run: Trial, seen: Diagnosis) -> Diagnosis:
    """For a loop whose first failure is the long run. gdlab made that run up, so its time is gdlab's fault."""
    if long_run.actual.stopped:
        message = "It is right on the exercise's own cases, but had to be stopped on gdlab's long run."
        return Diagnosis(seen.id, message, our_limit=True)
    message = f"It is right for a few steps, but not on a long run. {seen.message}"
    return Diagnosis("late", message, seen.line, question="Does any line act otherwise once many steps are done?")


def from_failure(failure: Failure, found: Findings, quote: bool) -> Diagnosis:
    if failure.kind in STOPS:
        return Diagnosis(*STOPS[failure.kind], failure.line)
    if failure.kind == "forbidden":
        what = failure.text if quote else "a library or function"
        return Diagnosis(
            "forbidden", f"It uses {what}, which this exercise forbids: write that part yourself.", failure.line
        )
    if failure.kind == "returns":
        parts = found.task.parts
        due = f"{len(parts)} values: {', '.join(parts)}" if len(parts) > 1 else "its result"
        message = f"It returns {failure.text}, and should return {due}." if quote else f"It should return {due}."
        return Diagnosis("returns", message, question="Does every way through the function end in the right return?")
    if failure.kind in ("formula", "unreadable"):
        message = failure.text if quote else "The formula cannot be read."
        return Diagnosis("formula", message, our_limit=failure.kind == "unreadable")
    if not quote:
        name = failure.name if isinstance(getattr(builtins, failure.name, None), type) else "an exception"
        return Diagnosis("exception", f"It raises {name}.", failure.line)
    question = next(
        (ask for pattern, ask in QUESTIONS.items() if re.search(pattern, f"{failure.name} {failure.text}")), ""
    )
    text = " ".join(failure.text.split())[:300]
    return Diagnosis("exception", f"{failure.name}: {text}".removesuffix(": "), failure.line, question=question)


def from_values(found: Findings, trial: Trial, quote: bool) -> Diagnosis:
    part = trial.wrong[0]
    label = f"{found.task.parts[part]}: " if len(found.task.parts) > 1 else ""
    actual, expected = trial.actual.parts[part], trial.expected.parts[part]
    if not expected.numeric:
        said = f" It is {actual.data[:80]!r}." if quote and actual.kind == "text" else ""
        due = " or ".join(map(repr, expected.data.split("|")))
        return Diagnosis("text", f"{label}It should mention {due}.{said}" if quote else f"{label}The text is wrong.")
    if not actual.numeric:
        kind = "text" if actual.kind == "text" else actual.data if quote else "something else"
        return Diagnosis("type", f"{label}It should be made of numbers, but is {kind}.")

    if is_boxed(actual, expected):
        what = "Each entry is" if expected.data.ndim else "It is"
        question = "Does sum() of a column, or a product of matrices, leave an array? np.mean and .item() do not."
        message = f"{label}{what} an array that holds one number, and should be the number itself."
        return Diagnosis("shape", message, question=question)

    # Hidden cases may confirm a pattern, since only the first sample is ever quoted.
    others = [t for t in found.judgement.failures if t is not trial and part in t.wrong and not t.actual.failure]
    samples = [sample_of(t, part) for t in [trial, *others] if t.actual.parts[part].numeric]
    alike = [
        s for s in samples if (s.actual.shape == s.expected.shape) == (samples[0].actual.shape == expected.data.shape)
    ]
    difference = describe_all(alike)
    return Diagnosis(difference.kind, label + (difference.message if quote else difference.outline))


def is_boxed(actual: Value, expected: Value) -> bool:
    """Whether there is an array of one number wherever a number is due. That is one number, or a list of them."""
    mine, right = actual.data, expected.data
    is_one_each = mine.size == right.size and mine.ndim > right.ndim and mine.shape[: right.ndim] == right.shape
    return is_one_each and (right.ndim == 0 or (right.ndim == 1 and expected.kind == "loose"))


def sample_of(trial: Trial, part: int) -> Sample:
    expected = trial.expected.parts[part]
    return Sample(conformed(trial.actual.parts[part], expected), expected.data, *trial.call.table_shape)


def kept_state(key: Key, found: Findings) -> Diagnosis | None:
    again = key.calls(found.name).again
    first, second = found.trials[0], next((trial for trial in found.trials if trial.call is again), None)
    if second is None or first.actual.failure or second.actual.failure or identical(first.actual, second.actual):
        return None
    sizes = [
        (a.data.size, b.data.size) for a, b in zip(first.actual.parts, second.actual.parts) if a.numeric and b.numeric
    ]
    if any(later > earlier for earlier, later in sizes):
        message = "Its result grows from one call to the next: something is kept between calls."
        return Diagnosis("state", message, question="Is there a list in a default argument or at the top of the file?")
    if not wrong_parts(second.actual, first.actual, first.call.tolerance, found.task):
        return None
    message = "The same arguments gave a different result the second time."
    question = "Does it keep something between calls, draw random numbers, or leave part of an np.empty unfilled?"
    if any(is_generator_input(value) for value in first.call.inputs.values()):
        question = "Does every random number come from the generator that is passed in, and none from np.random?"
    return Diagnosis("unrepeatable", message, question=question)


def swapped(found: Findings) -> Diagnosis | None:
    names, trials = found.task.parts, found.judgement.trials
    if not 1 < len(names) <= 4 or any(trial.actual.failure for trial in trials):
        return None
    for order in permutations(range(len(names))):
        pairs = (
            (t.actual.parts[k], t.expected.parts[j], t.call.tolerance) for t in trials for k, j in enumerate(order)
        )
        if all(same(*pair) for pair in pairs):
            got = ", ".join(names[j] for j in order)
            return Diagnosis("permutation", f"It returns {got}. The order should be {', '.join(names)}.")
    return None


def ignored_argument(key: Key, found: Findings) -> Diagnosis | None:
    """An argument whose change moves the solution's result, and leaves the learner's where it was."""
    first = found.trials[0]
    ignored = []
    for argument, call in key.calls(found.name).probes.items():
        mine, right = found.probes.get(call.name), key.outcome(call)
        if mine and right and not (mine.failure or right.failure) and identical(mine, first.actual):
            ignored += [argument] if wrong_parts(right, first.expected, call.tolerance, found.task) else []
    if not ignored:
        return None
    if len(ignored) == len(found.task.args):
        return Diagnosis("ignored-argument", "Its result does not depend on its arguments.")
    names = " or ".join(ignored)
    return Diagnosis(
        "ignored-argument", f"Changing {names} a little left its result as it was.", question=f"Where is {names} used?"
    )

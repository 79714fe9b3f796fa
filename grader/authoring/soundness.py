"""Refuse to mark with a faulty solution. It is tried in the sandbox, where one that never ends can be stopped."""

from gdlab.errors import InputError
from grader.authoring.bench import Bench
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.exercise.cases import Call
from grader.exercise.key import is_finite
from grader.exercise.load import Exercise
from grader.records.outcome import Outcome
from grader.tasks.functions.judge import judge, trial_of, wrong_parts

Outcomes = dict[tuple[str, str], Outcome]  # by task and case

VALIDATE = "Correct it, then run `gdlab validate`."


def require_sound(exercise: Exercise) -> None:
    """Before a class is graded. The built-in solutions are validated before they ship."""
    if exercise.solution and not exercise.built_in:
        with Bench(exercise) as bench:
            require_steady(bench)
            require_full_marks(bench)


def require_steady(bench: Bench) -> None:
    """The solution must end, and give each case one answer, whatever was called before it."""
    if bench.exercise.spec.is_script:  # it has no cases, and only ever runs in the sandbox
        return
    calls = all_calls(bench)
    forwards = outcomes_of(bench, calls)
    backwards = outcomes_of(bench, {name: calls[name][::-1] for name in reversed(calls)})
    for name, task in bench.exercise.spec.tasks.items():
        for call in calls[name]:
            first, second = forwards[name, call.name], backwards[name, call.name]
            if first.failure and second.failure:  # the answer key says why, if it matters
                continue
            if first.failure or wrong_parts(second, first, call.tolerance, task):
                raise InputError(
                    f"The solution's {name} gives two results for case `{call.name}`, so no answer could be right.",
                    "It keeps something between calls, or draws random numbers of its own. "
                    "Make its result depend on its arguments alone.",
                )


def all_calls(bench: Bench) -> dict[str, list[Call]]:
    key = bench.key
    return {name: [*key.calls(name).graded, *key.calls(name).hidden] for name in bench.exercise.spec.tasks}


def outcomes_of(bench: Bench, calls: dict[str, list[Call]]) -> Outcomes:
    """In a process of its own, and in the order given."""
    outcomes = {}
    with Attempt(bench.grader.executor, bench.key, Code(bench.handed_in(bench.solution.text))) as attempt:
        for name in calls:
            for call, outcome in zip(calls[name], attempt.outcomes(name, calls[name])):
                if outcome.stopped:
                    raise unfinished(bench, name)
                outcomes[name, call.name] = outcome
        for line, failure in attempt.load_failures.items():
            if Outcome(failure=failure).stopped:
                raise unfinished(bench, f"line {line}")
    return outcomes


def unfinished(bench: Bench, what: str) -> InputError:
    return InputError(
        f"The solution does not finish {what}, within {bench.exercise.spec.seconds:g} s and the limit on memory.",
        "Make its loop end, or raise `seconds` in exercise.yaml.",
    )


def require_full_marks(bench: Bench) -> None:
    """And it must be what an answer is asked to be."""
    if bench.exercise.spec.is_script:
        if unfinished_tasks := bench.result(bench.solution.text).unfinished:
            raise InputError(f"The solution does not pass {unfinished_tasks[0].name}.", VALIDATE)
        return
    for name, calls in all_calls(bench).items():
        trials = [trial_of(bench.key, call, bench.key.outcome(call) or Outcome()) for call in calls]
        judgement = judge(bench.exercise.spec.tasks[name], trials)
        if judgement.changed:
            raise InputError(f"The solution's {name} changes its argument {judgement.changed[0]}.", VALIDATE)
        for trial in judgement.trials:
            if trial.wrong:
                raise InputError(f"The solution's {name} does not give the `expect` of `{trial.call.name}`.", VALIDATE)
            if trial.call.hidden and not trial.call.literal and not is_finite(trial.expected):
                raise InputError(f"The solution's {name} gives NaN or infinity on case `{trial.call.name}`.", VALIDATE)

"""Refuse to mark with a faulty solution. It is tried in the sandbox, where one that never ends can be stopped."""

from gdlab.errors import InputError
from grader.authoring.bench import Bench
from grader.exercise.load import Exercise
from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call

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
    for name, kind in bench.cases.kinds.items():
        for call in calls[name]:
            first, second = forwards[name, call.name], backwards[name, call.name]
            if first.failure and second.failure:  # the answer key says why, if it matters
                continue
            if first.failure or kind.wrong_parts(second, first, call.tolerance):
                raise InputError(
                    f"The solution's {name} gives two results for case `{call.name}`, so no answer could be right.",
                    "It keeps something between calls, or draws random numbers of its own. "
                    "Make its result depend on its arguments alone.",
                )


def all_calls(bench: Bench) -> dict[str, list[Call]]:
    return {name: bench.cases.calls(name).judged for name in bench.exercise.spec.tasks}


def outcomes_of(bench: Bench, calls: dict[str, list[Call]]) -> Outcomes:
    """In a process of its own, and in the order given."""
    outcomes = {}
    with bench.attempt(bench.solution.text) as attempt:
        for name in calls:
            for call, outcome in zip(calls[name], bench.cases.kinds[name].observe(attempt, calls[name])):
                if outcome.stopped:
                    raise unfinished(bench, name)
                outcomes[name, call.name] = outcome
        for line, failure in attempt.load_failures.items():
            if failure.stopped:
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
        outcomes = [bench.cases.outcome(call) or Outcome() for call in calls]
        observation = bench.cases.observation(name, calls, outcomes)
        if observation.changed:
            raise InputError(f"The solution's {name} changes its argument {observation.changed[0]}.", VALIDATE)
        for trial in observation.counted:
            if trial.wrong:
                raise InputError(f"The solution's {name} does not give the `expect` of `{trial.call.name}`.", VALIDATE)
            if trial.call.hidden and not trial.call.literal and not trial.expected.is_finite:
                raise InputError(f"The solution's {name} gives NaN or infinity on case `{trial.call.name}`.", VALIDATE)

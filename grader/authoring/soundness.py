"""Refuse to mark with a faulty solution. It is tried in the sandbox, where one that never ends can be stopped."""

from gdlab.errors import InputError
from grader.authoring.bench import Bench
from grader.exercise.load import Exercise, error_in
from grader.records.outcome import Outcome
from grader.tasks.functions.calls import Call
from grader.tasks.functions.cases import Cases

Outcomes = dict[tuple[str, str], Outcome]  # by task and case

OTHER_SEEDS = (1, 2, 3)  # of the solution's own random numbers. With few rows, two may draw the same
VALIDATE = "Correct it, then run `gdlab validate`."


def require_sound(exercise: Exercise) -> None:
    """Refuse a faulty solution, before a class is graded. The built-in ones are validated before they ship."""
    if exercise.solution and not exercise.built_in:
        with Bench(exercise) as bench:
            require_steady(bench)
            require_full_marks(bench)


def require_steady(bench: Bench) -> None:
    """Refuse a solution that does not end, or whose answer to a case depends on chance, or on earlier calls."""
    if bench.exercise.spec.is_script:  # it has no cases, and only ever runs in the sandbox
        return
    calls = calls_by_task(bench)
    reversed_calls = {name: calls[name][::-1] for name in reversed(calls)}
    forwards = outcomes_of(bench, calls)
    for seed in OTHER_SEEDS:
        backwards = outcomes_of(bench, reversed_calls, seed)
        for name, kind in bench.cases.kinds.items():
            for call in [] if kind.task.check else calls[name]:
                first = forwards[name, call.name]
                second = backwards[name, call.name]
                if first.failure and second.failure:  # the answer key says why, if it matters
                    continue
                if first.failure or kind.wrong_parts(second, first, call.tolerance):
                    raise two_results(bench, name, call)


def two_results(bench: Bench, name: str, call: Call) -> InputError:
    return error_in(
        bench.exercise,
        ["tasks", name],
        f"the solution's {name} gives two results for case `{call.name}`, so no answer could be right.",
        "If it draws random numbers, give the task a `check`. If it keeps something between calls, take that out.",
    )


def calls_by_task(bench: Bench) -> dict[str, list[Call]]:
    """The calls that count for marks, visible and hidden."""
    tasks = bench.exercise.spec.tasks
    return {name: bench.cases.calls(name).judged for name in tasks}


def outcomes_of(bench: Bench, calls: dict[str, list[Call]], seed: int = 0) -> Outcomes:
    """What the solution does with these calls, in the order given, in a process of its own."""
    outcomes = {}
    with bench.attempt(bench.solution.text) as attempt:
        attempt.seed = seed
        for name, task_calls in calls.items():
            kind = bench.cases.kinds[name]
            task_outcomes = kind.observe(attempt, task_calls)
            for call, outcome in zip(task_calls, task_outcomes):
                if outcome.stopped:
                    raise does_not_finish(bench, name)
                outcomes[name, call.name] = outcome
        for line, failure in attempt.load_failures.items():
            if failure.stopped:
                raise does_not_finish(bench, f"line {line}")
    return outcomes


def does_not_finish(bench: Bench, what: str) -> InputError:
    return InputError(
        f"The solution does not finish {what}, within {bench.exercise.spec.seconds:g} s and the limit on memory.",
        "Make its loop end, or raise `seconds` in exercise.yaml.",
    )


def require_full_marks(bench: Bench) -> None:
    """Refuse a solution that is not what an answer is asked to be."""
    if not bench.exercise.spec.is_script:
        for name, calls in calls_by_task(bench).items():
            require_right_results(bench.cases, name, calls)
        return
    result = bench.result(bench.solution.text)
    if result.unfinished:
        raise InputError(f"The solution does not pass {result.unfinished[0].name}.", VALIDATE)


def require_checks_hold(bench: Bench) -> None:
    """Refuse a check that crashes on the solution's result, or objects to it."""
    for name, calls in calls_by_task(bench).items():
        if bench.exercise.spec.tasks[name].check:
            require_right_results(bench.cases, name, calls)


def require_right_results(cases: Cases, name: str, calls: list[Call]) -> None:
    """Refuse a task's solution that changes an argument, misses an `expect`, or gives NaN on a hidden case."""
    outcomes = [cases.outcome(call) or Outcome() for call in calls]
    observation = cases.observation(name, calls, outcomes)
    if observation.pays_for_change:
        raise InputError(f"The solution's {name} changes its argument {observation.changed[0]}.", VALIDATE)
    for trial in observation.counted:
        call = trial.call
        if trial.objection:
            remedy = f"That is on the solution's own result, for case `{call.name}`. Correct the check or the solution."
            raise cases.checks.fault(name, trial.objection, remedy)
        if trial.wrong:
            raise InputError(f"The solution's {name} does not give the `expect` of `{call.name}`.", VALIDATE)
        if call.hidden and not call.literal and not trial.expected.is_finite:
            raise InputError(f"The solution's {name} gives NaN or infinity on case `{call.name}`.", VALIDATE)

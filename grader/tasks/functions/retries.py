"""Try tasks again, with the solution's functions standing in for some of the learner's."""

from grader.execute.attempt import Substitution
from grader.tasks.functions.dependencies import Dependencies
from grader.tasks.functions.observation import Observations
from grader.tasks.functions.runs import FileRuns


def retry(runs: FileRuns, names: list[str], dependencies: Dependencies, as_written: Observations) -> Observations:
    """What these tasks do once the roots are put right."""
    replaced = dependencies.to_replace
    withheld = dependencies.unmarked
    substitution = Substitution(replaced, withheld)

    # Leaving out the file's demo code saves time. But it might matter, so no failure counts without it.
    demo = runs.demo_statements(names)
    observations = runs.observe(names, substitution, skip=demo)
    if demo and failing_tasks(observations):
        observations = runs.observe(names, substitution)

    # A caller may be written for a root that returns a column, or too few values. That is the root's mistake.
    failing = failing_tasks(observations)
    roots = [as_written[name] for name in dependencies.roots]
    if failing and any(root.is_misshapen for root in roots):
        in_own_form = Substitution(replaced, withheld, in_own_form=True)
        second_try = runs.observe(failing, in_own_form)
        for name, observation in second_try.items():
            if observation.passed:
                observations[name] = observation
    return observations


def failing_tasks(observations: Observations) -> list[str]:
    return [name for name in observations if not observations[name].passed]


def find_culprit(runs: FileRuns, name: str, dependencies: Dependencies) -> str | None:
    """The passing function whose stand-in makes this task pass, if there is one."""
    suspects = dependencies.trusted_by(name)
    if not suspects:
        return None
    if not passes_with(runs, name, suspects, dependencies):
        return None

    # A stand-in brings the solution's version of all that it calls, so the innermost is tried first.
    builds_on = runs.cases.key.builds_on
    suspects.sort(key=lambda suspect: len(builds_on[suspect]))
    for suspect in suspects:
        if passes_with(runs, name, [suspect], dependencies):
            return suspect
    return None


def passes_with(runs: FileRuns, name: str, suspects: list[str], dependencies: Dependencies) -> bool:
    """Whether a task passes when the solution stands in for the suspects, as well as for the roots."""
    replaced = dependencies.to_replace + suspects
    substitution = Substitution(replaced, dependencies.unmarked)
    observations = runs.observe([name], substitution)
    observation = observations[name]
    for trial in observation.trials:
        if trial.actual.option_ignored:
            return False
    return observation.passed

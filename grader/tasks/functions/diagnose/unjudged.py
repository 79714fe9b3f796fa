"""Which failures may be an obstacle's doing, and so are left to a person."""

from grader.execute.attempt import Attempt
from grader.execute.obstacles import Obstacle, Obstacles, diagnosis_of
from grader.records.result import Diagnosis
from grader.tasks.functions.diagnose.findings import Findings

HIDDEN = "On a hidden case, it needs something that gdlab does not give it."


def unjudged_task(first: Attempt, found: Findings) -> Diagnosis | None:
    """For a function, or a task of variables. One case that fails by the code's own doing settles it."""
    obstacle = obstacle_to(Obstacles(first), found)
    return diagnosis_of(obstacle) if obstacle else None


def obstacle_to(obstacles: Obstacles, found: Findings) -> Obstacle | None:
    if found.task.variables:
        return spoiling_variables(obstacles, found)
    if not found.trials:  # there was no function to call
        return obstacles.spoiling(found.name)
    causes = []
    for trial in found.judgement.failures:
        failure = trial.actual.failure
        obstacle = obstacles.behind(failure) if failure else spoiling_values(obstacles, found.name)
        if obstacle is None:
            return None
        # Once the code has had a hidden input, even the number of a line could spell it out.
        causes.append(Obstacle(obstacle.id, HIDDEN) if trial.call.hidden else obstacle)
    return causes[0] if causes else None


def spoiling_variables(obstacles: Obstacles, found: Findings) -> Obstacle | None:
    failure = found.trials[0].actual.failure if found.trials else None
    if failure and failure.kind == "undefined":
        return obstacles.spoiling(failure.text)
    causes = [spoiling_values(obstacles, name) for name in found.task.variables]
    return next(filter(None, causes), None)


def spoiling_values(obstacles: Obstacles, name: str) -> Obstacle | None:
    """A wrong value may come from an older value, or definition, that a blocked statement was to replace."""
    needed = {name} | obstacles.code.outline.reach(name)
    return next((each.obstacle for each in obstacles.blocked if each.binds & needed and not each.is_import), None)

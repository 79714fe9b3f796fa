"""Which failures may be the doing of one of gdlab's own limits, and so are left to a person."""

from grader.execute.attempt import Attempt
from grader.execute.obstacles import Obstacle, Obstacles, diagnosis_of
from grader.records.result import Diagnosis
from grader.tasks.functions.observation import Observation

HIDDEN = "On a hidden case, it needs something that gdlab does not give it."


def unjudged_task(attempt: Attempt, observation: Observation) -> Diagnosis | None:
    obstacles = Obstacles(attempt)
    if not observation.kind.task.is_function:
        obstacle = in_the_way_of_variables(obstacles, observation)
    elif observation.trials:
        obstacle = in_the_way_of_calls(obstacles, observation)
    else:  # there was no function to call
        obstacle = obstacles.spoiling(observation.name.partition(".")[0])
    return diagnosis_of(obstacle) if obstacle else None


def in_the_way_of_calls(obstacles: Obstacles, observation: Observation) -> Obstacle | None:
    """None if even one case fails by the code's own doing, since that settles it."""
    causes = []
    for trial in observation.failures:
        failure = trial.actual.failure
        obstacle = obstacles.behind(failure) if failure else spoiling_value(obstacles, observation.name)
        obstacle = obstacle or obstacles.behind_caught(trial.actual.caught)
        if obstacle is None:
            return None
        if trial.call.hidden:  # once the code has had a hidden input, even the number of a line could spell it out
            obstacle = Obstacle(obstacle.id, HIDDEN)
        causes.append(obstacle)
    return causes[0] if causes else None


def in_the_way_of_variables(obstacles: Obstacles, observation: Observation) -> Obstacle | None:
    failure = observation.trials[0].actual.failure
    if failure and failure.kind == "undefined":
        return obstacles.spoiling(failure.text)
    for name in observation.kind.names:
        obstacle = spoiling_value(obstacles, name)
        if obstacle:
            return obstacle
    return None


def spoiling_value(obstacles: Obstacles, name: str) -> Obstacle | None:
    """A wrong value may come from an older value, or definition, that a blocked statement was to replace."""
    needed = {name} | obstacles.code.outline.reach(name)
    for blocked in obstacles.blocked:
        if blocked.binds & needed and not blocked.is_import:
            return blocked.obstacle
    return None

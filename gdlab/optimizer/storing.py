"""Take the steps that the loop yields and write them to a log, until it is time to stop.

Steps are costed, checked and written a block at a time, because NumPy does a thousand almost as fast as one.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from gdlab.core.descent import DescentStep
from gdlab.core.objective import Array
from gdlab.optimizer.problem import FitProblem
from gdlab.optimizer.stopping import Stopper
from gdlab.trace import LogWriter, Run, Trace

MOST_AT_A_TIME = 1024  # steps


def store(
    steps: Iterator[DescentStep],
    problem: FitProblem,
    run: Run,
    start: Array,
    stopper: Stopper,
    path: str | os.PathLike[str] | None,
) -> Trace:
    """Log steps until the stopper ends the run, and return them as a trace."""
    recorded = ["prediction", "error", "gradient", "cost"]
    if run.batch_size:
        recorded.append("batch")
    brief = stopper.expects_long_run
    writer = LogWriter(path, run, problem.X, problem.y, start, recorded, brief=brief, test=problem.test)
    block = writer.blank_block(min(stopper.most_steps, MOST_AT_A_TIME))

    theta = start
    while writer.steps < stopper.most_steps:
        steps_left = stopper.most_steps - writer.steps
        records = block[:steps_left]
        taken = islice(steps, len(records))
        if run.batch_size:
            copy_batch_steps(taken, records, run.remembers)
        else:
            copy_steps(taken, records, run.remembers)

        thetas = np.vstack([theta, records["next_theta"][:-1]])  # where each step started
        records["cost"] = costs_of(records, thetas, problem, run)
        early_stop = stopper.first_stop(thetas, records["next_theta"], records["cost"])
        if early_stop is not None:
            kept, stop = early_stop
            writer.append(records[:kept])
            return Trace(writer.finish(stop))
        writer.append(records)
        theta = records["next_theta"][-1].copy()
    return Trace(writer.finish(stopper.out_of_steps))


def copy_steps(steps: Iterable[DescentStep], records: Array, remembered: Sequence[str]) -> None:
    predictions = records["prediction"]
    errors = records["error"]
    gradients = records["gradient"]
    next_thetas = records["next_theta"]
    memories = [records[name] for name in remembered]
    for k, step in enumerate(steps):
        predictions[k] = step.prediction
        errors[k] = step.error
        gradients[k] = step.gradient
        next_thetas[k] = step.next_theta
        if memories:
            for memory, part in zip(memories, step.memory):
                memory[k] = part


def copy_batch_steps(steps: Iterable[DescentStep], records: Array, remembered: Sequence[str]) -> None:
    """Like `copy_steps`, with the rows of each batch. A short batch is padded with the row number −1."""
    records["batch"] = -1
    for step, record in zip(steps, records):
        size = len(step.error)
        record["batch"][:size] = step.rows
        record["prediction"][:size] = step.prediction
        record["error"][:size] = step.error
        record["gradient"] = step.gradient
        record["next_theta"] = step.next_theta
        for name, part in zip(remembered, step.memory):
            record[name] = part


def costs_of(records: Array, thetas: Array, problem: FitProblem, run: Run) -> Array:
    """Each step's cost on all the rows. No update depends on the cost, so the loop leaves it until now."""
    if run.batch_size:
        return problem.landscape.cost(thetas)  # the records hold the errors of a few rows only
    return problem.objective.costs_of_steps(problem.X, problem.y, thetas, records["error"])

"""A step's numbers in full, for a program: what `gdlab replay --json` prints."""

from typing import Any

from gdlab.core.objective import Array
from gdlab.core.scores import scores_of
from gdlab.replay.explanation.expected import expected_losses, penalty_pulls, rows_seen
from gdlab.replay.explanation.own_ways import in_own_signs, theta_names
from gdlab.replay.explanation.worked_step import step_at
from gdlab.trace import QUANTITIES, Trace
from gdlab.trace.trace import quietly


@quietly
def step_record(trace: Trace, k: int) -> dict[str, Any]:
    """Step k, in the signs of the run's author."""
    run = trace.run
    logged = step_at(trace, k)
    step = in_own_signs(logged, run)
    X, y = rows_seen(trace, step)
    return {
        "step": step.index,
        **{quantity: getattr(step, quantity) for quantity in QUANTITIES},
        "batch": step.batch,
        "derived": sorted(step.derived),
        "parameters": theta_names(run),
        "error_sign": run.error_sign,
        "gradient_sign": run.gradient_sign,
        "model": run.model,
        "classes": run.classes,
        "z": X @ step.theta if run.model == "logistic" else None,
        "loss": expected_losses(run.objective, logged, X, y),
        "l2": run.l2,
        "penalty": float(run.objective.penalty(step.theta)),
        "penalty_gradient": run.gradient_sign * penalty_pulls(run, step) + 0.0,  # adding 0.0 turns -0.0 into 0.0
        "rule": run.update,
        "memory": dict(zip(run.remembers, step.memory)),
        "next_memory": dict(zip(run.remembers, step.next_memory)),
        "scores": scores_of(run.model, trace.X, trace.y, step.theta),
        "test": held_out_record(trace, step.theta),
    }


def held_out_record(trace: Trace, theta: Array) -> dict[str, float] | None:
    test = trace.test
    if test is None:
        return None
    [cost] = test.costs_at(theta[None]).tolist()
    return {"rows": len(test.y), "cost": cost, **scores_of(trace.run.model, test.X, test.y, theta)}

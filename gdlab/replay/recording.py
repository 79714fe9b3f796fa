"""Everything that the page shows, as plain data: the run, its charts, and a frame for each step kept."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from gdlab.replay.beside import beside, divergence, other_name
from gdlab.replay.charts import MOST_POINTS, FitChart, Json, cost_chart, path_chart, times
from gdlab.replay.explain import Explainer, step_at
from gdlab.replay.fitted import by_weight, fitted, raw_values, scaling_formulas
from gdlab.replay.guesses import AnswerFinder
from gdlab.replay.lesson import PHASE_OF, PHASES, caveats, derivation, rules, settings, step_advice, step_range, timing
from gdlab.replay.names import short_names
from gdlab.replay.timeline import events, opening_step, sample_steps
from gdlab.trace import Step, Trace
from gdlab.trace.compare import Departure, diff
from gdlab.trace.summary import notes_on
from gdlab.trace.trace import quietly

TABLE_ROWS = 5
NAME_WIDTH = 16
MOST_STEPS, FEWEST_STEPS = 1500, 6
MOST_NUMBERS = 400_000  # in all the frames together, which keeps the page well under 5 MB
MOST_WORK = 200_000_000  # entries of X, summed over the steps that are explained


@quietly
def recording(trace: Trace, against: Trace | None, step: int | None) -> Json:
    departure = None if against is None else diff(trace, against)
    opening = opening_step(trace, departure) if step is None else step_at(trace, step).index
    marks = events(trace, departure)
    count = max(len(trace), 1)
    steps = sample_steps(
        count, affordable_steps(trace, against is not None), [opening, *(event.step for event in marks)]
    )
    # Two paths share a picture only if their thetas mean the same.
    alike = against if against is not None and same_data(trace, against) else None
    fit, explain = FitChart(trace), Explainer(trace, TABLE_ROWS)
    find_answers = AnswerFinder(trace, explain.reach)
    theirs = () if against is None else steps_of(against, [k for k in steps if k < len(against)])
    pairs = zip(steps_of(trace, steps), chain(theirs, repeat(None)))
    frames = [frame(step, right, explain, find_answers, fit, alike is not None) for step, right in pairs]
    rows_on_show = sorted({row for one in frames for row in one["worked"].rows})
    order = by_weight(trace)
    return {
        "name": trace.run.name,
        "settings": settings(trace),
        "parameters": trace.run.parameters,
        "labels": short_names(trace.run.parameters, NAME_WIDTH),
        "bias": trace.run.bias,
        "scaled": trace.run.mean is not None,
        "scaling": scaling_formulas(trace.run),
        "raw": raw_values(trace, rows_on_show),
        "model": fitted(trace, order),
        "batches": trace.run.batch_size is not None,
        "length": len(trace),
        "stepRange": step_range(trace),
        "stepAdvice": step_advice(trace),
        "status": trace.verdict.status,
        "verdict": trace.verdict.cause,
        "notes": [timing(trace.run), *notes_on(trace)],
        "caveats": caveats(trace.run),
        "sampling": f"This page keeps {len(steps):,} of {count:,} steps." if len(steps) < count else "",
        "comparison": None if against is None else comparison(trace, against, departure),
        "phases": PHASES,
        "rules": rules(trace.run),
        "derivation": derivation(trace.run),
        "events": marks,
        "opening": opening_cursor(frames[steps.index(opening)], departure, order[0]),
        "steps": steps,
        "times": times(steps, count - 1),
        "fit": fit.backdrop(),
        "path": path_chart(trace, steps, alike, order),
        "cost": cost_chart(trace, steps, against),
        "frames": frames,
    }


def steps_of(trace: Trace, ks: list[int]) -> Iterator[Step]:
    """Neighbours are read in one pass, which is quicker than one at a time."""
    in_a_row = sum(place == k < len(trace) for place, k in enumerate(ks))
    yield from trace.steps(0, in_a_row)
    yield from (step_at(trace, k) for k in ks[in_a_row:])


def frame(
    step: Step, right: Step | None, explain: Explainer, find_answers: AnswerFinder, fit: FitChart, alike: bool
) -> Json:
    worked = explain(step)
    return {
        "worked": worked,
        "answers": find_answers(worked, len(step.error)),
        "fit": fit.at(step, worked.rows, right if alike else None),
        "beside": beside(step, worked, right) if right else {},
    }


def affordable_steps(trace: Trace, compared: bool) -> int:
    n, d = trace.X.shape
    per_parameter = 2 * min(n, TABLE_ROWS + 1) + 14 + 8 * compared
    numbers = per_parameter * (d + 2) + min(n, MOST_POINTS) // 2
    return max(FEWEST_STEPS, min(MOST_STEPS, MOST_NUMBERS // numbers, MOST_WORK // (n * (d + 10))))


def same_data(trace: Trace, other: Trace) -> bool:
    pairs = [(trace.X, other.X), (trace.y, other.y)]
    return all(a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-12) for a, b in pairs)


def comparison(trace: Trace, other: Trace, departure: Departure | None) -> Json:
    return {
        "name": other_name(trace, other),
        "same": departure is None,
        "message": str(departure or "They agree at every step."),
        "divergence": divergence(trace, other),
    }


def opening_cursor(first: Json, departure: Departure | None, weightiest: int) -> Json:
    """On the first number that differs, or else on the weightiest feature."""
    quantity = departure.quantity if departure else "prediction"
    cursor = {
        "step": first["worked"].step,
        "phase": PHASE_OF.get(quantity, PHASES[0]),
        "row": first["worked"].rows[0],
        "parameter": weightiest,
    }
    if departure and quantity in first["beside"]:
        place = int(np.argmax([gap != "0" for gap in first["beside"][quantity].difference]))
        by_parameter = quantity in ("gradient", "next_theta")
        cursor |= {"parameter": place} if by_parameter else {"row": first["worked"].rows[place]}
    return cursor

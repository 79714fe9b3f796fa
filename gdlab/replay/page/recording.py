"""Everything that the page shows, as plain data: the run, its charts, and a frame for each step kept."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
from msgspec import Struct

from gdlab.core.objective import Array
from gdlab.replay.explanation import captions, fitted
from gdlab.replay.explanation.formulas import PHASE_OF, PHASES
from gdlab.replay.explanation.names import short_names
from gdlab.replay.explanation.other_run import OtherValues, compare_steps, divergence_remark, other_name
from gdlab.replay.explanation.own_ways import class_names, has_named_classes, theta_label, theta_names
from gdlab.replay.explanation.timeline import events_of, opening_step, sample_steps
from gdlab.replay.explanation.worked_step import Explainer, WorkedStep, step_at
from gdlab.replay.page.charts import CostChart, FitChart, Json, PathChart, step_positions
from gdlab.replay.page.guesses import AnswerFinder, GuessAnswers
from gdlab.trace import Step, Trace
from gdlab.trace.compare import diff
from gdlab.trace.summary import notes_on
from gdlab.trace.verdict import brief_verdict

TABLE_ROWS = 5
NAME_WIDTH = 16
MOST_STEPS = 1500
FEWEST_STEPS = 6
MOST_NUMBERS = 400_000  # in all the frames together, which keeps the page well under 5 MB
MOST_WORK = 200_000_000  # entries of X, summed over the steps that are explained
LOGISTIC_WORK = 40  # a row's exponentials and logarithms take about as long as this many entries


class StepFrame(Struct):
    """What the page shows at one step."""

    worked: WorkedStep
    answers: GuessAnswers
    fit: Json
    other: dict[str, OtherValues]  # by quantity; empty if there is no other run, or it has ended


class PageRecorder:
    """Chooses the steps that a page keeps, and works each of them out. The page opens at step `k`, if given."""

    def __init__(self, trace: Trace, other: Trace | None, k: int | None, is_brief: bool = False) -> None:
        self.trace = trace
        self.verdict = brief_verdict(trace) if is_brief else trace.verdict
        self.other = other
        self.departure = None if other is None else diff(trace, other)
        self.comparison_message = str(self.departure or "They agree at every step.")
        opening = opening_step(trace, self.departure)
        if k is not None:
            opening = step_at(trace, k).index

        self.events = events_of(trace, self.departure)
        self.step_count = max(len(trace), 1)
        event_steps = [event.step for event in self.events]
        self.fit_chart = FitChart(trace)
        most = affordable_steps(trace, self.fit_chart.numbers_per_step(), is_compared=other is not None)
        must_keep = [opening, *event_steps]
        self.steps = sample_steps(self.step_count, most, keep=must_keep)

        # Two runs share a picture only if their thetas mean the same.
        self.shares_data = other is not None and other.run.model == trace.run.model and has_same_data(trace, other)
        self.by_weight = fitted.parameters_by_weight(trace)
        self.explainer = Explainer(trace, TABLE_ROWS)
        self.answer_finder = AnswerFinder(self.explainer.formulas, self.explainer.sizes)
        self.frames = self.all_frames()
        opening_place = self.steps.index(opening)
        self.opening_frame = self.frames[opening_place]

    def all_frames(self) -> list[StepFrame]:
        my_steps = read_steps(self.trace, self.steps)
        if self.other is None:
            return [self.frame(step, None) for step in my_steps]
        shared = [k for k in self.steps if k < len(self.other)]
        their_steps = read_steps(self.other, shared)
        pairs = zip_longest(my_steps, their_steps)
        return [self.frame(mine, theirs) for mine, theirs in pairs]

    def frame(self, step: Step, other_step: Step | None) -> StepFrame:
        worked = self.explainer.explain(step)
        answers = self.answer_finder.answers(worked, len(step.error))
        drawn_step = other_step if self.shares_data else None
        fit = self.fit_chart.at(step, worked.rows, drawn_step)
        other_values = compare_steps(self.trace.run, step, worked, other_step) if other_step else {}
        return StepFrame(worked, answers, fit, other_values)

    def recording(self) -> Json:
        """What the JavaScript knows as `run`."""
        recording = self.about_run()
        recording.update(self.about_model())
        recording.update(self.about_steps())
        recording.update(self.charts())
        return recording

    def about_run(self) -> Json:
        trace = self.trace
        run = trace.run
        formulas = self.explainer.formulas
        return {
            "name": run.name,
            "settings": captions.settings_of(trace),
            "batches": run.batch_size is not None,
            "status": self.verdict.status,
            "verdict": self.verdict.cause,
            "notes": [captions.timing_note(run), *notes_on(trace)],
            "caveats": captions.caveats_of(run),
            "comparison": self.comparison(),
            "phases": PHASES,
            "definitions": formulas.definitions(),
            "derivation": formulas.derivation(),
            "lossSymbol": formulas.loss,
            "errorIsFlipped": run.error_sign == -1,
            "memory": [line._asdict() for line in formulas.rule.memory_formulas],
            "penalised": formulas.penalty is not None,
            "biasIsFree": bool(run.objective.free),
        }

    def about_model(self) -> Json:
        run = self.trace.run
        rows_on_show = set()
        for frame in self.frames:
            rows_on_show.update(frame.worked.rows)
        labels = short_names(theta_names(run), NAME_WIDTH)
        return {
            "parameters": theta_names(run),
            "labels": labels,
            "axisLabels": [theta_label(label) for label in labels],
            "columns": run.parameters,
            "columnLabels": short_names(run.parameters, NAME_WIDTH),
            "classes": short_names(class_names(run), NAME_WIDTH) if run.model == "logistic" else None,
            "classesAreNamed": has_named_classes(run),
            "bias": run.bias,
            "scaled": run.is_scaled,
            "scaling": fitted.scaling_formulas(run),
            "raw": fitted.raw_values(self.trace, sorted(rows_on_show)),
            "model": fitted.model_summary(self.trace, self.by_weight),
        }

    def about_steps(self) -> Json:
        sampling = ""
        if len(self.steps) < self.step_count:
            sampling = f"This page keeps {len(self.steps):,} of {self.step_count:,} steps."
        return {
            "length": len(self.trace),
            "stepRange": captions.step_range(self.trace),
            "stepAdvice": captions.step_advice(self.trace),
            "sampling": sampling,
            "events": self.events,
            "opening": self.opening_cursor(),
            "steps": self.steps,
            "times": step_positions(self.steps, self.step_count - 1),
            "frames": self.frames,
        }

    def charts(self) -> Json:
        other_on_same_data = self.other if self.shares_data else None
        path_chart = PathChart(self.trace, other_on_same_data, self.by_weight)
        cost_chart = CostChart(self.trace, self.other, self.steps)
        return {
            "fit": self.fit_chart.backdrop(),
            "path": path_chart.geometry(self.steps),
            "cost": cost_chart.geometry(),
        }

    def comparison(self) -> Json | None:
        if self.other is None:
            return None
        return {
            "name": other_name(self.trace, self.other),
            "same": self.departure is None,
            "message": self.comparison_message,
            "divergence": divergence_remark(self.trace, self.other),
        }

    def opening_cursor(self) -> Json:
        """Where the cursor starts: on the first number that differs, or else on the weightiest feature."""
        frame = self.opening_frame
        cursor = {
            "step": frame.worked.step,
            "phase": PHASES[0],
            "row": frame.worked.rows[0],
            "parameter": self.by_weight[0],
        }
        if not self.departure:
            return cursor

        quantity = self.departure.quantity
        cursor["phase"] = PHASE_OF.get(quantity, PHASES[0])
        if quantity in frame.other:
            differences = frame.other[quantity].difference
            differs = [gap != "0" for gap in differences]
            place = int(np.argmax(differs))
            if quantity in ("gradient", "next_theta"):
                cursor["parameter"] = place
            else:
                cursor["row"] = frame.worked.rows[place]
        return cursor


def read_steps(trace: Trace, wanted: list[int]) -> Iterator[Step]:
    """These steps, in order. The unbroken run at the start is read in one pass, which is quicker."""
    unbroken = 0
    for k in wanted:
        if k != unbroken or k >= len(trace):
            break
        unbroken += 1
    yield from trace.steps(0, unbroken)
    for k in wanted[unbroken:]:
        yield step_at(trace, k)


def affordable_steps(trace: Trace, fit_numbers: int, is_compared: bool) -> int:
    """How many steps a page can keep, and still be small and quick to build."""
    rows, parameters = trace.X.shape
    table_rows = min(rows, TABLE_ROWS + 1)
    numbers_per_parameter = 2 * table_rows + 14 + 12 * len(trace.run.remembers)
    if is_compared:
        numbers_per_parameter += 8
    numbers_per_step = numbers_per_parameter * (parameters + 2)
    numbers_per_step += fit_numbers
    work_per_step = rows * (parameters + 10)
    if trace.run.model == "logistic":
        numbers_per_step += 6 * table_rows
        work_per_step += rows * LOGISTIC_WORK

    by_size = MOST_NUMBERS // numbers_per_step
    by_time = MOST_WORK // work_per_step
    return max(FEWEST_STEPS, min(MOST_STEPS, by_size, by_time))


def has_same_data(trace: Trace, other: Trace) -> bool:
    return are_close(trace.X, other.X) and are_close(trace.y, other.y)


def are_close(mine: Array, theirs: Array) -> bool:
    if mine.shape != theirs.shape:
        return False
    return np.allclose(mine, theirs, rtol=1e-6, atol=1e-12)

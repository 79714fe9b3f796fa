"""Mark a script: each mistake at its root, and credit for what rightly follows from the learner's own run."""

import re
from typing import get_args

import numpy as np
from msgspec.structs import replace

from gdlab.errors import InputError
from grader.exercise.key import Variant
from grader.exercise.spec import Measure
from grader.marking.loop import MAX_OUTPUT
from grader.records.result import (
    Diagnosis,
    Result,
    Submission,
    TaskResult,
    TaskStatus,
    marked_result,
    unreadable_result,
)
from grader.tasks.functions.diagnose.file import located, notices_for
from grader.tasks.scripts.breakage import breakage
from grader.tasks.scripts.data import judge_data
from grader.tasks.scripts.limits import limit_on
from grader.tasks.scripts.plot import judge_plot
from grader.tasks.scripts.reference import Reference
from grader.tasks.scripts.reported import judge_reported
from grader.tasks.scripts.run import Script
from grader.tasks.scripts.steps import judge_steps
from grader.tasks.scripts.verdict import Verdict, unjudged
from grader.tasks.scripts.work import Work


def mark_script(reference: Reference, submission: Submission) -> Result:
    exercise = reference.exercise
    try:
        script = Script(submission)
    except InputError as error:
        return unreadable_result(submission, exercise.max_score, error)
    with np.errstate(all="ignore"):  # a learner's numbers may overflow
        work = reference.work(script)
        results = ScriptMarking(reference, work).results()
    tasks = [results[name] for name in exercise.spec.tasks]
    notices = notices_for(script, work.run.attempt, tasks)
    output, stalled = work.run.attempt.printed[:MAX_OUTPUT], work.stalled
    return marked_result(submission, tasks, exercise.max_score, notices=notices, output=output, stalled=stalled)


class ScriptMarking:
    def __init__(self, reference: Reference, work: Work) -> None:
        self.reference, self.work = reference, work
        self.tasks = reference.exercise.spec.tasks
        self.done: dict[Measure, TaskResult] = {}
        self.made: list[Variant] = []  # the known mistakes that changed the run
        self.blamed: dict[int | None, str] = {}  # a line that failed -> the task that reports it

    def results(self) -> dict[str, TaskResult]:
        for measure in get_args(Measure):
            if measure in self.reference.tasks:
                self.done[measure] = self.mark(measure, self.reference.tasks[measure])
        data, steps = self.done["data"], self.done["steps"]
        if data.status == "todo" and steps.status == "failed":  # only a loop that runs shows which data it has
            self.done["data"] = self.marked(data.name, "blocked", after=[steps.name])
        return {result.name: result for result in self.done.values()}

    def mark(self, measure: Measure, name: str) -> TaskResult:
        roots = [self.done[each].name for each in ("data", "steps") if self.has_failed(each)]
        descent = self.done.get("steps")
        if descent and not self.work.seen:  # whatever it prints, no descent that we saw led to it
            if descent.status == "unjudged":
                return self.waiting_for(descent, name)
            if descent.status == "todo":
                return self.marked(name, "todo", Diagnosis("todo", "It must come from a descent, and none runs yet."))
            return self.marked(name, "blocked", after=roots[-1:])

        verdict = self.verdict(measure)
        diagnosis = verdict.diagnosis
        if not diagnosis:
            return self.marked(name, "follow-through" if roots else "passed", share=1, after=roots)
        if verdict.follows == "mse" and self.has_failed("mse"):
            return self.marked(name, "follow-through", share=1, after=[self.done["mse"].name])
        blows_up = not (self.work.seen and self.work.seen.fit.falls)  # so it is no wonder if a rerun fails
        if roots and blows_up and (diagnosis.id == "unproven" or (measure == "steps" and diagnosis.id == "nan")):
            return self.marked(name, "blocked", after=roots)
        for earlier in (descent, self.done.get("data")):
            if earlier and earlier.status == "unjudged" and self.work.seen:
                return self.waiting_for(earlier, name)
        limit = diagnosis if diagnosis.our_limit else limit_on(self.work, measure, diagnosis)
        if limit:
            return self.marked(name, "unjudged", limit)
        return self.failed(measure, name, verdict)

    def verdict(self, measure: Measure) -> Verdict:
        if measure == "data":
            return judge_data(self.work)
        if measure == "steps":
            return judge_steps(self.work)
        return judge_plot(self.work) if measure == "cost-plot" else judge_reported(self.work, measure)

    def waiting_for(self, earlier: TaskResult, name: str) -> TaskResult:
        diagnosis = unjudged("untraced", f"It builds on {earlier.name}, which gdlab could not judge.")
        return self.marked(name, "unjudged", diagnosis, after=[earlier.name])

    def has_failed(self, measure: Measure) -> bool:
        return measure in self.done and self.done[measure].status == "failed"

    def failed(self, measure: Measure, name: str, verdict: Verdict) -> TaskResult:
        diagnosis, key = verdict.diagnosis, self.reference.key
        assert diagnosis
        variant = verdict.resembles and self.reference.recognise(name, self.made, verdict.resembles)
        known = variant.id if variant else None
        if variant and measure in ("data", "steps"):
            self.made.append(variant)
        # A line that fails is skipped. That leaves nothing to judge, or else data that was never prepared.
        explained = measure == "data" or (not variant and diagnosis.id in ("todo", "no-descent"))
        if explained and (broke := breakage(self.work, measure, self.blamed)):
            diagnosis, text = broke.diagnosis, broke.text
            if (other := self.blamed.setdefault(diagnosis.line, name)) != name:
                return self.marked(name, "blocked", after=[other])
            raising = {v.id for v in key.variants.values() if v.task == name and v.mistake.raises}
            known = next((each for each in sorted(raising) if re.search(key.mistakes[each].raises or "", text)), None)
        known = known or next((each for each, mistake in key.mistakes.items() if mistake.sign == diagnosis.id), None)

        if known:
            mistake = key.mistakes[known]
            details = [diagnosis.message] * (diagnosis.id == "exception") + diagnosis.details
            words = {"message": mistake.message, "question": mistake.question}
            diagnosis = replace(diagnosis, id=known, known=True, details=details, **words)
        return self.marked(name, diagnosis.status, diagnosis, verdict.share)

    def marked(
        self,
        name: str,
        status: TaskStatus,
        diagnosis: Diagnosis | None = None,
        share: float = 0.0,
        after: list[str] | None = None,
    ) -> TaskResult:
        task = self.tasks[name]
        points = 0.0 if task.optional else task.points
        diagnosis = diagnosis and located(diagnosis, self.work.run.script)
        return TaskResult(name, status, round(points * share, 6), points, diagnosis, task.optional, after or [])

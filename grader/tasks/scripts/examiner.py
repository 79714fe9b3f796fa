"""Examine an answer that is a whole script.

Its tasks form a chain: the data, the steps taken on that data, and then what is reported of those steps.
To allow for a mistake, each link is judged on the script's own earlier ones. Nothing has to stand in.
"""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from gdlab.core.measures import RESULTS
from grader.execute.attempt import Attempt
from grader.exercise.key import Key, Variant
from grader.exercise.spec import FOUNDATIONS, Measure
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.examiner import Examiner, Explanation, Finding, Marks
from grader.tasks.scripts.all_runs import ScriptRuns
from grader.tasks.scripts.data import judge_data
from grader.tasks.scripts.failed_statements import FailedStatement, failure_behind, first_failure_behind
from grader.tasks.scripts.judgement import Judgement, unjudged
from grader.tasks.scripts.limits import limit_on
from grader.tasks.scripts.plot import judge_plot
from grader.tasks.scripts.reported import judge_reported
from grader.tasks.scripts.run import Script
from grader.tasks.scripts.steps import judge_steps


def judge(runs: ScriptRuns, measure: Measure) -> Judgement:
    """Observe one measure of a script, and compare it with what it should be."""
    if measure == "data":
        return judge_data(runs)
    if measure == "steps":
        return judge_steps(runs)
    if measure == "cost-plot":
        return judge_plot(runs)
    return judge_reported(runs, RESULTS[measure])


class ScriptExaminer(Examiner):
    def __init__(
        self,
        script: Script,
        key: Key,
        run: Callable[[Script], ScriptRuns],
        signature: Callable[[Sequence[Variant]], Outcome | None],
    ) -> None:
        """`signature` says how the solution behaves with some known mistakes put in."""
        self.script = script
        self.key = key
        self.run = run
        self.signature = signature

        self.names = key.exercise.spec.measured_tasks
        self.measures = {name: measure for measure, name in self.names.items()}
        self.explanations: dict[str, Explanation] = {}
        self.made: list[Variant] = []  # the known mistakes that changed the run
        self.reported_lines: dict[int | None, str] = {}  # a line that failed -> the task that reports it
        self._judgements: dict[Measure, Judgement] = {}

    @cached_property
    def runs(self) -> ScriptRuns:
        return self.run(self.script)

    @property
    def attempts(self) -> list[Attempt]:
        runs = [self.runs.original, *self.runs.edited_runs.values()]
        return [run.attempt for run in runs]

    def look(self) -> dict[str, Finding]:
        return self.look_again(list(self.measures), marks={})

    def look_again(self, names: list[str], marks: Marks) -> dict[str, Finding]:
        """Go down the chain as far as the first wrong task. Those after it wait until it is marked."""
        findings: dict[str, Finding] = {}
        first_wrong = None
        for name in names:
            if first_wrong:
                findings[name] = Finding("waiting", after=[first_wrong])
                continue
            findings[name] = self.finding(self.measures[name], marks)
            if findings[name].verdict == "wrong":
                first_wrong = name
        return findings

    def may_suffer_from(self, name: str, failed: str, marks: Marks) -> bool:
        return False  # such a task has been waiting for it

    def explain(self, name: str, marks: Marks) -> Explanation:
        return self.explanations[name]

    def finding(self, measure: Measure, marks: Marks) -> Finding:
        """The first of these that applies.

        1. There is no descent to judge the measure by.
        2. It is right, given the script's own earlier links.
        3. It only repeats a mistake that has been charged, or suffers from the divergence that one caused.
        4. gdlab could not judge it, or a link that it builds on.
        5. It is the learner's own mistake.
        """
        if measure not in FOUNDATIONS and not self.runs.chosen:
            return self.without_descent(measure, marks)

        roots = self.failed_foundations(marks)
        judgement = self.judgement(measure)
        if not judgement.diagnosis:
            return Finding("right", after=roots)
        if judgement.repeats and self.status(judgement.repeats, marks) == "failed":
            return Finding("right", after=[self.names[judgement.repeats]])
        if roots and self.is_due_to_divergence(measure, judgement.diagnosis):
            return Finding("waiting", after=roots)

        for foundation in reversed(FOUNDATIONS):
            if self.runs.chosen and self.status(foundation, marks) == "unjudged":
                return self.unjudged_after(foundation, measure)
        if judgement.diagnosis.our_limit:
            return self.wrong(measure, Explanation(judgement.diagnosis))
        limit = limit_on(self.runs, measure, judgement.diagnosis)
        if limit:
            return self.wrong(measure, Explanation(limit))
        return self.mistake(measure, judgement, marks)

    def without_descent(self, measure: Measure, marks: Marks) -> Finding:
        """Whatever the script prints, no descent that we saw led to it."""
        steps = self.status("steps", marks)
        if steps == "unjudged":
            return self.unjudged_after("steps", measure)
        if steps == "todo":
            diagnosis = Diagnosis("todo", "It must come from a descent, and gdlab saw none.")
            return self.wrong(measure, Explanation(diagnosis))
        return Finding("waiting", after=self.failed_foundations(marks)[-1:])

    def mistake(self, measure: Measure, judgement: Judgement, marks: Marks) -> Finding:
        """The learner's own mistake: as the judgement has it, or else as a line that failed.

        It is noted in `made` and `reported_lines`, so that later tasks allow for it and do not report it again.
        """
        diagnosis = judgement.diagnosis
        assert diagnosis
        name = self.names[measure]
        lookalikes = self.lookalikes(name, judgement)
        is_recognised = len({variant.id for variant in lookalikes}) == 1
        if is_recognised and measure in FOUNDATIONS:
            self.made.append(lookalikes[0])

        # A line that fails is skipped. That leaves nothing to judge, or else data that was never prepared.
        left_nothing = not is_recognised and diagnosis.id in ("todo", "no-descent")
        failed = None
        if measure == "data" or left_nothing:
            failed = failure_behind(self.runs, measure, self.reported_lines)
        if failed:
            if not self.raising(name, failed):
                failed = first_failure_behind(self.runs, failed)
            reporter = self.reported_lines.setdefault(failed.diagnosis.line, name)
            if reporter != name:
                return Finding("waiting", after=[reporter])
            raising = self.raising(name, failed)
            return self.wrong(measure, Explanation(failed.diagnosis, judgement.share, [raising]))

        # Only a loop that runs shows which data it has, so that is not "to do" if the loop is there and wrong.
        loop_may_be_wrong = self.status("steps", marks) in (None, "failed")
        if measure == "data" and diagnosis.id == "todo" and loop_may_be_wrong:
            return Finding("waiting", after=[self.names["steps"]])
        return self.wrong(measure, Explanation(diagnosis, judgement.share, [lookalikes]))

    def lookalikes(self, name: str, judgement: Judgement) -> list[Variant]:
        """The known mistakes in this task that fit, on top of those found so far."""
        alike: list[Variant] = []
        if not judgement.resembles:
            return alike
        for variant in self.key.variants_in(name):
            signature = self.signature([*self.made, variant])
            if signature and judgement.resembles(signature):
                alike.append(variant)
        return alike

    def raising(self, name: str, failed: FailedStatement) -> list[Variant]:
        """The known mistakes in this task that show as this exception."""
        variants = []
        for variant in self.key.variants.values():
            pattern = variant.mistake.raises
            if variant.task == name and pattern and re.search(pattern, failed.exception_text):
                variants.append(variant)
        return variants

    def is_due_to_divergence(self, measure: Measure, diagnosis: Diagnosis) -> bool:
        """If an earlier mistake makes the descent diverge, it is no wonder that a rerun fails or a theta is NaN."""
        if self.runs.chosen and self.runs.chosen.descent.falls:
            return False
        return diagnosis.id == "unproven" or (measure == "steps" and diagnosis.id == "nan")

    def unjudged_after(self, foundation: Measure, measure: Measure) -> Finding:
        earlier = self.names[foundation]
        diagnosis = unjudged("untraced", f"It builds on {earlier}, which gdlab could not judge.")
        return self.wrong(measure, Explanation(diagnosis, after=[earlier]))

    def wrong(self, measure: Measure, explanation: Explanation) -> Finding:
        self.explanations[self.names[measure]] = explanation
        return Finding("wrong")

    def judgement(self, measure: Measure) -> Judgement:
        if measure not in self._judgements:
            self._judgements[measure] = judge(self.runs, measure)
        return self._judgements[measure]

    def failed_foundations(self, marks: Marks) -> list[str]:
        return [self.names[measure] for measure in FOUNDATIONS if self.status(measure, marks) == "failed"]

    def status(self, measure: Measure, marks: Marks) -> str | None:
        """None until the measure's task is marked, or if the exercise has none."""
        result = marks.get(self.names.get(measure, ""))
        return result.status if result else None

"""Judge a result that a script reports against its own descent. gdlab/core/measures.py lists the results."""

from functools import partial

import numpy as np

from gdlab.core.difference import describe
from gdlab.core.measures import FitResult, Improvement
from gdlab.core.objective import Array
from grader.exercise.spec import Measure
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.scripts.all_runs import ChosenRun, ScriptRuns
from grader.tasks.scripts.claims import ClaimSource, claim_in_text, claim_of, search_order, stated_claim, text_of
from grader.tasks.scripts.judgement import RIGHT, Judgement, typed_in, unjudged, unproven
from grader.tasks.scripts.labels import FOR_COMPARISON
from grader.tasks.scripts.lines import line_that_printed, line_that_set
from grader.tasks.scripts.numerals import COARSEST, Claim, has_overflowed
from grader.tasks.showing import compared


def judge_reported(runs: ScriptRuns, result: FitResult) -> Judgement:
    assert runs.chosen
    return ResultJudge(runs, runs.chosen, result).judge()


class ResultJudge:
    """Judges one result of one script."""

    def __init__(self, runs: ScriptRuns, chosen: ChosenRun, result: FitResult) -> None:
        self.runs = runs
        self.chosen = chosen
        self.result = result
        self.tolerance = runs.lab.tolerance
        self.usual_size = 1.0 if result.is_near_one else 0.0
        self.own_value = chosen.value_of(result)  # at the script's own last theta
        self.lab_value = runs.lab.value_of(result)

    def judge(self) -> Judgement:
        """Take the script at its word, unless it gives two answers: then a person must choose."""
        judgement = self.search()
        diagnosis = judgement.diagnosis
        if diagnosis and self.may_label_something_else(diagnosis):
            return self.ambiguous("what it labels as one is another number", diagnosis.line)
        typed = None if diagnosis else self.only_typed("leading")
        if typed:
            line = self.typed_line(typed, "leading")
            return self.ambiguous("what comes first after its label does not change with the descent", line)
        return judgement

    def search(self) -> Judgement:
        """Go through the sources. The first that gives the result, or says that it does, decides."""
        typed = self.only_typed("plain")
        if typed:  # whatever else is on its line
            return self.typed_in(typed, "plain")

        right_only_once = None
        for source in search_order(self.result):
            claim = self.claim(source)
            if not claim:
                continue
            judgement = self.decision(claim, source)
            if judgement:
                return judgement
            is_right = self.is_right(claim, self.chosen, source)
            if is_right and self.is_missing_from_reruns(claim, source):
                right_only_once = self.unproven(claim)
        return right_only_once or self.not_given()

    def decision(self, claim: Claim, source: ClaimSource) -> Judgement | None:
        """The judgement by one source, or None if the search must go on."""
        if self.is_computed(source):
            return RIGHT
        is_typed = source != "progress" and self.is_typed_in(claim, source)
        if is_typed and not self.is_only_for_comparison(source):
            return self.typed_in(claim, source)
        if source == "labelled" and self.is_printed_elsewhere(claim):
            return RIGHT
        if source in ("labelled", "named"):
            return self.wrong(claim, source)
        return None

    # What the numbers from a source are

    def claim(self, source: ClaimSource, chosen: ChosenRun | None = None) -> Claim | None:
        """The numbers from a source, by default in the original run."""
        return claim_of(chosen or self.chosen, self.result, source)

    def includes(self, claim: Claim, value: Array) -> bool:
        return claim.includes(value, self.tolerance, self.usual_size)

    def is_right(self, claim: Claim | None, chosen: ChosenRun, source: ClaimSource) -> bool:
        """Whether the numbers include the result at a run's last theta.

        The loop's last cost, from just before the last update, passes too if the script offers it.
        """
        if not claim:
            return False
        if self.includes(claim, chosen.value_of(self.result)):
            return True
        if source == "variables" or self.result.is_per_parameter:
            return False
        before_last_update = chosen.value_of(self.result, step=-2)
        return self.includes(claim, before_last_update)

    def is_computed(self, source: ClaimSource) -> bool:
        """Whether a source is right for this run, and right again for a rerun that no typed number suits as well."""
        claim = self.claim(source)
        if not claim:
            return False
        both_overflowed = has_overflowed(self.own_value) and has_overflowed(claim.values)
        if not both_overflowed and not self.is_right(claim, self.chosen, source):
            return False
        for rerun in self.runs.reruns_ending_elsewhere():
            if not self.is_right(self.claim(source, rerun), rerun, source):
                continue
            unchanged = self.unchanged(claim, rerun, source)
            if not self.is_right(unchanged, rerun, source):
                return True
        return False

    def is_typed_in(self, claim: Claim, source: ClaimSource) -> bool:
        """Whether the numbers include the script's answer or the lab's, and still do when the descent is changed."""
        answers = self.answers_in(claim)
        if not answers:
            return False
        for rerun in self.runs.reruns_ending_elsewhere():
            unchanged = self.unchanged(claim, rerun, source)
            if self.is_right(unchanged, rerun, source):
                continue  # rounding hides the change
            return any(unchanged.includes(answer, self.tolerance) for answer in answers)
        return False

    def only_typed(self, source: ClaimSource) -> Claim | None:
        """The numbers from this source, if they hold a typed answer and no computed one."""
        claim = self.claim(source)
        if not claim or self.is_computed(source):
            return None
        return claim if self.is_typed_in(claim, source) else None

    def answers_in(self, claim: Claim) -> list[Array]:
        """Which of the script's own value and the lab's are among the numbers."""
        values = [self.own_value, self.lab_value]
        return [value for value in values if claim.includes(value, self.tolerance)]

    def unchanged(self, claim: Claim, rerun: ChosenRun, source: ClaimSource) -> Claim:
        """Those of the numbers that are still there in a rerun."""
        later = self.claim(source, rerun)
        later_values = later.values if later else np.array([])
        return claim.only(np.isin(claim.values, later_values))

    def first_rerun(self) -> ChosenRun | None:
        return next(self.runs.reruns_ending_elsewhere(), None)

    def is_missing_from_reruns(self, claim: Claim, source: ClaimSource) -> bool:
        """Whether no rerun gets as far as giving these numbers."""
        for rerun in self.runs.reruns_ending_elsewhere():
            later = self.claim(source, rerun)
            if later and len(later.values) >= len(claim.values):
                return False
        return True

    # Whether a number that looks like the answer is meant as something else

    def is_only_for_comparison(self, source: ClaimSource) -> bool:
        """Whether the answer is printed only on lines such as "Expected: 60.7"."""
        if source != "printed":
            return False
        lines = text_of(self.chosen, self.result, source).splitlines()
        other_lines = [line for line in lines if not FOR_COMPARISON.search(line)]
        others = claim_in_text("\n".join(other_lines), self.result)
        return not self.answers_in(others)

    def is_printed_elsewhere(self, labelled: Claim) -> bool:
        """Whether the label is on a heading or on the value at the start, and the result is printed without one."""
        plain = self.claim("plain")
        at_start = self.chosen.value_of(self.result, step=0)
        if plain and not self.includes(plain, at_start):
            return False
        if not self.is_computed("printed"):
            return False
        rerun = self.first_rerun()
        assert rerun
        unchanged = self.unchanged(labelled, rerun, "labelled")
        is_fixed = len(unchanged.values) == len(labelled.values)
        return is_fixed or self.is_computed("named")

    def may_label_something_else(self, diagnosis: Diagnosis) -> bool:
        """Whether the result is there, and the label may be another descent's, or say something like "adjusted"."""
        if self.result.is_per_parameter or not self.claim("labelled"):
            return False
        number = self.chosen.descent.number
        descents = self.chosen.run.descents
        has_later_descent = any(descent.number > number for descent in descents)
        is_clearly_meant = self.claim("plain") or diagnosis.id == "constant"
        if is_clearly_meant and not has_later_descent:
            return False
        sources: list[ClaimSource] = ["printed", "drawn", "named"]
        return any(map(self.is_computed, sources))

    # The judgements

    def ambiguous(self, reason: str, line: int | None) -> Judgement:
        message = f"The script works out the right {self.result.name}, but {reason}."
        return Judgement(unjudged("not-read", message, line))

    def typed_in(self, claim: Claim, source: ClaimSource) -> Judgement:
        return typed_in(self.typed_line(claim, source))

    def unproven(self, claim: Claim) -> Judgement:
        return unproven(f"Your {self.result.name}", self.answer_line(claim))

    def not_given(self) -> Judgement:
        drawn = self.claim("drawn-labelled")
        if drawn:
            return self.wrong(drawn, "drawn-labelled")
        name = self.result.name
        message = f"gdlab did not find the {name} at the end of your descent in what the script prints or keeps."
        resembles = partial(self.resembles, ["printed", "variables"])
        return Judgement(Diagnosis("todo", message), resembles=resembles)

    def wrong(self, claim: Claim, source: ClaimSource) -> Judgement:
        """Say how the numbers differ from the result: in this run, or else in a rerun."""
        line = self.line_of(claim, place=0)
        repeats = self.repeated_measure(source)
        chosen = self.chosen
        details = []
        if self.is_right(claim, chosen, source):
            rerun = self.first_rerun()
            later = self.claim(source, rerun) if rerun else None
            if not rerun or not later:
                return self.unproven(claim)
            chosen = rerun
            claim = later
            details.append("It is right for this run, but not when the descent stops further off:")

        name = self.result.name
        value = chosen.value_of(self.result)
        actual = claim.values[: len(value)].squeeze()
        expected = value.squeeze()
        difference = describe(actual, expected)
        details += compared(name, actual, expected)
        message = f"{name}: {difference.message}"
        if chosen is not self.chosen:
            message = f"With the descent changed, {message}"
        diagnosis = Diagnosis(difference.kind, message, line, details=details)
        resembles = partial(self.resembles, [source])
        return Judgement(diagnosis, resembles=resembles, repeats=repeats)

    # Whose mistake it is

    def repeated_measure(self, source: ClaimSource) -> Measure | None:
        """The script's own result that this one is rightly worked out from, in two runs where that differs."""
        improvement = self.result.improvement
        if not improvement:
            return None
        rerun = self.first_rerun()
        if not rerun:
            return None
        first = self.derived_values(improvement, self.chosen, source)
        second = self.derived_values(improvement, rerun, source)
        if first is None or second is None:
            return None
        if first.tobytes() == second.tobytes():
            return None
        return improvement.error.id

    def derived_values(self, improvement: Improvement, chosen: ChosenRun, source: ClaimSource) -> Array | None:
        """The numbers from a source, if they include 1 − error / baseline for the error that the script states."""
        claim = self.claim(source, chosen)
        error = stated_claim(chosen, improvement.error)
        if not claim or not error:
            return None
        baseline = improvement.baseline(chosen.descent.y)
        expected = 1 - error.values[:1] / baseline
        slack = error.rounding[0] / baseline
        if claim.includes(expected, self.tolerance, self.usual_size, slack):
            return claim.values
        return None

    def resembles(self, sources: list[ClaimSource], signature: Outcome) -> bool:
        """Whether one source gives a known mistake's values, both in this run and at the standard lower rate."""
        slower = self.runs.standard_slower
        if not slower or len(signature.parts) != 2:
            return False
        at_full_rate, at_lower_rate = signature.parts
        for source in sources:
            first = self.claim(source)
            second = self.claim(source, slower)
            if not first or not self.includes(first, at_full_rate.data):
                continue
            if second and self.includes(second, at_lower_rate.data):
                return True
        return False

    # Where to point

    def typed_line(self, claim: Claim, source: ClaimSource) -> int | None:
        """The line that gave an answer which stays the same in a rerun."""
        rerun = self.first_rerun()
        assert rerun
        return self.answer_line(self.unchanged(claim, rerun, source))

    def answer_line(self, claim: Claim) -> int | None:
        """The line that gave the script's answer or the lab's, from among these numbers."""
        for answer in (self.own_value, self.lab_value):
            is_answer = np.isclose(claim.values, answer[-1], rtol=COARSEST, atol=0)
            if is_answer.any():
                return self.line_of(claim, int(is_answer.argmax()))
        return None

    def line_of(self, claim: Claim, place: int) -> int | None:
        """The line that left one of the numbers in a wrong variable of the result's name, or else that printed it."""
        one_number = claim.only(np.arange(len(claim.values)) == place)
        named = None if self.result.is_per_parameter else self.claim("named")
        if named and self.includes(one_number, named.values) and not self.is_computed("named"):
            line = line_that_set(self.runs, [named.variable], named.values[0])
            if line:
                return line
        return line_that_printed(self.runs, self.result, claim.values[place])

"""Judge a script's theta, MSE and R² against its own descent."""

import re
from functools import partial
from itertools import islice

import numpy as np
from msgspec.structs import replace

from gdlab.core.difference import describe
from gdlab.core.objective import Array
from grader.exercise.spec import Measure
from grader.records.outcome import Outcome
from grader.records.result import Diagnosis
from grader.tasks.scripts.claims import (
    FOR_COMPARISON,
    LABELS,
    SOURCES,
    WILD,
    Claim,
    Source,
    claim_of,
    numbers_in,
    stated,
    text_of,
)
from grader.tasks.scripts.lab import value_of
from grader.tasks.scripts.verdict import RIGHT, TYPED_IN, Verdict, line_with, unjudged
from grader.tasks.scripts.work import Seen, Work
from grader.tasks.showing import compared

NAMES = {"theta": "theta", "mse": "MSE", "r2": "R²"}


class Reported:
    """One measure of one script."""

    def __init__(self, work: Work, seen: Seen, measure: str) -> None:
        self.work, self.seen, self.measure = work, seen, measure
        self.tolerance = work.lab.tolerance
        self.own = self.due(seen)
        self.published = work.lab.result(measure)

    def verdict(self) -> Verdict:
        verdict, name = self.at_its_word(), NAMES[self.measure]
        if verdict.diagnosis and self.may_label_something_else(verdict.diagnosis):
            message = f"The script works out the right {name}, but what it labels as one is another number."
            return Verdict(unjudged("not-read", message, verdict.diagnosis.line))
        if not verdict.diagnosis and self.typed_claim("leading"):
            message = f"The script works out the right {name}, but what comes first after its label is typed in."
            return Verdict(unjudged("not-read", message, self.typed_line()))
        return verdict

    def typed_claim(self, source: Source) -> Claim | None:
        """The numbers from this source, if they hold a typed answer and no other."""
        claim = self.claim(source)
        return claim if claim and not self.is_computed(claim, source) and self.is_typed_in(claim, source) else None

    def may_label_something_else(self, found: Diagnosis) -> bool:
        """Whether the result is there, and the label may be another descent's, or say something like "adjusted"."""
        if self.measure == "theta" or not self.claim("labelled"):
            return False
        more_descents = any(fit.number > self.seen.fit.number for fit in self.seen.run.fits)
        if not more_descents and (self.claim("plain") or found.id == TYPED_IN.id):
            return False
        sources: list[Source] = ["printed", "drawn", "named"]
        return any(self.is_computed(claim, source) for source in sources if (claim := self.claim(source)))

    def at_its_word(self) -> Verdict:
        """The first source that gives the result, or says that it does, decides."""
        if typed := self.typed_claim("plain"):
            return self.typed_in(typed)  # whatever else is on its line
        unproven = None
        for source in SOURCES[self.measure]:
            claim = self.claim(source)
            if not claim:
                continue
            if self.is_computed(claim, source):
                return RIGHT
            if source != "progress" and self.is_typed_in(claim, source) and not self.is_for_comparison(source):
                return self.typed_in(claim)
            if source == "labelled" and self.is_beside_the_point(claim):
                return RIGHT
            if source in ("labelled", "named"):
                return self.wrong(claim, source)
            if self.follows(claim, self.seen, source) and self.is_missing_from_reruns(claim, source):
                unproven = self.unproven(claim)
        return unproven or self.not_given()

    def not_given(self) -> Verdict:
        if claim := self.claim("drawn-labelled"):
            return self.wrong(claim, "drawn-labelled")
        name = NAMES[self.measure]
        message = f"The script does not give its {name} yet: nothing that it prints or keeps is that of its last theta."
        return Verdict(Diagnosis("todo", message), resembles=partial(self.resembles, ("printed", "variables")))

    def claim(self, source: Source) -> Claim | None:
        return claim_of(self.seen, self.measure, source)

    def typed_in(self, claim: Claim) -> Verdict:
        return Verdict(replace(TYPED_IN, line=self.typed_line() or self.line(claim)))

    def unproven(self, claim: Claim) -> Verdict:
        message = (
            f"Your {NAMES[self.measure]} is right for this run. gdlab could not get it from a run at a lower rate, "
            "which would show that it follows from your descent."
        )
        return Verdict(unjudged("unproven", message, self.line(claim)))

    def due(self, seen: Seen, step: int = -1) -> Array:
        return value_of(self.measure, seen.fit.X, seen.fit.y, seen.fit.thetas[step])

    def follows(self, claim: Claim | None, seen: Seen, source: Source) -> bool:
        """The loop's last cost, from just before the last update, passes too if the script offers it."""
        steps = (-1,) if source == "variables" or self.measure == "theta" else (-1, -2)
        return bool(claim and any(claim.holds(self.due(seen, step), self.tolerance, self.size) for step in steps))

    @property
    def size(self) -> float:
        return 1.0 if self.measure == "r2" else 0.0

    def is_computed(self, claim: Claim, source: Source) -> bool:
        """It is right for this run, and right again for a run that no typed number could suit as well."""
        overflowed = not (np.abs(self.own) < WILD).all() and claim.is_wild
        if not (overflowed or self.follows(claim, self.seen, source)):
            return False
        return any(
            self.follows(claim_of(again, self.measure, source), again, source)
            and not self.follows(self.unchanged(claim, again, source), again, source)
            for again in self.work.reruns_ending_elsewhere()
        )

    def unchanged(self, claim: Claim, again: Seen, source: Source) -> Claim:
        """Those of its numbers that are still there in another run."""
        later = claim_of(again, self.measure, source)
        kept = np.isin(claim.values, later.values if later else [])
        return Claim(claim.values[kept], claim.rounding[kept])

    def is_missing_from_reruns(self, claim: Claim, source: Source) -> bool:
        """Whether no rerun gets as far as giving these numbers."""
        later = (claim_of(again, self.measure, source) for again in self.work.reruns_ending_elsewhere())
        return not any(each and len(each.values) >= len(claim.values) for each in later)

    def is_for_comparison(self, source: Source) -> bool:
        """Whether the answer is printed only on lines such as "Expected MSE: 60.7", so that the search must go on."""
        if source != "printed":
            return False
        lines = text_of(self.seen, self.measure, source).splitlines()
        others = numbers_in("\n".join(line for line in lines if not FOR_COMPARISON.search(line)))
        others = others.or_in_percent() if self.measure == "r2" else others
        return not any(others.holds(due, self.tolerance) for due in (self.own, self.published))

    def is_beside_the_point(self, labelled: Claim) -> bool:
        """Whether the label is on a heading or on the cost at the start, and the result is printed elsewhere."""
        plain = self.claim("plain")
        if plain and not plain.holds(self.due(self.seen, 0), self.tolerance, self.size):
            return False
        printed, named = self.claim("printed"), self.claim("named")
        if not (printed and self.is_computed(printed, "printed")):
            return False
        kept = self.unchanged(labelled, next(self.work.reruns_ending_elsewhere()), "labelled")
        return len(kept.values) == len(labelled.values) or bool(named and self.is_computed(named, "named"))

    def is_typed_in(self, claim: Claim, source: Source) -> bool:
        answers = [due for due in (self.own, self.published) if claim.holds(due, self.tolerance)]
        for again in self.work.reruns_ending_elsewhere() if answers else ():
            kept = self.unchanged(claim, again, source)
            if not self.follows(kept, again, source):  # or rounding hides the change
                return any(kept.holds(due, self.tolerance) for due in answers)
        return False

    def wrong(self, claim: Claim, source: Source) -> Verdict:
        name, seen, line, note = NAMES[self.measure], self.seen, self.line(claim), []
        follows: Measure | None = "mse" if self.measure == "r2" and self.is_from_mse(source) else None
        if self.follows(claim, seen, source):
            again = next(self.work.reruns_ending_elsewhere(), None)
            if not again or not (later := claim_of(again, self.measure, source)):
                return self.unproven(claim)
            seen, claim, note = again, later, ["It is right for this run, but not when the descent stops further off:"]
        due = self.due(seen)
        mine = claim.values[: len(due)]
        difference = describe(mine.squeeze(), due.squeeze(), *seen.fit.X.shape)
        details = [*note, *compared(name, mine.squeeze(), due.squeeze())]
        diagnosis = Diagnosis(difference.kind, f"{name}: {difference.message}", line, details=details)
        return Verdict(diagnosis, resembles=partial(self.resembles, (source,)), follows=follows)

    def is_from_mse(self, source: Source) -> bool:
        """Whether this R² is right for the script's own MSE, in two runs where that differs."""
        given = set()
        for seen in [self.seen, *islice(self.work.reruns_ending_elsewhere(), 1)]:
            r2, mse, spread = claim_of(seen, "r2", source), stated(seen, "mse"), seen.fit.y.var()
            if not r2 or not mse:
                return False
            if not r2.holds(1 - mse.values[:1] / spread, self.tolerance, self.size, mse.rounding[0] / spread):
                return False
            given.add(r2.values.tobytes())
        return len(given) == 2

    def resembles(self, sources: tuple[Source, ...], theirs: Outcome) -> bool:
        runs = [each for each in (self.seen, self.work.standard_slower) if each]
        return len(runs) == len(theirs.parts) == 2 and any(
            all(
                (claim := claim_of(seen, self.measure, source)) and claim.holds(part.data, self.tolerance, self.size)
                for seen, part in zip(runs, theirs.parts)
            )
            for source in sources
        )

    def typed_line(self) -> int | None:
        digits = [str(abs(due[-1]))[:4] for due in (self.published, self.own)]
        return line_with(self.work, "|".join(map(re.escape, digits)), last=True)

    def line(self, claim: Claim) -> int | None:
        """Where it is worked out, or else where it is printed."""
        named = claim_of(self.seen, self.measure, "named") if self.measure != "theta" else None
        variable = claim.where or (named.where if named else "")
        follows = named and self.follows(named, self.seen, "named") and not np.isin(named.values, claim.values).any()
        assigned = variable and not follows and line_with(self.work, rf"\b{re.escape(variable)} *=[^=]", last=True)
        return assigned or line_with(self.work, LABELS[self.measure], last=True)


def judge_reported(work: Work, measure: str) -> Verdict:
    assert work.seen
    return Reported(work, work.seen, measure).verdict()

"""The answer key: what the solution does, and what it does with a known mistake put in.

With the solution at hand, an entry is worked out when it is first asked for. A student's bundle has no solution,
and has the entries ready-made in key.json.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from grader.exercise.load import KEY_FILE, Exercise
from grader.exercise.solution import Solution
from grader.exercise.spec import Mistake
from grader.exercise.stored_key import KnownValues, StoredKey, read_key
from grader.records.outcome import Outcome

Labels = tuple[str, ...]  # of the variants that are put into the solution. None at all is the solution itself


@dataclass(frozen=True)
class Variant:
    """One way of making a known mistake: an edit to the solution."""

    label: str  # such as "gradient-missing-2/0"
    id: str  # the mistake's
    mistake: Mistake
    task: str  # where the edit is made
    old: str | None  # None: the function's whole body
    new: str


class Key:
    """An exercise's known mistakes, and the outcomes that have been worked out or stored so far."""

    def __init__(self, exercise: Exercise, seed: int | None = None) -> None:
        """`seed` draws the hidden inputs, in place of the exercise's own."""
        self.exercise = exercise
        self.seed = exercise.seed if seed is None else seed
        self._stored = stored_key_of(exercise)
        self._worked_out: dict[tuple[Labels, str, str], Outcome | None] = {}
        self.mistakes = exercise.mistakes or self._stored.mistakes

    def outcome(self, labels: Labels, task: str, case: str, work_out: Callable[[], Outcome | None]) -> Outcome | None:
        """The entry for a task and a case. None if there is no way to know it.

        `work_out` runs the solution, which only the task's kind knows how to do. It is called once at most.
        """
        entry = (labels, task, case)
        if entry in self._worked_out:
            return self._worked_out[entry]
        if self.exercise.solution:
            outcome = work_out()
        else:
            label = "+".join(labels)
            outcome = self._stored.outcome(label, task, case)
        self._worked_out[entry] = outcome
        return outcome

    def stored_values(self, task: str, case: str) -> KnownValues:
        """The solution's values on the way to its result, as far as a bundle has them."""
        by_case = self._stored.values.get(task, {})
        return by_case.get(case, KnownValues())

    def source(self, *labels: str) -> str:
        """The solution's text, with these variants put in one after the other."""
        solution = self.solution_with(labels)
        assert solution
        return solution.text

    def solution_with(self, labels: Labels) -> Solution | None:
        """The solution with these variants put in. None if one takes away the text that a later one changes."""
        solution = self.exercise.solution
        assert solution
        for label in labels:
            variant = self.variants[label]
            if variant.old and variant.old not in solution.region(variant.task):
                return None
            text = solution.changed(variant.task, variant.old, variant.new)
            solution = Solution(text, solution.path, made_by=label)
        return solution

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """Every way of making every known mistake, by label."""
        variants = {}
        for mistake_id, mistake in self.mistakes.items():
            for variant in variants_of(mistake_id, mistake):
                variants[variant.label] = variant
        return variants

    def variants_in(self, task: str) -> list[Variant]:
        """Those that are made in this task, and are recognised by behaving alike rather than by a `sign`."""
        variants = []
        for variant in self.variants.values():
            if variant.task == task and not variant.mistake.sign:
                variants.append(variant)
        return variants

    @cached_property
    def builds_on(self) -> dict[str, list[str]]:
        """For each task, the tasks that the solution calls to do it."""
        solution = self.exercise.solution
        if not solution:
            return self._stored.builds_on
        spec = self.exercise.spec
        builds_on = {}
        for name in spec.tasks:
            used = solution.outline.needed_by(spec.entries_of([name]))
            builds_on[name] = [other for other in spec.tasks if other in used and other != name]
        return builds_on


def stored_key_of(exercise: Exercise) -> StoredKey:
    """A bundle's key.json. Any other exercise gets an empty one."""
    path = exercise.folder / KEY_FILE
    if path.exists() and not exercise.solution:
        return read_key(path, exercise.spec)
    return StoredKey()


def variants_of(mistake_id: str, mistake: Mistake) -> list[Variant]:
    variants: list[Variant] = []
    for change in mistake.changes:
        texts = [change.new] if isinstance(change.new, str) else change.new
        for text in texts:
            label = f"{mistake_id}/{len(variants)}"
            variant = Variant(label, mistake_id, mistake, change.task, change.old, text)
            variants.append(variant)
    return variants

"""The kinds of task that have values to compare. Each says how to call, how to observe, and how to compare.

To add a kind: give it a word in `Task.kind` (grader/exercise/spec.py), subclass Kind here, and list it in KINDS.
If it observes something new of a call, such as what is printed, add that to grader/execute/runner/watching.py.
"""

from abc import ABC, abstractmethod
from typing import Any, Protocol

from gdlab.errors import InputError
from gdlab.text import one_line
from grader.exercise.key import Key
from grader.exercise.spec import Tolerance
from grader.records.outcome import Failure, FailureKind, Outcome, Value
from grader.tasks.functions.calls import Call, Calls, with_probes
from grader.tasks.functions.compare import same
from grader.tasks.functions.staff_code import StaffFile

LABEL_FOLLOWS = ", for "  # in a formula's outcome, between the verdict and the cost that it is about


class LoadedFile(Protocol):
    """A file whose code can be asked for values: a learner's, in an Attempt, or the solution."""

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]: ...

    def read(self, variables: list[str], in_full: bool) -> Outcome: ...


class Kind(ABC):
    """One task, seen as its kind."""

    can_be_pasted = True  # whether a result that is typed in, and not computed, is a wrong answer
    can_be_mended = True  # whether it makes sense to search for an edit with which the task passes

    def __init__(self, name: str, key: Key) -> None:
        spec = key.exercise.spec
        self.key = key
        self.name = name
        self.task = spec.tasks[name]
        self.entries = spec.entries_of([name])  # what it takes from the learner's file
        self.price_of_change = spec.changed_argument

    @property
    def watch(self) -> str:
        """What is observed of a call: a key of WATCHERS."""
        return "result in full" if self.task.check else "result"

    @property
    def names(self) -> list[str]:
        """What the learner's file must define."""
        return self.task.variables or [self.name]

    @abstractmethod
    def calls(self, visible: list[Call], hidden: list[Call], tolerance: Tolerance) -> Calls:
        """How to call: all the calls to make, given those of the exercise's cases."""

    @abstractmethod
    def observe(self, file: LoadedFile, calls: list[Call]) -> list[Outcome]:
        """How to observe: what comes of each call."""

    def agrees(self, part: int, actual: Value, expected: Value, tolerance: Tolerance) -> bool:
        """How to compare: whether one of the values that were observed is right."""
        return same(actual, expected, tolerance)

    def wrong_parts(self, actual: Outcome, expected: Outcome, tolerance: Tolerance) -> list[int]:
        """The places of the values that are wrong. After a failure, that is all of them."""
        parts = range(len(expected.parts))
        if actual.failure:
            return list(parts)
        wrong = []
        for part in parts:
            value = actual.parts[part]
            right_value = expected.parts[part]
            if not self.agrees(part, value, right_value, tolerance):
                wrong.append(part)
        return wrong


class FunctionKind(Kind):
    """A function, judged by what it returns."""

    def calls(self, visible: list[Call], hidden: list[Call], tolerance: Tolerance) -> Calls:
        if self.task.check:  # no other inputs can be judged, and the same ones may rightly give another result
            return Calls(visible, hidden)
        return with_probes(self.task, visible, hidden)

    def observe(self, file: LoadedFile, calls: list[Call]) -> list[Outcome]:
        cases = [call.arguments for call in calls]
        return file.call(self.name, cases, len(self.task.parts), self.watch)


class PlotKind(FunctionKind):
    """A function, judged by the curve that it draws and by its axes' labels."""

    can_be_pasted = False
    watch = "plot"

    def calls(self, visible: list[Call], hidden: list[Call], tolerance: Tolerance) -> Calls:
        return Calls(visible, hidden)  # drawing is slow, so there are no probes

    def agrees(self, part: int, actual: Value, expected: Value, tolerance: Tolerance) -> bool:
        if self.task.parts[part] == "curve":
            return same(actual, expected, tolerance)
        if actual.kind != "text":
            return False
        # A label must mention one of the expected words, which `|` separates.
        label = actual.data.casefold()
        words = str(expected.data).casefold().split("|")
        for word in words:
            singular = word.strip().removesuffix("s")
            if singular in label:
                return True
        return False


class VariablesKind(Kind):
    """What the file leaves in some variables once it has run."""

    def calls(self, visible: list[Call], hidden: list[Call], tolerance: Tolerance) -> Calls:
        one_reading = Call(self.name, "script", inputs={}, tolerance=tolerance, literal={})
        return Calls(visible or [one_reading], hidden)

    def observe(self, file: LoadedFile, calls: list[Call]) -> list[Outcome]:
        outcome = file.read(self.task.variables, in_full=bool(self.task.check))
        return [outcome] * len(calls)


class FormulaKind(VariablesKind):
    """A variable that holds a gradient as text. SymPy holds it to the cost whose gradient the solution's is."""

    can_be_pasted = False
    can_be_mended = False
    label: str | None = None  # of that cost, once it is known

    def observe(self, file: LoadedFile, calls: list[Call]) -> list[Outcome]:
        outcome = file.read(self.task.variables, in_full=False)
        if self.label is None and calls:
            self.label = self.label_of_solution(calls[0])
        return [self.judged(outcome)] * len(calls)

    def label_of_solution(self, call: Call) -> str:
        """A bundle has no solution, but the label is in its stored outcome."""
        from grader.tasks.functions.models.formulas import label_of

        if self.key.exercise.solution:
            formulas = StaffFile(self.key, ()).read(self.task.variables, in_full=False).parts
            return label_of(formulas[0].data) if formulas and formulas[0].kind == "text" else ""
        stored = self.key.outcome((), self.name, call.name, work_out=lambda: None)
        return str(stored.parts[0].data).partition(LABEL_FOLLOWS)[2] if stored and stored.parts else ""

    def judged(self, outcome: Outcome) -> Outcome:
        """Put SymPy's verdict in place of the text, so that all spellings of a formula compare equal."""
        from gdlab.symbolic import UnreadableFormula
        from gdlab.symbolic.compare import check_gradient
        from grader.tasks.functions.models.formulas import costs_by_label

        if outcome.failure:
            return outcome
        [formula] = outcome.parts
        if formula.kind != "text":
            return failed("formula", "Write the formula as text, in quotes.")
        cost = costs_by_label().get(self.label or "")
        if cost is None:
            raise InputError(f"key.json asks for an unknown gradient in {self.name}.", "Restore it as you got it.")
        try:
            verdict = check_gradient(formula.data, cost)
        except UnreadableFormula as error:
            return failed("unreadable", one_line(error))
        except InputError as error:
            return failed("formula", one_line(error))
        summary = f"factor {verdict.factor}" if verdict.kind == "factor" else verdict.kind
        value = Value("text", summary + LABEL_FOLLOWS + self.label if self.label else summary)
        return Outcome([value], remark=verdict.message)


def failed(kind: FailureKind, text: str) -> Outcome:
    return Outcome(failure=Failure(kind, text=text))


KINDS: dict[str, type[Kind]] = {
    "function": FunctionKind,
    "plot": PlotKind,
    "variables": VariablesKind,
    "formula": FormulaKind,
}


def kind_of(name: str, key: Key) -> Kind:
    return KINDS[key.exercise.spec.tasks[name].kind](name, key)

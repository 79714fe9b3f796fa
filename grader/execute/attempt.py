"""One run of a learner's file: load it in a child, and then call its functions or read its variables."""

import ast
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import msgspec

from gdlab.source.names import is_import
from gdlab.source.outline import DEFINITIONS
from grader.execute.code import Code
from grader.execute.executor import Child, Executor, ExecutorFault, Meanwhile, Stopped
from grader.execute.runner.compiling import compiled
from grader.execute.runner.environment.events import MAX_EVENTS
from grader.execute.runner.imports import MAX_SKIPPED
from grader.execute.runner.patches import is_within
from grader.execute.runner.program import STAND_INS_FILE, Statement
from grader.execute.runner.stand_ins import HELPER_PREFIX
from grader.exercise.load import Exercise
from grader.records.outcome import Event, Failure, Outcome, Text

SPARE_SECONDS = 1.0  # for the runner to report a time-out itself, with its line, before the executor steps in
IMPORT_SECONDS = 20.0
MAX_RESTARTS = 4  # after that many top-level statements had to be stopped, only definitions are run

Reply = TypeVar("Reply")
Events = Annotated[list[Event], msgspec.Meta(max_length=MAX_EVENTS)]
Batch = list[tuple[ast.stmt, Statement]]  # statements that are sent together: each as a tree, and compiled


class LoadFailure(msgspec.Struct):
    """A top-level statement of the main file that failed."""

    statement: int  # the line that it starts on
    failure: Failure


class Skipped(msgspec.Struct):
    """A statement that failed in one of the learner's modules."""

    names: list[Text]  # those that it would have defined
    is_import: bool
    failure: Failure


class Loaded(msgspec.Struct):
    """What the runner says of a file once its last statement has run."""

    defined: list[str] = []  # the tasks' functions
    rebound: dict[str, int] = {}  # a task's name -> the line that gave it to something else
    events: Events = []
    skipped: Annotated[list[Skipped], msgspec.Meta(max_length=MAX_SKIPPED)] = []


class Garbled(Exception):
    """A reply had the wrong form, so the learner's code must have tampered with the runner."""

    reason = "garbled"


@dataclass(frozen=True)
class Substitution:
    """Which of the learner's functions the solution's stand in for."""

    replaced: Sequence[str]
    withheld: Sequence[str]  # tasks whose solution must not enter the child, even if a stand-in calls it
    in_own_form: bool = False  # return results in the order and shapes that the learner's functions do


class Attempt:
    """Runs a learner's file. Whenever a child has to be stopped, the next request loads the file in a new one."""

    def __init__(
        self,
        executor: Executor,
        exercise: Exercise,
        code: Code,
        *,
        substitution: Substitution | None = None,
        skip: Collection[ast.stmt] = (),
        preload: Sequence[str] = (),
        meanwhile: Meanwhile = None,
    ) -> None:
        self.executor = executor
        self.exercise = exercise
        self.code = code
        self.substitution = substitution
        self.skip = set(skip)  # top-level statements that are left out. Those that had to be stopped join them
        allowed = [name for name in code.preloads if not is_within(name, exercise.spec.forbid.imports)]
        self.preload = [*allowed, *preload, *(["pandas"] if exercise.has_tables else [])]
        self.meanwhile = meanwhile  # for the executor to call while a child starts
        self.seconds = exercise.spec.seconds
        self.seed = 0  # of the random numbers that the code draws

        self.load_failures: dict[int, Failure] = {}  # by the line on which the statement starts
        self.loaded: Loaded | None = None
        self.events: list[Event] = []
        self.stalled = False  # it ran out of wall-clock time, which a busy machine can cause
        self.shown_output = ""  # what it printed before it had any hidden input
        self._has_hidden_input = False
        self._child: Child | None = None
        self._stack = ExitStack()

    def __enter__(self) -> "Attempt":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]:
        """Call a function once for each list of arguments. `watch` is a key of WATCHERS, and finds `parts` values."""
        try:
            if self.defines(name):
                outcomes = self._ask_to_call(name, cases, parts, watch)
            else:
                failure = Failure("undefined", text=name)
                outcomes = [Outcome(failure=failure)] * len(cases)
        except (Stopped, Garbled) as stop:
            failure = self.failure_from(stop)
            outcomes = [Outcome(failure=failure)] * len(cases)
        if any(outcome.stopped for outcome in outcomes):
            self.close()
        return outcomes

    def read(self, variables: list[str], in_full: bool = False) -> Outcome:
        """The values that the file leaves in these variables."""
        try:
            self.load()
            outcome = self.ask("read", Outcome, variables=variables, in_full=in_full)
            require_outcomes([outcome], 1, len(variables))
        except (Stopped, Garbled) as stop:
            outcome = Outcome(failure=self.failure_from(stop))
        if outcome.stopped:
            self.close()
        return outcome

    def begin_hidden_cases(self) -> None:
        """From now on, nothing that the code prints or opens is kept for the student to see."""
        self._collect_output()
        self._has_hidden_input = True

    def defines(self, function: str) -> bool:
        self.load()
        return self.loaded is not None and function in self.loaded.defined

    def lacks(self, function: str) -> bool:
        """Whether the file loads, but defines no such function."""
        try:
            self.load()
        except (Stopped, Garbled):
            self.close()
        return self.loaded is not None and function not in self.loaded.defined

    def ask(self, request: str, reply: type[Reply], limit: float | None = None, /, **arguments: Any) -> Reply:
        """Send one request to the runner, and check that the answer has the type `reply`."""
        assert self._child
        seconds = (limit or self.seconds) + SPARE_SECONDS
        answer = self._child.ask(request, arguments, seconds=seconds)
        try:
            return msgspec.convert(answer, reply)
        except msgspec.ValidationError:
            raise Garbled from None

    def load(self) -> None:
        """Start a child and run the file in it, leaving out each statement that brought an earlier child down."""
        restarts = 0
        while self._child is None:
            self._start_child()
            stopped = self._run_statements(restarts)
            if stopped:
                self.skip.add(stopped)
                self.close()
                restarts += 1
            else:
                self.loaded = self.ask("finish", Loaded)
                self.events = self.events or self.loaded.events

    def failure_from(self, stop: Any, line: int | None = None) -> Failure:
        """The record of a child that was Stopped, or whose reply was Garbled."""
        if stop.reason == "wall":
            self.stalled = True
        return Failure(stop.reason, line=line)

    def _ask_to_call(self, name: str, cases: list[list[Any]], parts: int, watch: str) -> list[Outcome]:
        request: dict[str, Any] = {"name": name, "cases": cases, "parts": parts, "watch": watch}
        outcomes = self.ask("call", list[Outcome], seconds=self.seconds, **request)
        if self.code.workspace.has_data and not self._has_hidden_input:
            self.events = self.ask("events", Events)
        require_outcomes(outcomes, len(cases), parts)
        return outcomes

    def _run_statements(self, restarts: int) -> ast.stmt | None:
        """Run the file's top level. Returns the statement that had to be stopped, if one did."""
        is_last_try = restarts > 2 * MAX_RESTARTS
        for batch in self._batches(definitions_only=restarts >= MAX_RESTARTS):
            last, _ = batch[-1]
            try:
                failures = self._run_batch(batch)
            except (Stopped, Garbled) as stop:
                if is_last_try:
                    raise
                failure = self.failure_from(stop, last.lineno)
                failures = [LoadFailure(last.lineno, failure)]
            for failed in failures:
                self.load_failures[failed.statement] = failed.failure
            if not is_last_try and any(failed.failure.stopped for failed in failures):
                return last
        return None

    def _run_batch(self, batch: Batch) -> list[LoadFailure]:
        limit = self.seconds
        if any(is_import(node) for node, _ in batch):
            limit += IMPORT_SECONDS
        statements = [statement for _, statement in batch]
        return self.ask("run", list[LoadFailure], limit, statements=statements, seconds=self.seconds)

    def _batches(self, definitions_only: bool) -> list[Batch]:
        """The statements to run, in groups.

        Only the last of a group runs much code, so it is to blame if the child has to be stopped.
        """
        batches: list[Batch] = [[]]
        for node, statement in self.code.statements:
            is_definition = isinstance(node, DEFINITIONS) or is_inert(node)
            if node in self.skip or (definitions_only and not is_definition):
                continue
            batches[-1].append((node, statement))
            if not is_inert(node):
                batches.append([])
        return [batch for batch in batches if batch]

    def _start_child(self) -> None:
        new_child = self.executor.child(
            self.exercise.supplied | self.code.workspace.files, self.preload, self.meanwhile
        )
        child = self._stack.enter_context(new_child)
        self._child = child
        try:
            child.ask("start", self._settings(), seconds=IMPORT_SECONDS)
        except Stopped as stop:  # none of the learner's code has run yet
            raise ExecutorFault(f"The grader's own code failed in the sandbox: {stop} {child.output()}") from None

    def _settings(self) -> dict[str, Any]:
        """The arguments of the runner's `start`."""
        spec = self.exercise.spec
        outline = self.code.outline
        functions = [name for name, task in spec.tasks.items() if task.is_function]
        is_run_as_script = len(functions) < len(spec.tasks) or outline.needs_main(spec.entries_of(functions))
        substitution = self.substitution or Substitution([], [])
        return {
            "file": self.code.source.name,
            "module": "__main__" if is_run_as_script else "submission",
            "names": functions,
            "helpers": outline.overwritten_functions if functions else [],
            "stand_ins": self._stand_ins(),
            "replaced": list(substitution.replaced),
            "in_own_form": substitution.in_own_form,
            "forbidden": msgspec.structs.asdict(spec.forbid),
            "left_out": self.code.workspace.left_out,
            "calls": spec.own_calls,
            "seed": self.seed,
        }

    def _stand_ins(self) -> bytes | None:
        """The part of the solution that the child needs, compiled."""
        substitution = self.substitution
        if not substitution:
            return None
        solution = self.exercise.solution
        assert solution
        tree = solution.stand_ins(substitution.replaced, substitution.withheld, self.exercise.spec.tasks, HELPER_PREFIX)
        return compiled(tree.body, STAND_INS_FILE)

    def _collect_output(self) -> None:
        if self._child and not self._has_hidden_input:
            self.shown_output += self._child.output()

    def close(self) -> None:
        """End the child. A later request starts another."""
        self._collect_output()
        self._child = None
        self._stack.close()


def require_outcomes(outcomes: list[Outcome], count: int, parts: int) -> None:
    """Raise Garbled unless the runner has sent so many outcomes, each with a failure or with so many values."""
    if len(outcomes) != count:
        raise Garbled
    for outcome in outcomes:
        if not outcome.failure and len(outcome.parts) != parts:
            raise Garbled


def is_inert(node: ast.stmt) -> bool:
    """Whether a top-level statement runs none of the learner's code, as a plain `def` or a docstring does not."""
    if isinstance(node, ast.FunctionDef):
        has_plain_defaults = all(isinstance(value, ast.Constant) for value in node.args.defaults)
        return has_plain_defaults and not node.decorator_list
    return isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Constant)

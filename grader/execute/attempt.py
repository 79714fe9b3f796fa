"""One pass over a submission in the sandbox: load it, call its tasks, bring back the outcomes."""

import ast
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from typing import Annotated, Any, TypeVar

import msgspec

from gdlab.source.outline import DEFINITIONS
from grader.execute.code import Code
from grader.execute.executor import Executor, ExecutorFault, Stopped
from grader.execute.runner.environment.events import MAX_EVENTS
from grader.execute.runner.imports import MAX_SKIPPED
from grader.execute.runner.program import compiled
from grader.exercise.cases import Call
from grader.exercise.key import Key
from grader.records.outcome import STOPPED, Event, Failure, Outcome, Text
from grader.tasks.functions.formulas import judged_formula

SPARE_SECONDS = 1.0  # for the runner to report a time-out itself, with its line, before the sandbox steps in
IMPORT_SECONDS = 20.0
MAX_RESTARTS = 4  # after that many top-level statements had to be stopped, only definitions are run

Reply = TypeVar("Reply")
Events = Annotated[list[Event], msgspec.Meta(max_length=MAX_EVENTS)]


class LoadFailure(msgspec.Struct):
    statement: int  # the line that it starts on
    failure: Failure


class Skipped(msgspec.Struct):
    """A statement that failed in one of the learner's modules."""

    names: list[Text]  # those that it would have defined
    is_import: bool
    failure: Failure


class Loaded(msgspec.Struct):
    defined: list[str] = []
    rebound: dict[str, int] = {}  # a task's name -> the line that gave it to something else
    events: Events = []
    skipped: Annotated[list[Skipped], msgspec.Meta(max_length=MAX_SKIPPED)] = []


class Garbled(Exception):
    """A reply had the wrong form, so the learner's code must have tampered with the runner."""

    reason = "garbled"


class Attempt:
    """Calls a submission's tasks, in a new child whenever the last one had to be stopped."""

    def __init__(
        self,
        executor: Executor,
        key: Key,
        code: Code,
        *,
        replaced: Sequence[str] = (),
        withheld: Sequence[str] = (),
        skip: Collection[ast.stmt] = (),
        preload: Sequence[str] = (),
        in_own_form: bool = False,
    ) -> None:
        self.executor, self.spec, self.code = executor, key.exercise.spec, code
        self.exercise_folder = key.exercise.folder
        self.replaced, self.skip = list(replaced), set(skip)
        self.in_own_form = in_own_form
        self.preload = [*code.preloads, *preload]
        self.stand_ins = None
        if replaced and key.exercise.solution:
            self.stand_ins = compiled(key.exercise.solution.stand_ins(replaced, withheld).body, "<solution>")
        self.load_failures: dict[int, Failure] = {}
        self.loaded: Loaded | None = None
        self.events: list[Event] = []
        self._had_hidden_input = False
        self.printed = ""
        self.stalled = False
        self._child: Any = None
        self._stack = ExitStack()

    def __enter__(self) -> "Attempt":
        return self

    def __exit__(self, *_: object) -> None:
        self._discard_child()

    def outcomes(self, name: str, calls: Sequence[Call]) -> list[Outcome]:
        task = self.spec.tasks[name]
        if not calls:
            return []
        self._had_hidden_input |= any(call.hidden for call in calls)
        try:
            self.load()
            if task.variables:
                found = [self.ask("read", Outcome, variables=task.variables)] * len(calls)
            elif self.loaded and name in self.loaded.defined:
                cases = [list(call.inputs.values()) for call in calls]
                options = {"parts": len(task.parts), "plot": task.role == "plot", "seconds": self.spec.seconds}
                found = self.ask("call", list[Outcome], name=name, cases=cases, **options)
                if self.code.workspace.has_data and not self._had_hidden_input:  # students see the events
                    self.events = self.ask("events", Events)
            else:
                found = [Outcome(failure=Failure("undefined", text=name))] * len(calls)
            if len(found) != len(calls) or any(not o.failure and len(o.parts) != len(task.parts) for o in found):
                raise Garbled
        except (Stopped, Garbled) as stop:
            found = [Outcome(failure=self._stopped(stop))] * len(calls)
        if any(outcome.stopped for outcome in found):
            self._discard_child()
        return [judged_formula(outcome) for outcome in found] if task.role == "formula" else found

    def ask(self, request: str, reply: type[Reply], limit: float | None = None, /, **arguments: Any) -> Reply:
        answer = self._child.ask(request, arguments, seconds=(limit or self.spec.seconds) + SPARE_SECONDS)
        try:
            return msgspec.convert(answer, reply)
        except msgspec.ValidationError:
            raise Garbled from None

    def lacks(self, function: str) -> bool:
        """Whether the file loads, but defines no such function."""
        try:
            self.load()
        except (Stopped, Garbled):
            self._discard_child()
        return self.loaded is not None and function not in self.loaded.defined

    def collect_output(self) -> str:
        if self._child:
            self.printed += self._child.output()
        return self.printed

    def load(self) -> None:
        """Start a child and run the file in it, leaving out each statement that brought an earlier child down."""
        restarts = 0
        while self._child is None:
            self._start_child()
            for batch in self._batches(definitions_only=restarts >= MAX_RESTARTS):
                last = batch[-1][0]
                imports = any(is_import for _, (_, is_import, _) in batch)
                try:
                    limit = self.spec.seconds + IMPORT_SECONDS * imports
                    statements = [statement for _, statement in batch]
                    failed = self.ask("run", list[LoadFailure], limit, statements=statements, seconds=self.spec.seconds)
                except (Stopped, Garbled) as stop:
                    if restarts > 2 * MAX_RESTARTS:
                        raise
                    failed = [LoadFailure(last.lineno, self._stopped(stop, last.lineno))]
                self.load_failures.update({each.statement: each.failure for each in failed})
                if any(each.failure.kind in STOPPED for each in failed) and restarts <= 2 * MAX_RESTARTS:
                    self.skip.add(last)
                    self._discard_child()
                    restarts += 1
                    break
            else:
                self.loaded = self.ask("finish", Loaded)
                self.events = self.events or self.loaded.events

    def _batches(self, definitions_only: bool) -> list[list[tuple[ast.stmt, Any]]]:
        """Only the last statement of a batch runs much code, so it is to blame if the child has to be stopped."""
        batches: list[list[tuple[ast.stmt, Any]]] = [[]]
        for node, statement in self.code.statements:
            if node not in self.skip and (not definitions_only or isinstance(node, DEFINITIONS) or is_inert(node)):
                batches[-1].append((node, statement))
                if not is_inert(node):
                    batches.append([])
        return [batch for batch in batches if batch]

    def _start_child(self) -> None:
        files = self.code.workspace.files
        self._child = self._stack.enter_context(self.executor.child(files=files, preload=self.preload))
        names = [name for name, task in self.spec.tasks.items() if task.is_function]
        as_script = len(names) < len(self.spec.tasks) or self.code.outline.needs_main(names)
        settings = {
            "file": self.code.source.name,
            "module": "__main__" if as_script else "submission",
            "names": names,
            "helpers": self.code.outline.overwritten_functions if names else [],
            "stand_ins": self.stand_ins,
            "replaced": self.replaced,
            "in_own_form": self.in_own_form,
            "forbidden": msgspec.structs.asdict(self.spec.forbid),
            "left_out": self.code.workspace.left_out,
        }
        try:
            self._child.ask("start", settings, seconds=IMPORT_SECONDS)
        except Stopped as stop:  # none of the learner's code has run yet
            raise ExecutorFault(f"The grader's own code failed in the sandbox: {stop} {self._child.output()}") from None

    def _stopped(self, stop: Any, line: int | None = None) -> Failure:
        self.stalled |= stop.reason == "wall"
        return Failure(stop.reason, line=line)

    def _discard_child(self) -> None:
        self.collect_output()
        self._child = None
        self._stack.close()


def is_inert(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return not node.decorator_list and all(isinstance(value, ast.Constant) for value in node.args.defaults)
    return isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Constant)

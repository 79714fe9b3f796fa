"""One file of code, loaded a statement at a time, so that a bad line spoils only itself."""

import ast
import builtins
import marshal
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import CodeType, ModuleType
from typing import Any

from gdlab.source.names import is_import
from grader.execute.executor import OutOfTime, TimeLimit
from grader.execute.runner import caught
from grader.execute.runner.arguments import argument_for, was_changed, without_seed
from grader.execute.runner.compiling import compiled
from grader.execute.runner.environment.notebook import display
from grader.execute.runner.environment.randomness import seed_all
from grader.execute.runner.forbid import Trap
from grader.execute.runner.imports import run_import
from grader.execute.runner.own_calls import function_of_call
from grader.execute.runner.plots import never_wait_for_a_window
from grader.execute.runner.stand_ins import Function, StandIns
from grader.execute.runner.values import Plain, plain_failure, plain_value
from grader.execute.runner.watching import WATCHERS

Statement = tuple[int, bool, bytes]  # its line, whether it is an import, its marshalled code
OwnCall = tuple[str, list[str]]  # a task's `call`, and the names of its arguments
STAND_INS_FILE = "<solution>"  # the file name that the stand-ins are compiled with


def statement_of(node: ast.stmt, file: str) -> Statement:
    with caught.noting(node):
        code = compiled([node], file)
    return node.lineno, is_import(node), code


class Program:
    """Runs a file's statements, keeps the functions that they define, and calls them."""

    def __init__(
        self,
        file: str,
        module: str,
        names: list[str],
        helpers: Sequence[str] = (),
        *,
        time_limit: TimeLimit,
        calls: Mapping[str, OwnCall] | None = None,
        seed: int = 0,
    ) -> None:
        """`names` are the tasks' functions, and `helpers` others whose names top-level code may take."""
        self._methods = [name for name in names if "." in name]
        names = list(dict.fromkeys(name.partition(".")[0] for name in names))  # of a method, its class is kept
        self._calls = calls or {}
        self.file = file
        self.module = ModuleType(module)
        self.globals = vars(self.module)
        self.globals.update(__file__=file, display=display)
        self.functions: dict[str, Function] = {}  # each task's, even if later code took its name
        self._task_names = names
        self._time_limit = time_limit
        self._folder = os.path.realpath(os.curdir)  # the code may leave it
        self._last_values: dict[str, Any] = {}  # of each task's name
        self._rebound: dict[str, int] = {}  # a task's name -> the line that gave it to something else
        self._stand_ins = StandIns()
        self._seed: int | None = seed  # until it is used
        self._helpers: dict[str, Function | None] = {}
        for name in helpers:
            if name not in names:
                self._helpers[name] = getattr(builtins, name, None)

    def use_stand_ins(self, code: CodeType, names: list[str], in_own_form: bool) -> None:
        """Let the solution's functions of these names take the place of the learner's."""
        self._stand_ins.load(code, names, in_own_form)
        self.globals.update(self._stand_ins.functions)
        self.functions.update(self._stand_ins.functions)

    def run(self, statements: list[Statement], seconds: float | None) -> list[Plain]:
        """Run each statement, with `seconds` for each. Returns the failures."""
        self.seed_once()
        failures = []
        for line, only_imports, code in statements:
            never_wait_for_a_window()
            try:
                self._run_statement(marshal.loads(code), only_imports, seconds)
            except BaseException as error:
                failure = plain_failure(error, self.file)
                failure["line"] = failure["line"] or line
                failures.append({"statement": line, "failure": failure})
            self._note_helpers()
            for name in self._task_names:
                self._note_definition(name, line, only_imports)
        return failures

    def finish(self) -> Plain:
        """Give the tasks' and helpers' names back to their functions, whatever later code did with them."""
        self.globals.update(self.functions)
        for name, helper in self._helpers.items():
            if helper is not None:
                self.globals[name] = helper
        for name, function in self.functions.items():
            self._stand_ins.globals.setdefault(name, function)
        return {"defined": self.defined, "rebound": self._rebound}

    @property
    def defined(self) -> list[str]:
        """The tasks' functions, classes and methods that are there."""
        methods = []
        for name in self._methods:
            owner, _, method = name.partition(".")
            if owner in self.functions and hasattr(self.functions[owner], method):
                methods.append(name)
        return [*self.functions, *methods]

    def function_for(self, name: str) -> Function:
        """What to pass a task's arguments to."""
        if name not in self._calls:
            return self.functions[name]
        text, parameters = self._calls[name]
        return function_of_call(text, parameters, self.globals, self._task_names)

    def redefine(self, name: str) -> None:
        """Take a new definition of a task's function or class."""
        self.functions[name] = self.globals[name]
        self._stand_ins.replace_methods(name, self.functions[name])

    def call(self, name: str, cases: list[list[Any]], parts: int, watch: str, seconds: float | None) -> list[Plain]:
        """One outcome for each case. After running out of time or memory, the rest are not tried."""
        outcomes: list[Plain] = []
        try:
            with self.limit(seconds):
                for inputs in cases:
                    outcome = self._call_once(self.function_for(name), inputs, parts, watch)
                    outcomes.append(outcome)
        except (OutOfTime, MemoryError) as error:
            stopped = {"failure": plain_failure(error, self.file)}
            unanswered = len(cases) - len(outcomes)
            outcomes += [stopped] * unanswered
        return outcomes

    def read(self, variables: list[str], in_full: bool = False) -> Plain:
        """The values of these variables, as one outcome."""
        values = [self.globals.get(name) for name in variables]
        unset = [name for name, value in zip(variables, values) if value is None or value is ...]
        if unset:
            return {"failure": {"kind": "undefined", "text": unset[0], "unset": unset}}
        return {"parts": [plain_value(value, in_full) for value in values]}

    def limit(self, seconds: float | None) -> AbstractContextManager[None]:
        """Stop the block after this much processor time."""
        if seconds is None:
            return nullcontext()
        return self._time_limit(seconds)

    def seed_once(self) -> None:
        """A script with an unseeded random start must get the same mark every time."""
        if self._seed is not None:
            seed_all(self._seed)
            self._seed = None

    def _run_statement(self, code: CodeType, only_imports: bool, seconds: float | None) -> None:
        if only_imports:  # a slow library is not the learner's fault
            run_import(code, self.globals)
            return
        with self.limit(seconds):
            exec(code, self.globals)

    def _call_once(self, function: Function, inputs: list[Any], parts: int, watch: str) -> Plain:
        inputs, seed = without_seed(inputs)
        arguments = [argument_for(value) for value in inputs]
        if seed is not None:
            seed_all(seed)
        caught.latest.clear()
        try:
            outcome = WATCHERS[watch](function, arguments, parts)
        except (OutOfTime, MemoryError):
            raise
        except BaseException as error:
            outcome = {"failure": plain_failure(error, self.file)}
        if caught.latest:
            outcome["caught"] = plain_failure(caught.latest.pop(), self.file)
        outcome["changed"] = []
        for position, argument in enumerate(arguments):
            if was_changed(inputs[position], argument):
                outcome["changed"].append(position)
        outcome["option_ignored"] = self._stand_ins.ignored_an_option
        self._stand_ins.ignored_an_option = False
        return outcome

    def _note_helpers(self) -> None:
        for name in self._helpers:
            value = self.globals.get(name)
            if callable(value):
                self._helpers[name] = value

    def _note_definition(self, name: str, line: int, only_imports: bool) -> None:
        """See what the statement on this line did with a task's name."""
        value: Any = self.globals.get(name)
        last_value = self._last_values.get(name)
        self._last_values[name] = value
        if value is last_value or value is self.functions.get(name):
            return
        if not self._is_an_answer(name, value, only_imports):
            if name in self.functions:
                self._rebound.setdefault(name, line)
        elif name in self._stand_ins.functions:
            self.functions[name] = self._stand_ins.replace(name, value, self.globals)
        else:
            self.redefine(name)
            self._rebound.pop(name, None)

    def _is_an_answer(self, name: str, value: Any, only_imports: bool) -> bool:
        if not callable(value):
            return False
        # `from numpy import *` brings its own `gradient`, which is nobody's answer.
        if only_imports or name in self.functions:
            return not is_from_a_library(value, self._folder)
        return True


def is_from_a_library(function: Callable[..., Any], own_folder: str) -> bool:
    """Whether this is a library's own function: not the learner's, nor a library's wrapper round the learner's."""
    if isinstance(function, Trap):
        return True
    module_name = getattr(function, "__module__", None) or ""
    module = sys.modules.get(module_name)
    function_name = getattr(function, "__name__", "")
    if getattr(module, function_name, None) is not function:
        return False
    file = getattr(module, "__file__", None) or os.sep
    return not os.path.realpath(file).startswith(own_folder + os.sep)

"""One file of code, loaded a statement at a time, so that a bad line spoils only itself."""

import __future__

import ast
import builtins
import marshal
import os
import random
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import CodeType, ModuleType
from typing import Any

import numpy.random  # NumPy would put this off until its first use, and so repeat it in every child

from grader.execute.executor import OutOfTime, TimeLimit
from grader.execute.runner.arguments import argument_for, was_changed
from grader.execute.runner.environment.notebook import display
from grader.execute.runner.forbid import Trap
from grader.execute.runner.imports import run_import
from grader.execute.runner.plots import never_wait_for_a_window, plotted
from grader.execute.runner.stand_ins import StandIns
from grader.execute.runner.values import Plain, plain_failure, plain_parts, plain_value

Statement = tuple[int, bool, bytes]  # its line, whether it is an import, its marshalled code


def compiled(nodes: Sequence[ast.stmt], file: str) -> bytes:
    """Annotations are left unevaluated: a misspelt type hint should not cost a function."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.Module(list(nodes), type_ignores=[])
        return marshal.dumps(compile(tree, file, "exec", flags=__future__.annotations.compiler_flag))


def statement_of(node: ast.stmt, file: str) -> Statement:
    return node.lineno, isinstance(node, ast.Import | ast.ImportFrom), compiled([node], file)


class Program:
    def __init__(
        self, file: str, module: str, names: list[str], helpers: Sequence[str] = (), *, time_limit: TimeLimit
    ) -> None:
        """`names` are the tasks' functions, and `helpers` others whose names top-level code may take."""
        self.file, self.names = file, names
        self.helpers = {name: getattr(builtins, name, None) for name in helpers if name not in names}
        self.module = ModuleType(module)
        self.globals = vars(self.module)
        self.globals.update(__file__=file, display=display)
        self.folder = os.path.realpath(os.curdir)  # the code may leave it
        self.functions: dict[str, Callable[..., Any]] = {}
        self.last_seen: dict[str, Any] = {}
        self.rebound: dict[str, int] = {}
        self.stand_ins = StandIns()
        self.seeded = False
        self.time_limit = time_limit

    def use_stand_ins(self, code: CodeType, names: list[str], in_own_form: bool) -> None:
        self.stand_ins.load(code, names, in_own_form)
        self.globals.update(self.stand_ins.functions)
        self.functions.update(self.stand_ins.functions)

    def run(self, statements: list[Statement], seconds: float | None) -> list[Plain]:
        """Returns the failures."""
        if not self.seeded:  # a script with an unseeded random start must get the same mark every time
            random.seed(0)
            numpy.random.seed(0)
            self.seeded = True
        failures = []
        for line, is_import, code in statements:
            never_wait_for_a_window()
            try:
                with self._limit(None if is_import else seconds):
                    (run_import if is_import else exec)(marshal.loads(code), self.globals)
            except BaseException as error:
                failure = plain_failure(error, self.file)
                failures.append({"statement": line, "failure": {**failure, "line": failure["line"] or line}})
            self._note_definitions(line, is_import)
        return failures

    def finish(self) -> Plain:
        """Give the watched names back to their functions, whatever later code did with them."""
        self.globals.update(self.functions)
        self.globals.update({name: helper for name, helper in self.helpers.items() if helper is not None})
        for name, function in self.functions.items():
            self.stand_ins.globals.setdefault(name, function)
        return {"defined": list(self.functions), "rebound": self.rebound}

    def call(self, name: str, cases: list[list[Any]], parts: int, plot: bool, seconds: float | None) -> list[Plain]:
        """One outcome per case. After running out of time or memory, the rest are not tried."""
        outcomes: list[Plain] = []
        try:
            with self._limit(seconds):
                for inputs in cases:
                    outcomes.append(self._call(self.functions[name], inputs, parts, plot))
        except (OutOfTime, MemoryError) as error:
            outcomes += [{"failure": plain_failure(error, self.file)}] * (len(cases) - len(outcomes))
        return outcomes

    def read(self, variables: list[str]) -> Plain:
        for name in variables:
            if self.globals.get(name) is None or self.globals[name] is ...:
                return {"failure": {"kind": "undefined", "text": name}}
        return {"parts": [plain_value(self.globals[name]) for name in variables]}

    def _limit(self, seconds: float | None) -> AbstractContextManager[None]:
        return nullcontext() if seconds is None else self.time_limit(seconds)

    def _call(self, function: Callable[..., Any], inputs: list[Any], parts: int, plot: bool) -> Plain:
        arguments = [argument_for(value) for value in inputs]
        try:
            outcome = plotted(function, arguments) if plot else plain_parts(function(*arguments), parts)
        except (OutOfTime, MemoryError):
            raise
        except BaseException as error:
            outcome = {"failure": plain_failure(error, self.file)}
        outcome["changed"] = [k for k, pair in enumerate(zip(inputs, arguments)) if was_changed(*pair)]
        outcome["option_ignored"] = self.stand_ins.ignored_an_option
        self.stand_ins.ignored_an_option = False
        return outcome

    def _note_definitions(self, line: int, is_import: bool) -> None:
        self.helpers.update({name: self.globals[name] for name in self.helpers if callable(self.globals.get(name))})
        for name in self.names:
            value, kept = self.globals.get(name), self.functions.get(name)
            is_new, self.last_seen[name] = value is not self.last_seen.get(name), value
            if value is kept or not is_new:
                continue
            # `from numpy import *` brings its own `gradient`, which is nobody's answer.
            if not callable(value) or ((is_import or kept is not None) and is_from_a_library(value, self.folder)):
                if kept is not None:
                    self.rebound.setdefault(name, line)
            elif name in self.stand_ins.functions:
                self.functions[name] = self.stand_ins.replace(name, value, self.globals)
            else:
                self.functions[name] = value
                self.rebound.pop(name, None)


def is_from_a_library(function: Any, own_folder: str) -> bool:
    if isinstance(function, Trap):
        return True
    module = sys.modules.get(getattr(function, "__module__", None) or "")
    file = os.path.realpath(getattr(module, "__file__", None) or os.sep)
    is_its_own = getattr(module, getattr(function, "__name__", ""), None) is function  # no wrapper round the learner's
    return is_its_own and not file.startswith(own_folder + os.sep)

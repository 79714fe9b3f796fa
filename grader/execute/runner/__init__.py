"""The program inside the sandbox. It runs a learner's code and reports plain data.

It knows no answers, and imports none of gdlab's mathematics. Each function here is one request.
"""

import marshal
import os
import sys
from typing import TYPE_CHECKING, Any

from grader.execute.executor import TimeLimit
from grader.execute.runner import environment
from grader.execute.runner.environment.notebook import Nothing
from grader.execute.runner.forbid import forbid
from grader.execute.runner.imports import forgive_modules_in, skipped
from grader.execute.runner.program import Program, Statement
from grader.execute.runner.values import Plain

if TYPE_CHECKING:
    from grader.execute.runner.script import Observer

time_limit: TimeLimit
program: Program
observer: "Observer"  # only for a script exercise


def use_time_limit(limit: TimeLimit) -> None:
    global time_limit
    time_limit = limit


def start(
    file: str,
    module: str,
    names: list[str],
    helpers: list[str],
    stand_ins: bytes | None,
    replaced: list[str],
    in_own_form: bool,
    forbidden: Plain,
    left_out: list[str],
) -> None:
    global program
    sys.argv = [file]
    environment.prepare(file, left_out)
    forbid(forbidden["imports"], forbidden["calls"])
    program = Program(file, module, names, helpers, time_limit=time_limit)
    program.globals["get_ipython"] = Nothing()
    sys.modules[module] = program.module
    if stand_ins:
        program.use_stand_ins(marshal.loads(stand_ins), replaced, in_own_form)
    if names:  # in a script exercise, the tracer loads them
        forgive_modules_in(os.getcwd())


def run(statements: list[Statement], seconds: float) -> list[Plain]:
    return program.run(statements, seconds)


def finish() -> Plain:
    return {**program.finish(), "events": events(), "skipped": skipped}


def events() -> list[Plain]:
    return environment.events.noted


def call(name: str, cases: list[list[Any]], parts: int, plot: bool, seconds: float) -> list[Plain]:
    return program.call(name, cases, parts, plot, seconds)


def read(variables: list[str]) -> Plain:
    return program.read(variables)


def observe(notebook: bool) -> None:
    from grader.execute.runner.script import Observer

    global observer
    observer = Observer(program, notebook)


def observed() -> Plain:
    return observer.report()


def on_symbols(name: str, arguments: list[str], columns: list[str], shapes: list[list[int]]) -> Any:
    from grader.execute.runner.symbols import polynomials

    return polynomials(program.functions[name], arguments, columns, shapes)

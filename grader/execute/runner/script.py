"""Watch a whole script run: its descents, and what it prints, draws and leaves in variables."""

import ast
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, Literal, TextIO

import numpy as np

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.sink import Tape
from grader.execute.runner import allowances
from grader.execute.runner.gallery import MAX_CURVES, Gallery
from grader.execute.runner.program import Program
from grader.execute.runner.values import Plain, plain_value

TRACED = "__traced__"  # the function through which each statement is run
SHOWN = "__shown__"
MAX_STEP_NUMBERS = 2_000_000  # of all the fits' thetas together
MAX_PRINTED = 50_000  # characters after each fit
MAX_PROGRESS = 2_000  # characters from the end of each fit's loop
MAX_VARIABLES = 1_000
MAX_VARIABLE_NUMBERS = 1_000_000
LAZY_ANNOTATIONS = ast.parse("from __future__ import annotations").body
NEVER = ast.parse("False", mode="eval").body

# What a report had to leave out.
Omitted = Literal["steps", "output", "files", "variables", "curves"]


class Log(Tape):
    """The thetas of each fit, and what was printed during and after its loop."""

    def __init__(self) -> None:
        super().__init__()
        self.printed = [""]  # before any fit, then after each
        self.progress: list[str] = []
        self.room = MAX_STEP_NUMBERS
        self.statement = 0  # the line of the top-level statement that is running
        self.statements: list[int] = []  # the one that ran each fit
        self.overflowed = False  # whether printed text was dropped

    def begin(self, found: Any) -> None:
        super().begin(found)
        self.statements.append(self.statement)
        self.progress.append("")
        self.printed.append("")

    def steps(self, block: dict[str, Any], doubt: str) -> None:
        self.progress[-1] = (self.progress[-1] + self.printed[-1])[-MAX_PROGRESS:]
        self.printed[-1] = ""
        self.overflowed = False
        self.room -= block["next_theta"].size
        if self.room >= 0:
            super().steps({"next_theta": block["next_theta"]}, doubt)

    def note(self, text: str) -> None:
        if len(self.printed[-1]) > 2 * MAX_PRINTED:
            self.printed[-1] = self.printed[-1][-MAX_PRINTED:]
        self.printed[-1] += text
        self.overflowed |= len(self.printed[-1]) > MAX_PRINTED


class Tee:
    def __init__(self, stream: TextIO, log: Log) -> None:
        self.stream, self.log = stream, log

    def write(self, text: str) -> int:
        written = self.stream.write(text)
        self.log.note(text)
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class Observer:
    def __init__(self, program: Program, notebook: bool) -> None:
        self.program, self.notebook, self.folder = program, notebook, Path.cwd()
        self.log, self.gallery = Log(), Gallery()
        self.definitions: list[ast.stmt] = []
        self.handed_in = set(self.folder.iterdir())
        sys.stdout, sys.stderr = Tee(sys.stdout, self.log), Tee(sys.stderr, self.log)
        allowances.skip_sleeps()
        allowances.leave_room_for_recursion(notebook)
        program.globals.update({TRACED: self.run, SHOWN: self.show})

    def run(self, pickled: bytes) -> None:
        """One top-level statement, as the grader parsed it."""
        node = pickle.loads(pickled)
        self.log.statement = node.lineno
        if self.notebook and isinstance(node, ast.Expr):
            node.value = ast.Call(ast.Name(SHOWN, ast.Load()), [node.value], [])
            ast.fix_missing_locations(node)
        self.gallery.open()
        if self.notebook:  # the end of a cell shows its figure, and the next plot must not take away its labels
            self.gallery.collect()
        tree = ast.Module([*LAZY_ANNOTATIONS, node], type_ignores=[])
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self.definitions.append(node)
        elif self.definitions and hasattr(node, "body"):
            # Never run, but capture must see which of a loop's variables the functions read.
            tree.body.append(ast.copy_location(ast.If(NEVER, self.definitions[:], []), node))
        run_tree(tree, self.program.file, self.program.globals, self.log, folder=self.folder)

    def show(self, value: Any) -> None:
        """A notebook displays a bare expression."""
        if isinstance(value, str | tuple | dict) or is_numbers(value):
            self.log.note(f"{value}\n")

    def report(self) -> Plain:
        self.gallery.open()
        self.gallery.collect()
        with suppress(Exception):  # the script may have put anything there
            sys.stdout.flush()
        variables, all_variables = numeric_variables(self.program.globals)
        omitted: dict[Omitted, bool] = {
            "steps": self.log.room < 0,
            "output": self.log.overflowed,
            "files": self.wrote_a_file(),
            "variables": not all_variables,
            "curves": self.gallery.overflowed,
        }
        return {
            "calls": self.log.calls,
            "statements": self.log.statements,
            "own_stdout": not isinstance(sys.stdout, Tee),
            "printed": [text[-MAX_PRINTED:] for text in self.log.printed],
            "progress": self.log.progress,
            "variables": variables,
            "curves": list(self.gallery.curves.values()),
            "captions": list(self.gallery.captions),
            "unread_axes": sorted(self.gallery.unread_axes)[:MAX_CURVES],
            "omitted": [what for what in omitted if omitted[what]],
        }

    def wrote_a_file(self) -> bool:
        new = set(self.folder.iterdir()) - self.handed_in
        return any(path.is_file() for path in new)


def is_numbers(value: Any) -> bool:
    return isinstance(value, Real | list | tuple | np.ndarray) or hasattr(type(value), "to_numpy")


def numeric_variables(namespace: dict[str, Any]) -> tuple[Plain, bool]:
    """Also returns whether every variable was looked at."""
    found, room = {}, MAX_VARIABLE_NUMBERS
    waiting = members(namespace)
    for name, value in islice(waiting, MAX_VARIABLES):
        with suppress(Exception):  # the learner's own __array__ or __float__
            plain = plain_value(value)
            if plain["kind"] in ("array", "loose") and plain["data"].size <= room:
                found[name[:200]] = plain
                room -= plain["data"].size
    return found, next(waiting, None) is None


def members(namespace: dict[Any, Any], depth: int = 2) -> Iterator[tuple[str, Any]]:
    """Variables, with the items of their dicts and the attributes of the script's own objects."""
    for name, value in list(namespace.items()):
        if not isinstance(name, str) or name.startswith("__"):
            continue
        if is_numbers(value):
            yield name, value
        elif depth and (isinstance(value, dict) or type(value).__module__ in ("__main__", "types")):
            inner = value if isinstance(value, dict) else getattr(value, "__dict__", {})
            yield from ((f"{name}.{key}", item) for key, item in members(inner, depth - 1))

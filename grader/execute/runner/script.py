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
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.program import Program
from grader.execute.runner.values import Plain, is_numeric, plain_value

TRACED = "__traced__"  # the function through which each statement is run
SHOWN = "__shown__"  # the function that gets the value of a notebook's bare expression
MAX_STEP_NUMBERS = 2_000_000  # of all the fits' thetas together
MAX_PRINTED = 50_000  # characters after each fit
MAX_PROGRESS = 2_000  # characters from the end of each fit's loop
MAX_VARIABLES = 1_000
MAX_VARIABLE_NUMBERS = 1_000_000
MAX_VARIABLE_NAME = 200
LAZY_ANNOTATIONS = ast.parse("from __future__ import annotations").body
NEVER = ast.parse("False", mode="eval").body

# What a report had to leave out.
Omitted = Literal["steps", "output", "files", "variables", "curves"]


class ScriptTape(Tape):
    """The thetas of each fit, and what was printed during and after its loop."""

    def __init__(self) -> None:
        super().__init__()
        self.printed = [""]  # before any fit, then after each
        self.progress: list[str] = []  # during each
        self.numbers_left = MAX_STEP_NUMBERS
        self.statement = 0  # the line of the top-level statement that is running
        self.statements: list[int] = []  # the one that ran each fit
        self.overflowed = False  # whether printed text was dropped

    def begin(self, fit: Any) -> None:
        super().begin(fit)
        self.statements.append(self.statement)
        self.progress.append("")
        self.printed.append("")

    def steps(self, block: dict[str, Any], doubt: str) -> None:
        # The loop is still going, so what was printed since its last steps was printed during it.
        progress = self.progress[-1] + self.printed[-1]
        self.progress[-1] = progress[-MAX_PROGRESS:]
        self.printed[-1] = ""
        self.overflowed = False
        thetas = block["next_theta"]
        self.numbers_left -= thetas.size
        if self.numbers_left >= 0:
            super().steps({"next_theta": thetas}, doubt)

    def note_printed(self, text: str) -> None:
        # Cut only now and then, since cutting copies the text.
        if len(self.printed[-1]) > 2 * MAX_PRINTED:
            self.printed[-1] = self.printed[-1][-MAX_PRINTED:]
        self.printed[-1] += text
        if len(self.printed[-1]) > MAX_PRINTED:
            self.overflowed = True


class Tee:
    """A stream that also notes on the tape what is written to it."""

    def __init__(self, stream: TextIO, tape: ScriptTape) -> None:
        self.stream = stream
        self.tape = tape

    def write(self, text: str) -> int:
        written = self.stream.write(text)
        self.tape.note_printed(text)
        return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class ScriptObserver:
    """Runs a script's statements with capture's hooks in them, and reports what it did."""

    def __init__(self, program: Program, notebook: bool) -> None:
        self._program = program
        self._is_notebook = notebook
        self._folder = Path.cwd()
        self._handed_in = set(self._folder.iterdir())
        self._tape = ScriptTape()
        self._gallery = Gallery()
        self._definitions: list[ast.stmt] = []
        runner_patches.set(sys, "stdout", Tee(sys.stdout, self._tape))
        runner_patches.set(sys, "stderr", Tee(sys.stderr, self._tape))
        allowances.skip_sleeps()
        allowances.leave_room_for_recursion(notebook)
        program.globals[TRACED] = self._run
        program.globals[SHOWN] = self._show

    def report(self) -> Plain:
        tape = self._tape
        gallery = self._gallery
        gallery.watch_pyplot()
        gallery.collect()
        with suppress(Exception):  # the script may have put anything there
            sys.stdout.flush()
        variables, has_all_variables = numeric_variables(self._program.globals)
        is_omitted: dict[Omitted, bool] = {
            "steps": tape.numbers_left < 0,
            "output": tape.overflowed,
            "files": self._wrote_a_file(),
            "variables": not has_all_variables,
            "curves": gallery.overflowed,
        }
        return {
            "calls": tape.calls,
            "statements": tape.statements,
            "own_stdout": not isinstance(sys.stdout, Tee),
            "printed": [text[-MAX_PRINTED:] for text in tape.printed],
            "progress": tape.progress,
            "variables": variables,
            "curves": list(gallery.curves.values()),
            "captions": list(gallery.captions),
            "unread_axes": sorted(gallery.unread_axes)[:MAX_CURVES],
            "omitted": [part for part in is_omitted if is_omitted[part]],
        }

    def _run(self, pickled: bytes) -> None:
        """Run one top-level statement, as the grader parsed it."""
        node = pickle.loads(pickled)
        self._tape.statement = node.lineno
        self._gallery.watch_pyplot()
        if self._is_notebook:
            show_if_bare(node)
            # The end of a cell shows its figure, and the next plot must not take away its labels.
            self._gallery.collect()
        tree = self._tree_for(node)
        program = self._program
        run_tree(tree, program.file, program.globals, self._tape, folder=self._folder)

    def _tree_for(self, node: ast.stmt) -> ast.Module:
        body = [*LAZY_ANNOTATIONS, node]
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            self._definitions.append(node)
        elif self._definitions and hasattr(node, "body"):
            # Never run, but capture must see which of a loop's variables the functions read.
            never_run = ast.If(NEVER, list(self._definitions), [])
            body.append(ast.copy_location(never_run, node))
        return ast.Module(body, type_ignores=[])

    def _show(self, value: Any) -> None:
        """Note a bare expression's value as printed, since a notebook displays it."""
        if isinstance(value, str | tuple | dict) or may_be_numbers(value):
            self._tape.note_printed(f"{value}\n")

    def _wrote_a_file(self) -> bool:
        new_paths = set(self._folder.iterdir()) - self._handed_in
        return any(path.is_file() for path in new_paths)


def show_if_bare(node: ast.stmt) -> None:
    """Turn the statement `value` into `__shown__(value)`."""
    if isinstance(node, ast.Expr):
        function = ast.Name(SHOWN, ast.Load())
        node.value = ast.Call(function, [node.value], [])
        ast.fix_missing_locations(node)


def may_be_numbers(value: Any) -> bool:
    if isinstance(value, Real | list | tuple | np.ndarray):
        return True
    return hasattr(type(value), "to_numpy")


def numeric_variables(namespace: dict[str, Any]) -> tuple[Plain, bool]:
    """The variables that hold numbers, and whether every variable was looked at."""
    variables = {}
    numbers_left = MAX_VARIABLE_NUMBERS
    candidates = named_values(namespace)
    for name, value in islice(candidates, MAX_VARIABLES):
        with suppress(Exception):  # the learner's own __array__ or __float__
            plain = plain_value(value)
            if is_numeric(plain) and plain["data"].size <= numbers_left:
                variables[name[:MAX_VARIABLE_NAME]] = plain
                numbers_left -= plain["data"].size
    saw_all = next(candidates, None) is None
    return variables, saw_all


def named_values(namespace: dict[Any, Any], depth: int = 2) -> Iterator[tuple[str, Any]]:
    """Variables that may be numbers, with the items of dicts and the attributes of the script's own objects."""
    for name, value in list(namespace.items()):
        if not isinstance(name, str) or name.startswith("__"):
            continue
        if may_be_numbers(value):
            yield name, value
        elif depth > 0:
            for inner_name, item in named_values(members_of(value), depth - 1):
                yield f"{name}.{inner_name}", item


def members_of(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return value
    if type(value).__module__ in ("__main__", "types"):
        return getattr(value, "__dict__", {})
    return {}

"""Watch a whole script run: its descents, and what it prints, draws and leaves in variables."""

import ast
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import Any, Literal, TextIO

import numpy as np

from gdlab.capture.instrument.runner import run_tree
from gdlab.capture.sink import Tape
from gdlab.source.names import bound_names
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
MAX_PRINTING_LINES = 200
MAX_LINE_TEXT = 500  # characters from the end of what one line printed
MAX_ASSIGNED_NUMBERS = 200_000  # in all the values that are kept as they were when assigned
LAZY_ANNOTATIONS = ast.parse("from __future__ import annotations").body
NEVER = ast.parse("False", mode="eval").body

# What a report had to leave out.
Omitted = Literal["steps", "output", "files", "variables", "curves"]


class ScriptTape(Tape):
    """The thetas of each fit, and what was printed during and after its loop."""

    wants_only_least_squares = True  # a script exercise asks for nothing else

    def __init__(self, running_line: Callable[[], int | None]) -> None:
        super().__init__()
        self.running_line = running_line
        self.printed_by_line: dict[int, str] = {}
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

        line = self.running_line()
        has_room = len(self.printed_by_line) < MAX_PRINTING_LINES
        if line and (has_room or line in self.printed_by_line):
            so_far = self.printed_by_line.get(line, "") + text
            self.printed_by_line[line] = so_far[-MAX_LINE_TEXT:]


class Assignments:
    """The numbers that each top-level statement left in the variables that it sets."""

    def __init__(self) -> None:
        self.noted: list[Plain] = []
        self.numbers_left = MAX_ASSIGNED_NUMBERS

    def note(self, node: ast.stmt, namespace: dict[str, Any]) -> None:
        assigned = {name: namespace.get(name) for name in sorted(bound_names(node))}
        variables, _ = numeric_variables(assigned, self.numbers_left)
        for name, value in variables.items():
            if len(self.noted) < MAX_VARIABLES:
                self.noted.append({"statement": node.lineno, "name": name, "value": value})
                self.numbers_left -= value["data"].size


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
        running_line = partial(line_running_in, program.file)
        self._tape = ScriptTape(running_line)
        self._gallery = Gallery(running_line)
        self._assignments = Assignments()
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
        variables, has_all_variables = numeric_variables(self._program.globals, MAX_VARIABLE_NUMBERS)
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
            "printed_by_line": list(tape.printed_by_line.items()),
            "variables": variables,
            "assignments": self._assignments.noted,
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
        self._assignments.note(node, program.globals)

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


def line_running_in(file: str) -> int | None:
    """The line of this file that is running now, in its innermost call."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != file:
        frame = frame.f_back
    return frame.f_lineno if frame else None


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


def numeric_variables(namespace: dict[str, Any], most_numbers: int) -> tuple[Plain, bool]:
    """The variables that hold numbers, and whether every variable was looked at."""
    variables = {}
    numbers_left = most_numbers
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

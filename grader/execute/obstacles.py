"""What gdlab or this machine put in the code's way, and which of its names that spoiled.

A task that fails behind such an obstacle may well be right, so it is left unjudged.
"""

import ast
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import PurePosixPath

from gdlab.source.magics import SHELL, Magic
from gdlab.source.names import bound_names
from gdlab.source.outline import DEFINITIONS, Outline, spans
from gdlab.source.recovery import Problem
from grader.execute.attempt import Attempt
from grader.execute.runner.environment.events import REFUSALS
from grader.records.outcome import STOPPED, Failure
from grader.records.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES, Diagnosis
from grader.submission.mentions import is_misspelling

ANY_NAME = "*"  # what `from helpers import *` or a skipped %run would have defined
COMMON_LIBRARIES = ("numpy", "pandas", "matplotlib", "math", "random", "sympy")

NO_MODULE = re.compile(r"No module named '([\w.]+)'")
NO_NAME = re.compile(r"name '(\w+)' is not defined")
REFUSED_BY_THE_KERNEL = re.compile(r"\[Errno 1\] Operation not permitted|can't start new thread")
# How today's NumPy and pandas refuse what older ones accept, such as float() of an array with one entry.
ONCE_ACCEPTED = re.compile(
    r"was removed in the NumPy|was a deprecated alias|only 0-dimensional arrays can be converted"
    r"|^setting an array element with a sequence\.$|'(DataFrame|Series)' object has no attribute '(append|iteritems)'"
)
MATH_FUNCTIONS = {"math", "sqrt", "exp", "log", "fabs", "pow"}  # they have never taken a whole array

# For each kind of refusal: the diagnosis's id, and what to say.
REFUSED = {
    "network": ("refused", "It needs the network, which graded code may not use. Keep the data beside your code."),
    "process": ("refused", "It starts another process, which graded code may not do. A multiprocessing.Pool works."),
    "several": ("which-file", "It opens a file that could be more than one of yours. Give the path from your code."),
    "left-out": (
        "too-large",
        f"It needs a file that gdlab left out. The limit is {MAX_BESIDE_BYTES >> 20} MB in {MAX_BESIDE_FILES} files.",
    ),
}


@dataclass(frozen=True)
class Obstacle:
    id: str
    message: str
    line: int | None = None


@dataclass(frozen=True)
class Blocked:
    """A top-level statement that an obstacle kept from doing its work."""

    obstacle: Obstacle
    binds: set[str]
    is_import: bool = False


class Obstacles:
    def __init__(self, attempt: Attempt) -> None:
        self.attempt, self.code = attempt, attempt.code
        self.blocked: list[Blocked] = []
        self._add_unreadable()
        self._add_magics()
        self._add_guarded_imports()
        self._add_shared_variables()
        for skipped in attempt.loaded.skipped if attempt.loaded else []:
            if obstacle := self.behind(skipped.failure):
                self.blocked.append(Blocked(obstacle, set(skipped.names), skipped.is_import))
        for node, _ in self.code.statements:  # in order, since one that is blocked can spoil the next
            if obstacle := self.in_the_way_of(node):
                is_import = isinstance(node, ast.Import | ast.ImportFrom)
                self.blocked.append(Blocked(obstacle, bound_names(node), is_import))

    def behind(self, failure: Failure) -> Obstacle | None:
        """What caused this failure, unless that was the code's own doing."""
        if found := self._own_cause(failure):
            return Obstacle(*found, failure.line)
        if failure.kind != "exception":
            return None
        if undefined := NO_NAME.search(failure.text):
            return self.spoiling(undefined[1])
        if "No such file" in failure.text or failure.name == "FileNotFoundError":
            return self._skipped_command()
        # Such as a sum with the stand-in for a missing package, or with the None that a failed line left.
        if "'Missing'" in failure.text or "'NoneType'" in failure.text or "Missing.__" in failure.text:
            return self.spoiling_any(self._names_on(failure.line))
        return None

    def spoiling(self, name: str) -> Obstacle | None:
        """What kept this name from being defined."""
        if found := self.spoiling_any({name}):
            return found
        is_set_elsewhere = name in self.code.outline.last_binding
        is_in_a_mistake = any(problem.defines == name for problem in self.code.source.problems)
        return None if is_set_elsewhere or is_in_a_mistake else self.spoiling_any({ANY_NAME})

    def spoiling_any(self, names: set[str]) -> Obstacle | None:
        return next((each.obstacle for each in self.blocked if each.binds & names), None)

    def _own_cause(self, failure: Failure) -> tuple[str, str] | None:
        if failure.kind == "wall":
            return "timeout", "Timed out: it was waiting, not computing. Take out any sleep or wait."
        if failure.kind != "exception":
            return None
        if failure.name == "ModuleNotFoundError" and (missing := NO_MODULE.search(failure.text)):
            return self._missing_package(missing[1])
        if failure.name == "SyntaxError":
            for file, problem in self.code.workspace.too_new.items():
                if file in failure.text:
                    return "newer-python", too_new(f"{file}:{problem.line}", problem)
        for kind, text in REFUSALS.items():
            if text in failure.text:
                return REFUSED[kind]
        if REFUSED_BY_THE_KERNEL.search(failure.text):
            return "refused", "It needs a process, a thread or a connection, which the grader refused."
        if (error := ONCE_ACCEPTED.search(failure.text)) and MATH_FUNCTIONS.isdisjoint(self._names_on(failure.line)):
            return "library-version", f"An older NumPy or pandas may accept this line. Here it raises: …{error[0]}…"
        return None

    def _missing_package(self, name: str) -> tuple[str, str] | None:
        package = name.partition(".")[0]
        if any(PurePosixPath(path).stem == package for path in self.code.workspace.left_out):
            return REFUSED["left-out"]
        if self.meant_by(package) or (name != package and self._is_here(package)):
            return None
        # The exception's text is the learner's to choose, so only a name that the file imports is repeated.
        which = f"`{package}`" if package in self.code.outline.imports() else "a module"
        return "missing-package", (
            f"It needs {which}, which is not here. If that is a file of yours, it belongs beside this one. "
            "If it is a package, it must be installed."
        )

    def meant_by(self, package: str) -> str | None:
        """The module that this name is a slip for, if there is one."""
        own = [PurePosixPath(path).stem for path in self.code.workspace.modules]
        if package in own:
            return None
        slips = [name for name in [*own, *COMMON_LIBRARIES] if is_misspelling(package, name)]
        return next(iter(slips), {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}.get(package))

    def _is_here(self, package: str) -> bool:
        """Then it is the rest of the dotted name that is wrong. Many packages share `google`."""
        return package != "google" and (package in sys.modules or find_spec(package) is not None)

    def _skipped_command(self) -> Obstacle | None:
        """A shell command may have fetched or unpacked the file."""
        for line, magic in self.code.workspace.skipped:
            if may_make_files(magic):
                return skipped_magic(line, magic)
        for event in self.attempt.events:
            if event.kind in ("process", "network"):
                return Obstacle(*REFUSED[event.kind], event.line)
        return None

    def in_the_way_of(self, node: ast.stmt) -> Obstacle | None:
        """What kept this top-level statement from doing its work."""
        failure = self.attempt.load_failures.get(node.lineno)
        if failure and (obstacle := self.behind(failure)):
            return obstacle
        if isinstance(node, ast.Import | ast.ImportFrom):
            return self._too_heavy(node, failure) if failure else None
        for event in self.attempt.events:  # the code may have caught the exception
            if event.kind in REFUSED and spans(node, event.statement):
                return Obstacle(*REFUSED[event.kind], event.line)
        return None

    def _too_heavy(self, node: ast.Import | ast.ImportFrom, failure: Failure) -> Obstacle | None:
        if self.code.workspace.modules or not (failure.kind in STOPPED or "failed to map" in failure.text):
            return None
        return Obstacle("missing-package", "It needs a package that does not load within gdlab's limits.", node.lineno)

    def _add_unreadable(self) -> None:
        for problem in self.code.source.problems:
            if problem.as_older:
                obstacle = Obstacle("newer-python", too_new("This", problem), problem.line)
                binds = set().union(*map(bound_names, problem.as_older.body))
                self.blocked.append(Blocked(obstacle, binds))

    def _add_magics(self) -> None:
        for line, magic in self.code.workspace.skipped:
            if binds := set(names_set_by(magic)):
                self.blocked.append(Blocked(skipped_magic(line, magic), binds))

    def _add_guarded_imports(self) -> None:
        """`try: import scipy` does not fail, but leaves the name just as useless."""
        own = {PurePosixPath(path).parts[0].removesuffix(".py") for path in self.code.workspace.modules}
        own |= set(self.attempt.exercise.spec.forbid.imports)
        guards = [node for node in self.code.outline.tree.body if isinstance(node, ast.Try)]
        for node in (inner for guard in guards for inner in guard.body):
            for package in Outline(ast.Module([node], [])).imports() - own:
                if not self._is_here(package) and (found := self._missing_package(package)):
                    self.blocked.append(Blocked(Obstacle(*found, node.lineno), bound_names(node), is_import=True))

    def _add_shared_variables(self) -> None:
        """Jupyter gives a file under %run variables of its own. Here it shares the notebook's."""
        if not self.code.source.included:
            return
        last_own_line = self.code.source.included[0][0]
        set_by_notebook, set_by_file, read_by_file = set[str](), set[str](), set[str]()
        for node, bound, used in self.code.outline.statements:
            is_included = node.lineno > last_own_line
            if not isinstance(node, DEFINITIONS):
                (set_by_file if is_included else set_by_notebook).update(bound)
            elif is_included:
                read_by_file |= used
        for name in sorted(set_by_notebook & set_by_file & read_by_file):
            message = f"Both the notebook and a file that it runs set `{name}`, and here they share it. Rename one."
            self.blocked.append(Blocked(Obstacle("skipped-magic", message), {name}))

    def _names_on(self, line: int | None) -> set[str]:
        lines = self.code.source.lines
        return set(re.findall(r"\w+", lines[line - 1])) if line and 0 < line <= len(lines) else set()


def diagnosis_of(obstacle: Obstacle) -> Diagnosis:
    return Diagnosis(obstacle.id, obstacle.message, obstacle.line, our_limit=True)


def too_new(what: str, problem: Problem) -> str:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"{what} is written for {problem.needs}. Here it runs as a plain file, on Python {version}."


def skipped_magic(line: int, magic: Magic) -> Obstacle:
    text = magic.text[:80]
    if magic.name in ("run", "load"):
        return Obstacle("skipped-magic", f"It may need `{text}`, which was skipped. Is that file beside yours?", line)
    return Obstacle("skipped-magic", f"It may need `{text}`, which gdlab skips. Do that in plain Python.", line)


def names_set_by(magic: Magic) -> Iterator[str]:
    yield from magic.targets
    if magic.name == "store":
        if "-r" in magic.words:
            yield from [word for word in magic.words if word != "-r"] or [ANY_NAME]
    elif magic.name == "aimport":
        yield from re.findall(r"\w+", magic.argument)
    elif magic.name in ("run", "load", "pylab") or (magic.body is not None and magic.name not in SHELL):
        yield ANY_NAME


def may_make_files(magic: Magic) -> bool:
    only_looks = re.match(r"(%?\s*)?(pip3?|conda|ls|dir|pwd|cat|head|echo|nvidia-smi)\b", magic.text.lstrip("!"))
    return magic.name in {*SHELL, "writefile", "file"} and not only_looks

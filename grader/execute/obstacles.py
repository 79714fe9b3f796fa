"""What gdlab or this machine put in the code's way, and which of its names that left without a proper value.

A task that fails behind such an obstacle may well be right, so it is left unjudged.
"""

import ast
import re
import sys
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import PurePosixPath

from gdlab.source.magics import SHELL, Magic
from gdlab.source.names import bound_names, is_import
from gdlab.source.outline import DEFINITIONS, Outline, spans
from gdlab.source.recovery import Problem
from grader.execute.attempt import Attempt
from grader.execute.older_libraries import outdated_use
from grader.execute.runner.environment.events import REFUSALS
from grader.records.outcome import STOPPED, Failure
from grader.records.result import MAX_BESIDE_BYTES, MAX_BESIDE_FILES, Diagnosis
from grader.submission.mentions import is_misspelling

ANY_NAME = "*"  # what `from helpers import *` or a skipped %run would have defined
COMMON_LIBRARIES = ("numpy", "pandas", "matplotlib", "math", "random", "sympy")
NICKNAMES = {"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot"}
MAX_QUOTED = 80  # characters of code

NO_MODULE = re.compile(r"No module named '([\w.]+)'")
NO_NAME = re.compile(r"name '(\w+)' is not defined")
# Such as a sum with the stand-in for a missing package, or with the None that a failed line left.
USES_A_LEFTOVER = re.compile(r"'Missing'|'NoneType'|Missing\.__")
REFUSED_BY_THE_KERNEL = re.compile(r"\[Errno 1\] Operation not permitted|can't start new thread")
MAKES_NO_DATA = re.compile(r"(%?\s*)?(pip3?|conda|ls|dir|pwd|cat|head|echo|nvidia-smi)\b")  # shell commands


@dataclass(frozen=True)
class Obstacle:
    """A reason for failing that is not the learner's mistake."""

    id: str  # of its diagnosis
    message: str
    line: int | None = None

    def at(self, line: int | None) -> "Obstacle":
        return replace(self, line=line)


# For each kind of event in which the runner refuses something.
REFUSED = {
    "network": Obstacle(
        "refused",
        "It tries to use the network, which graded code may not use. Keep the data beside your code.",
    ),
    "process": Obstacle(
        "refused",
        "It starts another process, which graded code may not do. A multiprocessing.Pool works.",
    ),
    "several": Obstacle(
        "which-file",
        "It opens a file that could be more than one of yours. Give the path from your code.",
    ),
    "left-out": Obstacle(
        "too-large",
        f"It needs a file that gdlab left out. The limit is {MAX_BESIDE_BYTES >> 20} MB in {MAX_BESIDE_FILES} files.",
    ),
}


@dataclass(frozen=True)
class Blocked:
    """A top-level statement that an obstacle kept from doing its work."""

    obstacle: Obstacle
    binds: set[str]  # the names that it would have set
    is_import: bool = False


class Obstacles:
    """The obstacles that one attempt met."""

    def __init__(self, attempt: Attempt) -> None:
        self.attempt = attempt
        self.code = attempt.code
        self.blocked: list[Blocked] = []
        self._add_unreadable()
        self._add_magics()
        self._add_guarded_imports()
        self._add_shared_variables()
        self._add_failures_in_modules()
        self._add_failed_statements()

    def behind(self, failure: Failure) -> Obstacle | None:
        """The obstacle that caused this failure. None if it was the code's own doing."""
        if failure.kind == "wall":
            message = "Timed out by the clock, before it had used up its processor time."
            return Obstacle("timeout", message, failure.line)
        if failure.kind != "exception":
            return None
        obstacle = self._direct_cause(failure)
        if obstacle:
            return obstacle.at(failure.line)
        return self._earlier_cause(failure)

    def behind_caught(self, failure: Failure | None) -> Obstacle | None:
        """The obstacle that raised an exception which the code itself caught."""
        obstacle = self._direct_cause(failure) if failure else None
        return obstacle.at(failure.line) if failure and obstacle else None

    def in_the_way_of(self, node: ast.stmt) -> Obstacle | None:
        """The obstacle that kept this top-level statement from doing its work."""
        failure = self.attempt.load_failures.get(node.lineno)
        obstacle = self.behind(failure) if failure else None
        if obstacle:
            return obstacle
        if is_import(node):
            return self._too_heavy(node, failure) if failure else None
        for event in self.attempt.events:  # the code may have caught the exception
            if event.kind in REFUSED and spans(node, event.statement):
                return REFUSED[event.kind].at(event.line)
        return None

    def spoiling(self, name: str) -> Obstacle | None:
        """The obstacle that kept this name from being defined."""
        obstacle = self._blocking_any({name})
        if obstacle:
            return obstacle
        if name in self.code.outline.last_binding:  # the code sets it somewhere else
            return None
        for problem in self.code.source.problems:
            if problem.defines == name:  # its definition has a syntax error
                return None
        return self._blocking_any({ANY_NAME})

    def meant_by(self, package: str) -> str | None:
        """The module that this name is a slip for, if there is one."""
        paths = self.code.workspace.modules
        own = [PurePosixPath(path).stem for path in paths]
        if package in own:
            return None
        for name in [*own, *COMMON_LIBRARIES]:
            if is_misspelling(package, name):
                return name
        return NICKNAMES.get(package)

    def _blocking_any(self, names: set[str]) -> Obstacle | None:
        """The first obstacle that kept one of these names from being set."""
        for blocked in self.blocked:
            if blocked.binds & names:
                return blocked.obstacle
        return None

    def _direct_cause(self, failure: Failure) -> Obstacle | None:
        """The obstacle that raised this very exception."""
        text = failure.text
        missing = NO_MODULE.search(text)
        if missing and failure.name == "ModuleNotFoundError":
            return self._missing_package(missing[1])
        if failure.name == "SyntaxError":
            for file, problem in self.code.workspace.too_new.items():
                if file in text:
                    return Obstacle("newer-python", too_new(f"{file}:{problem.line}", problem))
        for kind, refusal in REFUSALS.items():
            if refusal in text:
                return REFUSED[kind]
        if REFUSED_BY_THE_KERNEL.search(text):
            return Obstacle("refused", "The system that runs graded code refused something that this line asked for.")
        use = outdated_use(text, self._words_on(failure.line))
        if use:
            message = f"This line {use}. gdlab cannot try whether an older NumPy or pandas accepts it."
            return Obstacle("library-version", message)
        return None

    def _earlier_cause(self, failure: Failure) -> Obstacle | None:
        """The obstacle that left this line without a name, a file or a value that it needs."""
        text = failure.text
        undefined = NO_NAME.search(text)
        if undefined:
            return self.spoiling(undefined[1])
        if "No such file" in text or failure.name == "FileNotFoundError":
            return self._skipped_command()
        if USES_A_LEFTOVER.search(text):
            return self._blocking_any(self._words_on(failure.line))
        return None

    def _missing_package(self, module: str) -> Obstacle | None:
        """The obstacle behind a module that cannot be imported. None if its name is only misspelt."""
        package, _, _ = module.partition(".")
        for path in self.code.workspace.left_out:
            if PurePosixPath(path).stem == package:
                return REFUSED["left-out"]
        if self.meant_by(package):
            return None
        if module != package and is_installed(package):  # then the rest of the dotted name is wrong
            return None
        # The exception's text is the learner's to choose, so only a name that the file imports is repeated.
        which = f"`{package}`" if package in self.code.outline.imports() else "a module"
        message = (
            f"It needs {which}, which is not here. If that is a file of yours, it belongs beside this one. "
            "If it is a package, it must be installed."
        )
        return Obstacle("missing-package", message)

    def _skipped_command(self) -> Obstacle | None:
        """A command that was not run, and may have fetched or unpacked a missing file."""
        for line, magic in self.code.workspace.skipped:
            if may_make_files(magic):
                return skipped_magic(line, magic)
        for event in self.attempt.events:
            if event.kind in ("process", "network"):
                return REFUSED[event.kind].at(event.line)
        return None

    def _too_heavy(self, node: ast.stmt, failure: Failure) -> Obstacle | None:
        """The obstacle, if an import ran out of time or memory."""
        if self.code.workspace.modules:  # it may be the learner's own module that is slow
            return None
        if failure.kind in STOPPED or "failed to map" in failure.text:
            message = "This import does not load within gdlab's limits."
            return Obstacle("missing-package", message, node.lineno)
        return None

    def _add_unreadable(self) -> None:
        """Add the blocks that are written for a newer Python."""
        for problem in self.code.source.problems:
            if problem.as_older:
                message = too_new("This", problem)
                obstacle = Obstacle("newer-python", message, problem.line)
                binds = bound_names(*problem.as_older.body)
                self.blocked.append(Blocked(obstacle, binds))

    def _add_magics(self) -> None:
        """Add the skipped magics that set names."""
        for line, magic in self.code.workspace.skipped:
            binds = names_set_by(magic)
            if binds:
                obstacle = skipped_magic(line, magic)
                self.blocked.append(Blocked(obstacle, binds))

    def _add_guarded_imports(self) -> None:
        """Add each `try: import scipy` of a missing package. It does not fail, but leaves the name just as useless."""
        exempt = set(self.attempt.exercise.spec.forbid.imports)
        for path in self.code.workspace.modules:
            top_level = PurePosixPath(path).parts[0]
            exempt.add(top_level.removesuffix(".py"))

        for node in guarded_statements(self.code.outline.tree):
            packages = Outline(ast.Module([node], [])).imports()
            for package in packages - exempt:
                if is_installed(package):
                    continue
                obstacle = self._missing_package(package)
                if obstacle:
                    self._block(node, obstacle.at(node.lineno), is_import=True)

    def _add_shared_variables(self) -> None:
        """Add the variables that a notebook shares with a file under %run. Jupyter would give that file its own."""
        included = self.code.source.included
        if not included:
            return
        last_own_line = included[0][0]
        set_by_notebook: set[str] = set()
        set_by_file: set[str] = set()
        read_by_file: set[str] = set()
        for node, bound, used in self.code.outline.statements:
            is_in_file = node.lineno > last_own_line
            if isinstance(node, DEFINITIONS):
                if is_in_file:
                    read_by_file |= used
            elif is_in_file:
                set_by_file |= bound
            else:
                set_by_notebook |= bound
        for name in sorted(set_by_notebook & set_by_file & read_by_file):
            message = f"Both the notebook and a file that it runs set `{name}`, and here they share it. Rename one."
            obstacle = Obstacle("skipped-magic", message)
            self.blocked.append(Blocked(obstacle, {name}))

    def _add_failures_in_modules(self) -> None:
        """Add the statements that were blocked in the learner's own modules."""
        if not self.attempt.loaded:
            return
        for skipped in self.attempt.loaded.skipped:
            obstacle = self.behind(skipped.failure)
            if obstacle:
                binds = set(skipped.names)
                self.blocked.append(Blocked(obstacle, binds, skipped.is_import))

    def _add_failed_statements(self) -> None:
        """Add the file's own blocked statements. They are taken in order, since one can block the next."""
        for node, _ in self.code.statements:
            obstacle = self.in_the_way_of(node)
            if obstacle:
                self._block(node, obstacle, is_import(node))

    def _block(self, node: ast.stmt, obstacle: Obstacle, is_import: bool) -> None:
        binds = bound_names(node)
        self.blocked.append(Blocked(obstacle, binds, is_import))

    def _words_on(self, line: int | None) -> set[str]:
        lines = self.code.source.lines
        if not line or not 0 < line <= len(lines):
            return set()
        return set(re.findall(r"\w+", lines[line - 1]))


def diagnosis_of(obstacle: Obstacle) -> Diagnosis:
    return Diagnosis(obstacle.id, obstacle.message, obstacle.line, our_limit=True)


def is_installed(package: str) -> bool:
    if package == "google":  # many packages share this name, so it proves nothing
        return False
    return package in sys.modules or find_spec(package) is not None


def guarded_statements(tree: ast.Module) -> list[ast.stmt]:
    """The statements directly under a top-level `try:`."""
    statements = []
    for node in tree.body:
        if isinstance(node, ast.Try):
            statements += node.body
    return statements


def too_new(what: str, problem: Problem) -> str:
    """The message for code that needs a newer Python."""
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"{what} is written for {problem.needs}. Here it runs as a plain file, on Python {version}."


def skipped_magic(line: int, magic: Magic) -> Obstacle:
    text = magic.text[:MAX_QUOTED]
    if magic.name in ("run", "load"):
        message = f"gdlab skipped `{text}`, and cannot tell what it would do. It runs only files that are beside yours."
    else:
        message = f"gdlab skipped `{text}`, and cannot tell what it would do. If it is needed, do it in plain Python."
    return Obstacle("skipped-magic", message, line)


def names_set_by(magic: Magic) -> set[str]:
    """The names that a magic would set if it ran."""
    names = set(magic.targets)
    holds_code = magic.body is not None and magic.name not in SHELL
    if magic.name == "store":
        if "-r" in magic.words:
            restored = set(magic.words) - {"-r"}
            names |= restored or {ANY_NAME}
    elif magic.name == "aimport":
        names.update(re.findall(r"\w+", magic.argument))
    elif magic.name in ("run", "load", "pylab") or holds_code:
        names.add(ANY_NAME)
    return names


def may_make_files(magic: Magic) -> bool:
    if magic.name not in {*SHELL, "writefile", "file"}:
        return False
    command = magic.text.lstrip("!")
    return not MAKES_NO_DATA.match(command)

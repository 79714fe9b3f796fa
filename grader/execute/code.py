"""A submission's code, read and compiled once for all its attempts."""

import ast
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from gdlab.source import parse_source
from gdlab.source.outline import Outline, without_spare_stubs
from grader.execute.runner.program import statement_of
from grader.records.result import Submission
from grader.submission.workspace import Workspace

# Slow to import, so the warm process does it once for all the submissions that want them.
PRELOADS = {
    "matplotlib": "matplotlib.pyplot",
    "pylab": "matplotlib.pyplot",
    "seaborn": "matplotlib.pyplot",
    "pandas": "pandas",
    "statistics": "statistics",
    "sympy": "sympy",
}


class Code:
    def __init__(self, submission: Submission) -> None:
        name = PurePosixPath(submission.name)
        self.source = parse_source(name.name, submission.files[submission.name])
        self.workspace = Workspace(submission, self.source)
        self.outline = Outline(without_spare_stubs(self.source.tree))
        self.statements = [(node, statement_of(node, name.name)) for node in self.outline.tree.body]
        self.files = {**self.workspace.files, submission.name: submission.files[submission.name]}
        self.has_modules = bool(self.workspace.modules)

    @cached_property
    def preloads(self) -> list[str]:
        return sorted({PRELOADS[package] for package in self.outline.imports() if package in PRELOADS})

    def has_line(self, line: int) -> bool:
        return 0 < line <= len(self.source.lines)

    def reaches(self, names: Sequence[str], others: Collection[str]) -> bool:
        """Whether the main file shows that one of these names uses one of the others."""
        if not others:
            return False
        return any(not self.outline.reach(name).isdisjoint(others) for name in names)

    def statements_behind(self, name: str, stop_at: Collection[str] = ()) -> list[ast.stmt]:
        """The top-level statements that define this name and all that it uses, but for the names to stop at."""
        used = {name} | self.outline.reach(name, stop_at)
        used -= set(stop_at)
        return [node for node, bound, _ in self.outline.statements if bound & used]

    def may_call(self, names: Sequence[str], others: Collection[str]) -> bool:
        """We outline only the main file, so with modules beside it anything may call anything."""
        return bool(others) and (self.has_modules or self.reaches(names, others))

"""A submission's code, read and compiled once for all its attempts."""

import ast
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import PurePosixPath

from gdlab.source import parse_source
from gdlab.source.outline import Outline, without_spare_stubs
from grader.execute.runner.patches import is_within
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
# The warm process is not confined yet, so it imports only names from this file, and never one as a student wrote it.
PRELOADED_AS_NAMED = [
    *(f"sklearn.{part}" for part in ["datasets", "linear_model", "metrics", "model_selection", "preprocessing"]),
    *(f"scipy.{part}" for part in ["io", "linalg", "optimize", "special", "stats"]),
    "seaborn",
    "statsmodels.api",
]


class Code:
    """The main file as text, as an outline and as compiled statements, with the files that go beside it."""

    def __init__(self, submission: Submission) -> None:
        file_name = PurePosixPath(submission.name).name
        content = submission.files[submission.name]
        self.source = parse_source(file_name, content)
        self.workspace = Workspace(submission, self.source)
        tree = without_spare_stubs(self.source.tree)
        self.outline = Outline(tree)
        self.statements = [(node, statement_of(node, file_name)) for node in tree.body]
        self.files = {**self.workspace.files, submission.name: content}
        self.has_modules = bool(self.workspace.modules)

    @cached_property
    def preloads(self) -> list[str]:
        """The slow modules that this code will import."""
        packages = PRELOADS.keys() & self.outline.imports()
        modules = {PRELOADS[package] for package in packages}
        names = self.outline.imported_names()
        modules.update(module for module in PRELOADED_AS_NAMED if any(is_within(name, [module]) for name in names))
        return sorted(modules)

    def has_line(self, line: int) -> bool:
        return 0 < line <= len(self.source.lines)

    def reaches(self, names: Sequence[str], others: Collection[str]) -> bool:
        """Whether the main file shows that one of these names is, or uses, one of the others."""
        unwritten = [other for other in others if "." in other and other not in self.outline.uses]
        as_used = [f".{other.partition('.')[2]}" for other in unwritten]  # a method that is called, but is not there
        return bool(others) and not self.outline.needed_by(names).isdisjoint([*others, *as_used])

    def statements_behind(self, name: str, stop_at: Collection[str] = ()) -> list[ast.stmt]:
        """The top-level statements that define this name and all that it uses, but for the names to stop at."""
        used = {name} | self.outline.reach(name, stop_at)
        used = {other.partition(".")[0] for other in used - set(stop_at)}  # a method's class
        return [node for node, bound, _ in self.outline.statements if bound & used]

    def may_call(self, names: Sequence[str], others: Collection[str]) -> bool:
        """Whether one of these names could use one of the others.

        We outline only the main file, so with modules beside it anything may call anything.
        """
        if not others:
            return False
        return self.has_modules or self.reaches(names, others)

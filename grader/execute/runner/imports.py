"""Imports that spoil as little as they can: a missing package, or a bad line in a learner's own module."""

import ast
import os
import sys
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from gdlab.source.names import bound_names
from grader.execute.runner.forbid import Trap, TrapImporter
from grader.execute.runner.values import Plain, plain_failure

MAX_MISSING = 10  # packages in one import statement
MAX_SKIPPED = 50

skipped: list[Plain] = []  # the statements of the learner's modules that failed


class Missing(Trap):
    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise ModuleNotFoundError(f"No module named {self.__name__.partition('.')[0]!r}")

    __mro_entries__ = __call__  # for `class Net(torch.nn.Module)`


def run_import(code: CodeType, names: dict[str, Any], tries: int = MAX_MISSING) -> None:
    """`import torch, numpy as np` still brings in NumPy where there is no torch. Then it raises all the same."""
    try:
        exec(code, names)
    except ModuleNotFoundError as error:
        if error.name and tries:
            sys.meta_path.append(TrapImporter([error.name], Missing))
            with suppress(ImportError):
                run_import(code, names, tries - 1)
        raise


class ForgivingLoader(SourceFileLoader):
    """Runs a module a statement at a time, and prints the failures that it skips."""

    def exec_module(self, module: ModuleType) -> None:
        for node in ast.parse(self.get_data(self.path), self.path).body:
            code = compile(ast.Module([node], type_ignores=[]), self.path, "exec")
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            try:
                (run_import if is_import else exec)(code, vars(module))
            except (Exception, SystemExit) as error:
                print(f"{os.path.basename(self.path)}:{node.lineno} was skipped. {type(error).__name__}: {error}")
                if len(skipped) < MAX_SKIPPED:
                    names = sorted(bound_names(node))
                    skipped.append({"names": names, "is_import": is_import, "failure": plain_failure(error, "")})


def forgive_modules_in(folder: str) -> None:
    """And in the folders below it."""

    def finder_for(entry: str) -> FileFinder:
        if not (os.path.abspath(entry) + os.sep).startswith(folder + os.sep):
            raise ImportError  # the next hook will take it
        return FileFinder(os.path.abspath(entry), (ForgivingLoader, [".py"]))

    sys.path_hooks.insert(0, finder_for)
    sys.path_importer_cache.pop(folder, None)

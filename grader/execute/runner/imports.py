"""Imports that spoil as little as they can: a missing package, or a bad line in a learner's own module."""

import ast
import os
import sys
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from gdlab.source.names import bound_names, is_import
from grader.execute.runner.forbid import Trap, TrapImporter
from grader.execute.runner.patches import runner_patches
from grader.execute.runner.values import Plain, plain_failure

MAX_MISSING = 10  # packages in one import statement
MAX_SKIPPED = 50

skipped: list[Plain] = []  # the statements of the learner's modules that failed


class Missing(Trap):
    """Stands in for a package that is not installed, and says so when it is called.

    Any other use fails with this class's name in the message, which the grader looks for.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        package, _, _ = self.__name__.partition(".")
        raise ModuleNotFoundError(f"No module named {package!r}")

    __mro_entries__ = __call__  # for `class Net(torch.nn.Module)`


def run_import(code: CodeType, namespace: dict[str, Any], tries: int = MAX_MISSING) -> None:
    """Run an import statement past any missing package, and then raise all the same.

    So `import torch, numpy as np` still brings in NumPy where there is no torch.
    """
    try:
        exec(code, namespace)
    except ModuleNotFoundError as error:
        if error.name and tries > 0:
            stand_in_for(error.name)
            with suppress(ImportError):
                run_import(code, namespace, tries - 1)
        raise


def stand_in_for(package: str) -> None:
    """Let a missing package be imported, and fail only where it is used."""
    if package not in sys.modules:
        runner_patches.hide_packages([package])  # so that the stand-in goes with the patches
    importer = TrapImporter([package], Missing)
    runner_patches.add_finder(importer, first=False)


class ForgivingLoader(SourceFileLoader):
    """Runs a module a statement at a time, and prints the failures that it skips."""

    def exec_module(self, module: ModuleType) -> None:
        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        for node in tree.body:
            statement = ast.Module([node], type_ignores=[])
            code = compile(statement, self.path, "exec")
            try:
                if is_import(node):
                    run_import(code, vars(module))
                else:
                    exec(code, vars(module))
            except (Exception, SystemExit) as error:
                self._note_skipped(node, error)

    def _note_skipped(self, node: ast.stmt, error: BaseException) -> None:
        file = os.path.basename(self.path)
        print(f"{file}:{node.lineno} was skipped. {type(error).__name__}: {error}")
        if len(skipped) < MAX_SKIPPED:
            statement = {
                "names": sorted(bound_names(node)),
                "is_import": is_import(node),
                "failure": plain_failure(error, ""),
            }
            skipped.append(statement)


def forgive_modules_in(folder: str) -> None:
    """Load the modules in this folder, and in the folders below it, with a ForgivingLoader."""

    def finder_for(entry: str) -> FileFinder:
        path = os.path.abspath(entry)
        if not (path + os.sep).startswith(folder + os.sep):
            raise ImportError  # the next hook will take it
        return FileFinder(path, (ForgivingLoader, [".py"]))

    runner_patches.set(sys, "path_hooks", [finder_for, *sys.path_hooks])
    sys.path_importer_cache.pop(folder, None)

"""Run a syntax tree with hooks in it, and in the modules that it imports from beside itself."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from gdlab.capture.instrument import hooks
from gdlab.capture.instrument.rewrite import compile_with_hooks
from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import Sink


def run_tree(
    tree: ast.Module,
    file: str,
    namespace: dict[str, Any],
    sink: Sink,
    pointers: Pointers | None = None,
    folder: Path | None = None,
) -> None:
    """Like exec. What the code raises is raised, after the sink has had the steps so far.

    Modules under `folder` get hooks too, when they are imported.
    """
    code = compile_with_hooks(tree, file)
    with hooks.capturing(sink, namespace, pointers or Pointers()), hooked_imports(folder):
        exec(code, namespace)


class HookedLoader(SourceFileLoader):
    """Neither reads nor writes __pycache__, so hooks never outlive the run."""

    def exec_module(self, module: ModuleType) -> None:
        code = compile_with_hooks(ast.parse(self.get_data(self.path), self.path), self.path)
        hooks.adopt(vars(module))
        exec(code, vars(module))


class Siblings:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and self.is_own(name, Path(spec.origin)):
            spec.loader = HookedLoader(name, spec.origin)
        return spec

    def is_own(self, name: str, file: Path) -> bool:
        """A virtual environment, or gdlab itself, may lie in the script's folder too."""
        library = {"site-packages", "dist-packages"} & {*file.parts} or file.is_relative_to(Path(ast.__file__).parent)
        return file.resolve().is_relative_to(self.folder) and not library and name.split(".")[0] != "gdlab"


@contextmanager
def hooked_imports(folder: Path | None) -> Iterator[None]:
    finders = [Siblings(folder.resolve())] if folder else []
    at = sys.meta_path.index(PathFinder)
    sys.meta_path[at:at] = finders
    try:
        yield
    finally:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder not in finders]

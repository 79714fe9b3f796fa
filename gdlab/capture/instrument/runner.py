"""Run a syntax tree with hooks in it, and in the modules of the learner's that it imports."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from gdlab.capture.instrument import hooks
from gdlab.capture.instrument.rewrite import compile_with_hooks
from gdlab.capture.search.probe import Pointers
from gdlab.capture.sink import Sink

STANDARD_LIBRARY = Path(ast.__file__).parent
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}

ast.unparse(ast.Pass())  # Python 3.14 imports a module for this at its first use, which must not fall inside a script


def run_tree(
    tree: ast.Module,
    file: str,
    namespace: dict[str, Any],
    sink: Sink,
    pointers: Pointers | None = None,
    folder: Path | None = None,
) -> None:
    """Run a tree as exec would, and send its fits to the sink. The learner's modules under `folder` get hooks too.

    What the code raises is raised, after the sink has had the steps so far.
    """
    code = compile_with_hooks(tree, file)
    pointers = pointers or Pointers()
    with hooks.capturing(sink, namespace, pointers), hooked_imports(folder):
        exec(code, namespace)


class HookedLoader(SourceFileLoader):
    """Loads a module with hooks in it. It neither reads nor writes __pycache__, so hooks never outlive the run."""

    def exec_module(self, module: ModuleType) -> None:
        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        code = compile_with_hooks(tree, self.path)
        namespace = vars(module)
        hooks.adopt(namespace)
        exec(code, namespace)


class OwnModuleFinder:
    """Finds modules as Python does, and has the learner's own under a folder loaded with hooks."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec is None or not spec.origin:
            return spec
        is_source = type(spec.loader) is SourceFileLoader
        file = Path(spec.origin)
        if is_source and is_own(name, file) and file.resolve().is_relative_to(self.folder):
            spec.loader = HookedLoader(name, spec.origin)
        return spec


def is_own(name: str, file: Path) -> bool:
    """Whether the learner wrote this module: it is not gdlab's, Python's or an installed library's."""
    package = name.partition(".")[0]
    if package == "gdlab" or PACKAGE_FOLDERS.intersection(file.parts) or file.is_relative_to(STANDARD_LIBRARY):
        return False
    return package not in installed_near(file, depth=name.count(".") + (file.stem == "__init__"))


def installed_near(file: Path, depth: int) -> set[str]:
    """The packages that were installed into the folder so many levels above a file's, as `pip --target` does."""
    folders = file.parents
    return installed_in(folders[min(depth, len(folders) - 1)])


@cache
def installed_in(folder: Path) -> set[str]:
    packages = set()
    for record in folder.glob("*.dist-info/RECORD"):
        for line in record.read_text("utf-8", "replace").splitlines():
            packages.add(re.split(r"[/.,]", line, maxsplit=1)[0])
    return packages


@contextmanager
def hooked_imports(folder: Path | None) -> Iterator[None]:
    if folder is None:
        yield
        return
    finder = OwnModuleFinder(folder.resolve())
    position = sys.meta_path.index(PathFinder)
    sys.meta_path.insert(position, finder)
    try:
        yield
    finally:
        if finder in sys.meta_path:
            sys.meta_path.remove(finder)

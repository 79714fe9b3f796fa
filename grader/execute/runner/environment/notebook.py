"""Stand-ins for what only shows things: progress bars, IPython's display, and Colab.

They are used even where the real package is installed, so that its presence cannot change a mark.
"""

import builtins
import os
import sys
from collections import UserDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from itertools import product
from types import ModuleType
from typing import Any

from grader.execute.runner.environment.own_files import OwnFiles, is_table, refusal
from grader.execute.runner.patches import is_within, runner_patches


class Nothing:
    """Accepts any call, and has any attribute."""

    def __getattr__(self, name: str) -> "Nothing":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Nothing":
        return self

    def __enter__(self) -> "Nothing":
        return self

    def __exit__(self, *error: object) -> None:
        pass

    def __repr__(self) -> str:
        return ""


class ProgressBar(Nothing):
    """tqdm, without the bar."""

    def __init__(
        self,
        iterable: Any = None,
        desc: Any = None,
        total: Any = None,
        *args: Any,
        **options: Any,
    ) -> None:
        self.iterable = iterable
        self.total = total
        if total is None and hasattr(iterable, "__len__"):
            self.total = len(iterable)
        self.n = options.get("initial", 0)
        self.format_dict: dict[str, float] = defaultdict(float)

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return self.total or 0

    def update(self, n: float = 1) -> None:
        self.n += n

    @staticmethod
    def write(s: str, file: Any = None, end: str = "\n", nolock: bool = False) -> None:
        print(s, end=end)

    @staticmethod
    def pandas(**options: Any) -> None:
        pandas = sys.modules.get("pandas")
        if pandas is None:
            return
        for table in (pandas.DataFrame, pandas.Series):
            runner_patches.set(table, "progress_apply", table.apply)


def progress_range(*args: int, **options: Any) -> ProgressBar:
    return ProgressBar(range(*args))


def progress_map(function: Callable[..., Any], *iterables: Iterable[Any], **options: Any) -> list[Any]:
    return list(map(function, *iterables))


def progress_enumerate(iterable: Iterable[Any], start: int = 0, **options: Any) -> Iterator[Any]:
    return enumerate(iterable, start)


def progress_zip(*iterables: Iterable[Any], **options: Any) -> Iterator[Any]:
    return zip(*iterables)


def progress_product(*iterables: Iterable[Any], repeat: int = 1, **options: Any) -> Iterator[Any]:
    return product(*iterables, repeat=repeat)


def display(*things: Any, **options: Any) -> Nothing:
    for thing in things:
        print(thing)
    return Nothing()


def as_text(data: Any = "", *args: Any, **options: Any) -> str:
    """Stand in for Markdown, HTML and their kin, in which a script may report its results."""
    return str(data)


class Uploads(UserDict):
    """What Colab's files.upload() returns: the tables that were handed in."""

    def __init__(self, files: OwnFiles) -> None:
        self.data = {}
        for own in sorted(files.files):
            if is_table(os.path.basename(own)):
                self.data[own] = files.content(own)

    def __missing__(self, name: str) -> bytes:
        with open(name, "rb") as file:
            return file.read()

    def __iter__(self) -> Iterator[str]:
        """The one table's name. Code that takes the first upload, whatever its name, can mean only one."""
        name_by_content = {content: name for name, content in self.data.items()}
        if len(name_by_content) > 1:
            raise refusal("several", "files.upload()")
        return iter(name_by_content.values())


class StandInModule(ModuleType):
    """Any name that it lacks is a submodule, which can also be called, and then does nothing."""

    def __getattr__(self, name: str) -> ModuleType:
        if name.startswith("__"):
            raise AttributeError(name)
        return import_module(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> Nothing:
        return Nothing()


class StandInImporter:
    """Answers an import from any of these packages with a StandInModule."""

    def __init__(self, packages: dict[str, dict[str, Any]]) -> None:
        """Each package, with the names that it and all its submodules have."""
        self.packages = packages

    def _names_in(self, module: str) -> dict[str, Any] | None:
        for package, names in self.packages.items():
            if is_within(module, [package]):
                return names
        return None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == "google":  # other packages live there too
            return PathFinder.find_spec(name) or ModuleSpec(name, None, is_package=True)
        if self._names_in(name) is None:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandInModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        names = self._names_in(module.__name__) or {}
        vars(module).update(names)
        runner_patches.set_in_package(module.__name__, module)


def install(files: OwnFiles) -> None:
    runner_patches.set(builtins, "display", display)  # notebooks have it without importing it
    packages = stand_in_packages(files)
    runner_patches.hide_packages([*packages, "google"])
    runner_patches.add_finder(StandInImporter(packages), first=True)


def stand_in_packages(files: OwnFiles) -> dict[str, dict[str, Any]]:
    """Each package with its names. A module gets those of the first package that it lies in."""
    tqdm: dict[str, Any] = {
        **dict.fromkeys(["tqdm", "tqdm_notebook", "tqdm_gui", "tqdm_rich"], ProgressBar),
        **dict.fromkeys(["trange", "tnrange"], progress_range),
        **dict.fromkeys(["tmap", "thread_map", "process_map"], progress_map),
        "tenumerate": progress_enumerate,
        "tzip": progress_zip,
        "product": progress_product,
    }
    displays = {
        **dict.fromkeys(["Markdown", "HTML", "Latex", "Math", "Pretty"], as_text),
        "display": display,
        "clear_output": Nothing(),
    }
    return {
        "tqdm": tqdm,
        "IPython.display": displays,
        "IPython.core.display": displays,
        "IPython": {"get_ipython": lambda: None, "version_info": (9, 0)},  # matplotlib asks for both
        "google.colab": {"upload": lambda *args: Uploads(files)},
        "matplotlib_inline": {},
    }

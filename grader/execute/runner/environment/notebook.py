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

from grader.execute.runner.environment.own_files import TABLE, OwnFiles, refusal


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

    def __init__(self, iterable: Any = None, desc: Any = None, total: Any = None, *args: Any, **options: Any) -> None:
        self.iterable = iterable
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total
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
        for table in (pandas.DataFrame, pandas.Series) if pandas else ():
            table.progress_apply = table.apply


def progress_range(*args: int, **options: Any) -> ProgressBar:
    return ProgressBar(range(*args))


def progress_map(function: Callable[..., Any], *iterables: Iterable[Any], **options: Any) -> list[Any]:
    return list(map(function, *iterables))


def display(*things: Any, **options: Any) -> Nothing:
    for thing in things:
        print(thing)
    return Nothing()


def as_text(data: Any = "", *args: Any, **options: Any) -> str:
    """A script may report its results in Markdown or HTML."""
    return str(data)


class Uploads(UserDict):
    """What Colab's files.upload() returns: the tables that were handed in."""

    def __init__(self, files: OwnFiles) -> None:
        tables = [own for own in files.files if TABLE.fullmatch(os.path.basename(own))]
        self.data = {own: files.content(own) for own in sorted(tables)}

    def __missing__(self, name: str) -> bytes:
        with open(name, "rb") as file:
            return file.read()

    def __iter__(self) -> Iterator[str]:
        """Code that takes the first upload, whatever its name, can mean only one table."""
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
    def __init__(self, packages: dict[str, dict[str, Any]]) -> None:
        """Each package, with the names that it and all its submodules have."""
        self.packages = packages

    def _names_in(self, module: str) -> dict[str, Any] | None:
        owners = [package for package in self.packages if f"{module}.".startswith(f"{package}.")]
        return self.packages[owners[0]] if owners else None

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name == "google":  # other packages live there too
            return PathFinder.find_spec(name) or ModuleSpec(name, None, is_package=True)
        if self._names_in(name) is None:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandInModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self._names_in(module.__name__) or {})


def install(files: OwnFiles) -> None:
    vars(builtins)["display"] = display  # notebooks have it without importing it
    sys.meta_path.insert(0, StandInImporter(stand_in_packages(files)))


def stand_in_packages(files: OwnFiles) -> dict[str, dict[str, Any]]:
    tqdm: dict[str, Any] = {
        **dict.fromkeys(["tqdm", "tqdm_notebook", "tqdm_gui", "tqdm_rich"], ProgressBar),
        **dict.fromkeys(["trange", "tnrange"], progress_range),
        **dict.fromkeys(["tmap", "thread_map", "process_map"], progress_map),
        "tenumerate": lambda iterable, start=0, **options: enumerate(iterable, start),
        "tzip": lambda *iterables, **options: zip(*iterables),
        "product": lambda *iterables, repeat=1, **options: product(*iterables, repeat=repeat),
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

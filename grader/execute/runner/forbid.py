"""Make what an exercise forbids fail where it is used.

Importing it is allowed, so that a comparison with scikit-learn at the end of a file costs nothing.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

# Always forbidden, since they hold the answers. The little that is loaded of them does not, and the runner needs it.
OURS = ("gdlab", "grader")


class Forbidden(BaseException):
    """Not an Exception, so that `except Exception` does not hide it."""


class Trap(ModuleType):
    """Stands in for a package, or anything in it, and objects to being called."""

    def __getattr__(self, name: str) -> "Trap":
        if name.startswith("__"):
            raise AttributeError(name)
        return type(self)(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise Forbidden(self.__name__)


class TrapImporter:
    def __init__(self, packages: Sequence[str], trap: type[Trap] = Trap) -> None:
        self.trap = trap
        self.prefixes = tuple(f"{package}." for package in packages)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if f"{name}.".startswith(self.prefixes) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.trap(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def forbid(packages: Sequence[str], calls: Sequence[str]) -> None:
    for package in [name for name in packages if name in sys.modules and name not in OURS]:
        for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
            del sys.modules[name]
        parent, _, child = package.rpartition(".")
        if parent in sys.modules:
            setattr(sys.modules[parent], child, Trap(package))
    sys.meta_path.insert(0, TrapImporter([*packages, *OURS]))
    for call in calls:
        module, _, function = call.rpartition(".")
        with suppress(ImportError, TypeError):  # it is not installed, or is a method of a built-in type
            setattr(resolve_name(module), function, Trap(call))

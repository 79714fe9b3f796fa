"""Make what an exercise forbids fail where it is used.

Importing it is allowed, so that a comparison with scikit-learn at the end of a file costs nothing.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any, Union

from grader.execute.executor import OUR_PACKAGES
from grader.execute.runner.patches import is_within, runner_patches


class Forbidden(BaseException):
    """Raised by a call of something forbidden. Not an Exception, so that `except Exception` does not hide it."""


class Trap(ModuleType):
    """Stands in for a package, or anything in it, and objects to being called."""

    def __getattr__(self, name: str) -> "Trap":
        # Once TensorFlow is imported, matplotlib calls its `is_tensor` on every list. That is no use of the learner's.
        is_for_matplotlib = (self.__name__, name) == ("tensorflow", "is_tensor")
        if name.startswith("__") or is_for_matplotlib:
            raise AttributeError(name)
        trap_class = type(self)
        return trap_class(f"{self.__name__}.{name}")

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        raise Forbidden(self.__name__)

    # Code may ask `isinstance(x, pd.DataFrame | pd.Series)` without using pandas, and so do gdlab and other libraries.
    def __instancecheck__(self, value: Any) -> bool:
        return False

    def __subclasscheck__(self, other: type) -> bool:
        return False

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007

    __ror__ = __or__


class TrapImporter:
    """Answers an import from any of these packages with a trap."""

    def __init__(self, packages: Sequence[str], trap_class: type[Trap] = Trap) -> None:
        self.packages = packages
        self.trap_class = trap_class

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not is_within(name, self.packages):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.trap_class(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        runner_patches.set_in_package(module.__name__, module)


def forbid(packages: Sequence[str], calls: Sequence[str]) -> None:
    """Put traps in place of these packages and these functions.

    gdlab's own packages are always forbidden, since they hold the answers. The little that is loaded of them
    does not, and the runner needs it, so that stays.
    """
    libraries = [package for package in packages if package not in OUR_PACKAGES]
    loaded = [package for package in libraries if package in sys.modules]
    runner_patches.hide_packages(libraries)
    for package in loaded:
        runner_patches.set_in_package(package, Trap(package))
    importer = TrapImporter([*packages, *OUR_PACKAGES])
    runner_patches.add_finder(importer, first=True)
    for call in calls:
        _forbid_call(call)


def _forbid_call(call: str) -> None:
    owner_name, _, function = call.rpartition(".")
    with suppress(ImportError, TypeError):  # it is not installed, or is a method of a built-in type
        owner = resolve_name(owner_name)
        runner_patches.set(owner, function, Trap(call))

"""Patch a library once it is imported, so that code that never imports it does not pay."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from grader.execute.runner.patches import runner_patches

PatchModule = Callable[[Any], None]


class PatchingFinder:
    """Finds a module as Python would, and patches it as soon as it has loaded."""

    def __init__(self) -> None:
        self.waiting: dict[str, list[PatchModule]] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.waiting:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            return spec
        load = spec.loader.exec_module

        def load_and_patch(module: ModuleType) -> None:
            load(module)
            if module.__name__ == name:  # one loader serves all the modules of a zip file
                for patch in self.waiting[name]:
                    patch(module)

        runner_patches.set(spec.loader, "exec_module", load_and_patch)
        return spec


finder = PatchingFinder()


def when_imported(name: str, patch: PatchModule) -> None:
    """Call `patch` with the module of this name: now if it is loaded, or else when it is."""
    if name in sys.modules:
        patch(sys.modules[name])
        return
    finder.waiting.setdefault(name, []).append(patch)
    if finder not in sys.meta_path:
        runner_patches.add_finder(finder, first=True)


def set_when_imported(module_name: str, attribute: str, value: Any) -> None:
    """Set an attribute of a module, or with a name such as "Popen.wait", of a class in it."""
    class_name, _, name = attribute.rpartition(".")

    def patch(module: Any) -> None:
        owner = getattr(module, class_name) if class_name else module
        runner_patches.set(owner, name, value)

    when_imported(module_name, patch)

"""Change a library once it is imported, so that code that never imports it does not pay."""

import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Patch = Callable[[Any], None]


class PatchingFinder:
    def __init__(self) -> None:
        self.waiting: dict[str, Patch] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in self.waiting else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_patch(module: ModuleType) -> None:
                load(module)
                self.waiting[name](module)

            spec.loader.exec_module = load_and_patch  # type: ignore[method-assign]
        return spec


finder = PatchingFinder()


def when_imported(name: str, patch: Patch) -> None:
    if name in sys.modules:
        patch(sys.modules[name])
        return
    finder.waiting[name] = patch
    if finder not in sys.meta_path:
        sys.meta_path.insert(0, finder)

"""Changes to the process that can be taken off, and put on again.

A sandbox's child ends with its process, and undoes nothing. But an executor may run the learner's code in the
grader's own process. Then the grader must find `open`, `sys.path` and all else as they were, after every request.
"""

import sys
from collections.abc import Callable, Hashable, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

ABSENT = object()  # the value of an attribute or an item that is not there


@dataclass
class Setting:
    """Something that has one value with the patches on, and another with them off."""

    read: Callable[[], Any]
    write: Callable[[Any], object]
    other_value: Any

    def swap(self) -> None:
        value = self.read()
        self.write(self.other_value)
        self.other_value = value


class Patches:
    """Makes changes, and remembers what was there before.

    >>> prices = {"tea": 2}
    >>> patches = Patches()
    >>> patches.set_item(prices, "tea", 3)
    >>> patches.suspend()
    >>> prices
    {'tea': 2}
    >>> patches.resume()
    >>> prices
    {'tea': 3}
    """

    def __init__(self) -> None:
        self._settings: dict[Hashable, Setting] = {}
        self._are_on = True

    def suspend(self) -> None:
        """Take the patches off, the last one first."""
        self._are_on = False
        for setting in reversed(self._settings.values()):
            setting.swap()

    def resume(self) -> None:
        """Put them on again, with the values that they had when they were taken off."""
        for setting in self._settings.values():
            setting.swap()
        self._are_on = True

    def undo(self) -> None:
        """Take them off for good, and be ready for new ones."""
        self.suspend()
        self._settings.clear()
        self._are_on = True

    def change(self, key: Hashable, read: Callable[[], Any], write: Callable[[Any], object], value: Any) -> None:
        """Change anything that can be read and written. `key` tells a second change of the same thing."""
        before = read()
        write(value)
        if key not in self._settings:
            self._settings[key] = Setting(read, write, before)

    def set(self, owner: Any, name: str, value: Any) -> None:
        """Set an attribute of a module, a class or an object."""
        read = partial(vars(owner).get, name, ABSENT)
        write = partial(_write_attribute, owner, name)
        self.change((id(owner), name), read, write, value)

    def set_item(self, mapping: MutableMapping[Any, Any], key: Hashable, value: Any) -> None:
        read = partial(mapping.get, key, ABSENT)
        write = partial(_write_item, mapping, key)
        self.change((id(mapping), key), read, write, value)

    def set_function(self, module: Any, name: str, replacement: Callable[..., Any]) -> None:
        """Replace a function that a library may keep, as `from os import stat` does.

        With the patches off, what the library kept calls the original.
        """
        original = getattr(module, name)

        def call(*args: Any, **kwargs: Any) -> Any:
            function = replacement if self._are_on else original
            return function(*args, **kwargs)

        self.set(module, name, call)

    def add_finder(self, finder: Any, *, first: bool) -> None:
        """Give `import` another way to find a module: before all the others, or as the last resort."""

        def write(is_present: bool) -> None:
            # Other finders stay: a library that adds one when it is imported needs it for good.
            if finder in sys.meta_path:
                sys.meta_path.remove(finder)
            if is_present:
                position = 0 if first else len(sys.meta_path)
                sys.meta_path.insert(position, finder)

        self.change(finder, lambda: finder in sys.meta_path, write, True)

    def set_in_package(self, name: str, module: Any) -> None:
        """Make a module an attribute of its package, if that is loaded. `import` would do so for good."""
        package, _, attribute = name.rpartition(".")
        if package in sys.modules:
            self.set(sys.modules[package], attribute, module)

    def hide_modules(self, find_modules: Callable[[], dict[str, Any]]) -> None:
        """Take some modules out of sys.modules. Any that are imported in their place go with the patches."""

        def write(modules: dict[str, Any]) -> None:
            for name in find_modules():
                del sys.modules[name]
            sys.modules.update(modules)

        self.change(find_modules, find_modules, write, {})

    def hide_packages(self, packages: Sequence[str]) -> None:
        self.hide_modules(partial(_loaded_modules_of, packages))


def is_within(module: str, packages: Sequence[str]) -> bool:
    """Whether a module is one of these packages, or lies in one.

    >>> is_within("scipy.linalg", ["scipy"]), is_within("scipyx", ["scipy"])
    (True, False)
    """
    prefixes = tuple(f"{package}." for package in packages)
    return f"{module}.".startswith(prefixes)


def _loaded_modules_of(packages: Sequence[str]) -> dict[str, Any]:
    loaded = [package for package in packages if package in sys.modules]
    if not loaded:  # as is usual, so a child need not read every name
        return {}
    names = [name for name in sys.modules if is_within(name, loaded)]
    return {name: sys.modules[name] for name in names}


def _write_attribute(owner: Any, name: str, value: Any) -> None:
    if value is ABSENT:
        with suppress(AttributeError):
            delattr(owner, name)
    else:
        setattr(owner, name, value)


def _write_item(mapping: MutableMapping[Any, Any], key: Hashable, value: Any) -> None:
    if value is ABSENT:
        mapping.pop(key, None)
    else:
        mapping[key] = value


runner_patches = Patches()  # all that the runner changes

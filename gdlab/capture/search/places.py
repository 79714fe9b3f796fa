"""Where a script keeps a value: a scope, and an expression to work out in it."""

import ast
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from gdlab.source.names import last_name

ScopeKey = CodeType | str  # stands for a function's locals, or for the globals of the module with this name
Namespaces = tuple[dict[str, Any], Any]  # globals and locals


class Place(NamedTuple):
    """An expression, such as self.w, in a scope."""

    scope: ScopeKey
    text: str
    is_slice: bool = False  # taken from the source, and so perhaps just a part of another place

    @property
    def name(self) -> str:
        """The last name: "w" for model.w[0]."""
        return name_of(self.text)

    @property
    def root(self) -> str:
        """The first name: "model" for model.w[0]."""
        before_dot = self.text.partition(".")[0]
        return before_dot.partition("[")[0]

    def read(self, namespaces: Namespaces) -> Any:
        return evaluate(self.text, namespaces)


def evaluate(text: str, namespaces: Namespaces) -> Any:
    return eval(compiled(text), *namespaces)


@cache
def compiled(text: str) -> CodeType:
    return compile(text, "<gdlab>", "eval")


@cache
def name_of(text: str) -> str:
    """The last name of an expression, as the source spells it."""
    name = text
    if not text.isidentifier():
        tree = ast.parse(text, mode="eval")
        name = last_name(tree.body)
    if name.startswith("_") and "__" in name:  # Python stores a class's __w as _Model__w
        return name[name.find("__") :]
    return name

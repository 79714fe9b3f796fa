"""Read the options with which a user points at the variables."""

import ast

from gdlab.capture.search.probe import Pointers
from gdlab.errors import InputError


def pointers_from(theta: str | None, x: str | None, y: str | None) -> Pointers:
    """The expressions in --theta, --x and --y.

    >>> pointers_from("w, p['b']", "data[:,0]", "data[:,1]")
    Pointers(theta=('w', "p['b']"), X=('data[:, 0]',), y='data[:, 1]')
    """
    if (x is None) != (y is None):
        raise InputError("Only one of x and y is named.", "Name both, or neither.")
    targets = expressions(y)
    if len(targets) > 1:
        raise InputError(f"y is given as {y!r}.", "Name one column.")
    target = targets[0] if targets else None
    return Pointers(expressions(theta), expressions(x), target)


def expressions(text: str | None) -> tuple[str, ...]:
    """The distinct expressions between the commas, each in Python's standard spelling."""
    if text is None:
        return ()
    try:
        node = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        raise InputError(
            f"{text!r} is not a Python expression.",
            "Write it as the loop would: b,w or self.weights or data[:,0].",
        ) from None
    items = [node]
    if isinstance(node, ast.Tuple):
        items = node.elts
    texts = [ast.unparse(item) for item in items]
    return tuple(dict.fromkeys(texts))

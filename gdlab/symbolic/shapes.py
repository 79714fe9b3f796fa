"""The sizes of X at which formulas are compared entry by entry."""

from collections.abc import Sequence

# (n, d): rows and columns. None is square, so a missing transpose shows. No product of powers of
# n, n − 1 and d is the same at all three, so a stray factor can be named.
SHAPES = [(3, 2), (4, 2), (5, 3)]


def describe(shapes: Sequence[Sequence[int]]) -> str:
    """
    >>> describe([(3, 2), (5, 3)])
    'X of 3×2 and 5×3'
    """
    *others, last = [f"{n}×{d}" for n, d in shapes]
    return f"X of {', '.join(others)} and {last}" if others else f"X of {last}"

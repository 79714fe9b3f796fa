"""The sizes of X at which formulas are compared entry by entry."""

from collections.abc import Sequence

from gdlab.text import with_and

# (n, d): rows and columns. None is square, so a missing transpose shows. No product of powers of
# n, n − 1 and d is the same at all three, so a stray factor can be named.
SHAPES = [(3, 2), (4, 2), (5, 3)]
ONE_FEATURE_SHAPES = [(3, 2), (4, 2), (5, 2)]  # for code that takes a flat x, with a slope and a bias


def describe_shapes(shapes: Sequence[Sequence[int]]) -> str:
    """The shapes in words.

    >>> describe_shapes([(3, 2), (5, 3)])
    'X of 3×2 and 5×3'
    """
    sizes = [f"{n}×{d}" for n, d in shapes]
    return f"X of {with_and(sizes)}"

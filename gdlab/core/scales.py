"""The scales that courses put in front of a cost or a gradient.

They are apart from the objective so that the grader's sandbox can load them, and yet hold no answers.
"""

from typing import Any, Literal

# What stands in front of a sum over n rows. Courses differ.
Scale = Literal["2/n", "1/n", "1/(2n)", "2", "1", "1/2"]

# Each scale's constant, and whether it is also divided by n.
SCALES: dict[Scale, tuple[float, bool]] = {
    "2/n": (2.0, True),
    "1/n": (1.0, True),
    "1/(2n)": (0.5, True),
    "2": (2.0, False),
    "1": (1.0, False),
    "1/2": (0.5, False),
}


def factor(scale: Scale, n: Any) -> Any:
    """The number that a scale stands for, with n rows.

    >>> factor("2/n", 5), factor("1/(2n)", 5), factor("1/2", 5)
    (0.4, 0.1, 0.5)
    """
    constant, is_per_row = SCALES[scale]
    return constant / n if is_per_row else constant

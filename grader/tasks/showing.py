"""A value written out for a person."""

from typing import Any

import numpy as np

from grader.execute.runner.arguments import generator_seed, is_generator_input

BRIEF = 8  # entries along an axis, in a student's feedback
FULL = 1_000  # ... and in the evidence for staff


def written(value: Any, most: int = BRIEF, digits: int = 8) -> str:
    """An input or a result, with at most `most` entries along each axis.

    >>> written(np.arange(20.0) / 2)
    '[0, 0.5, 1, 1.5, … 16 more]'
    """
    if is_generator_input(value):
        return f"np.random.default_rng({generator_seed(value)})"
    if isinstance(value, np.ndarray) and value.ndim:
        return written_array(value, most, digits)
    if isinstance(value, np.ndarray | np.number | float):
        return format(value, f".{digits}g" if most <= BRIEF else "")
    return repr(value)[:200]


def written_array(array: np.ndarray, most: int, digits: int) -> str:
    shown = len(array)
    if shown > most:
        shown = most // 2
    items = [written(item, most, digits) for item in array[:shown]]
    if shown < len(array):
        items.append(f"… {len(array) - shown} more")
    return f"[{', '.join(items)}]"


def compared(name: str, actual: Any, expected: Any) -> list[str]:
    """Two aligned lines: what the learner gets, and what is right. `name` may be empty."""
    label = f"{name} = " if name else ""
    return [f"you get   {label}{written(actual)}", f"expected  {label}{written(expected)}"]

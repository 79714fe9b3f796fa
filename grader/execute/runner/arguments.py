"""A case's inputs, which travel as plain data, and the arguments that the learner's function gets for them."""

from typing import Any

import numpy as np

GENERATOR_TAG = "<random generator>"


def generator_input(seed: int) -> dict[str, int]:
    """The input that stands for numpy.random.default_rng(seed), since a generator is not plain data."""
    return {GENERATOR_TAG: seed}


def is_generator_input(value: Any) -> bool:
    """
    >>> is_generator_input(generator_input(7)), is_generator_input({"generator": 7})
    (True, False)
    """
    return isinstance(value, dict) and GENERATOR_TAG in value


def generator_seed(value: dict[str, int]) -> int:
    return value[GENERATOR_TAG]


def argument_for(value: Any) -> Any:
    """What to pass for an input. An array is copied, so that a change to it can be seen."""
    if is_generator_input(value):
        return np.random.default_rng(generator_seed(value))
    if isinstance(value, np.ndarray):
        return value.copy()
    return value


def was_changed(value: Any, argument: Any) -> bool:
    """Whether a call changed the array that it was passed for this input."""
    if not isinstance(value, np.ndarray):
        return False
    if value.shape != argument.shape:
        return True
    return value.tobytes() != argument.tobytes()

"""A case's inputs, which travel as plain data, and the arguments that the learner's function gets for them."""

from typing import Any

import numpy as np

from grader.execute.messages import encode
from grader.records.structures import NotOrdinary, packed, unpacked

GENERATOR_TAG = "<random generator>"
STRUCTURE_TAG = "<structure>"
SEED_TAG = "<seed>"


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


def structure_input(value: Any) -> dict[str, Any]:
    """The input that stands for a list, a dict, a DataFrame or the like."""
    return {STRUCTURE_TAG: packed(value)}


def is_structure_input(value: Any) -> bool:
    return isinstance(value, dict) and STRUCTURE_TAG in value


def input_size(value: Any) -> int:
    """About how many numbers or texts it holds."""
    if is_structure_input(value):
        return input_size(value[STRUCTURE_TAG])
    return sum(map(input_size, value[1:])) if isinstance(value, list) else int(np.size(value))


def seed_input(seed: int) -> dict[str, int]:
    """A last input that is no argument: it seeds the random numbers for one call."""
    return {SEED_TAG: seed}


def without_seed(inputs: list[Any]) -> tuple[list[Any], int | None]:
    if inputs and isinstance(inputs[-1], dict) and SEED_TAG in inputs[-1]:
        return inputs[:-1], inputs[-1][SEED_TAG]
    return inputs, None


def argument_for(value: Any, as_pandas: bool = True) -> Any:
    """What to pass for an input. It is a copy, so that a change to it can be seen."""
    if is_generator_input(value):
        return np.random.default_rng(generator_seed(value))
    if is_structure_input(value):
        return unpacked(value[STRUCTURE_TAG], as_pandas)
    if isinstance(value, np.ndarray):
        return value.copy()
    return value


def was_changed(value: Any, argument: Any) -> bool:
    """Whether a call changed what it was passed for this input."""
    if is_structure_input(value):
        try:
            return encode(packed(argument)) != encode(value[STRUCTURE_TAG])
        except NotOrdinary:
            return True
    if not isinstance(value, np.ndarray):
        return False
    if value.shape != argument.shape:
        return True
    return value.tobytes() != argument.tobytes()

"""The two labels of a logistic model, as 0 and 1. They may be numbers or text."""

from typing import Any

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.labels import quoted_names
from gdlab.errors import InputError


def classes_in(labels: Any, name: str) -> list[str]:
    """The two labels: the smaller number first, or the word that comes first in the alphabet.

    >>> classes_in(["Yes", "no", "Yes"], "y"), classes_in([10, 2.0], "y"), classes_in([True, False], "y")
    (['no', 'Yes'], ['2', '10'], ['0', '1'])
    """
    values, _ = distinct_labels(labels, name)
    if len(values) != 2:
        shown = quoted_names([text_of(value) for value in values[:6]], most=5)
        cause = f"{name!r} has {len(values):,} different values: {shown}."
        raise InputError(cause, "Logistic regression needs just two classes. Choose another target, or merge some.")
    if not any(isinstance(value, str) for value in values):
        return [text_of(value) for value in values]
    return sorted(map(text_of, values), key=str.casefold)


def class_numbers(labels: Any, classes: list[str], name: str) -> Array:
    """0 or 1 for each label."""
    values, places = distinct_labels(labels, name)
    for text in map(text_of, values):
        if text not in classes:
            raise InputError(f"{name} has the label {text!r}.", f"The model knows only {quoted_names(classes)}.")
    numbers = np.array([classes.index(text_of(value)) for value in values], dtype=float)
    return numbers[places].reshape(np.shape(labels))


def distinct_labels(labels: Any, name: str) -> tuple[list[Any], Array]:
    """The labels in order, each once, and each row's place among them."""
    remedy = "Give each row one label, and drop any row that has none."
    try:
        values, places = np.unique(np.asarray(labels), return_inverse=True)
        has_gap = any(value is None or value != value or value == "nan" for value in values.tolist())
    except (TypeError, ValueError):
        raise InputError(f"{name} has a gap, or mixes numbers and text.", remedy) from None
    if has_gap:
        raise InputError(f"{name} has a gap.", remedy)
    return values.tolist(), places.ravel()


def text_of(label: Any) -> str:
    return f"{label:.15g}" if isinstance(label, int | float) else str(label)

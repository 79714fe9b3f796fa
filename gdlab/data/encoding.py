"""How raw rows become a model's features. A fitted model remembers it, so that new rows are read in the same way.

A number stays as it is. A category becomes a column of 0 and 1 for each level but the first. Powers come last.
"""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from gdlab.core.objective import Array
from gdlab.errors import InputError

MAX_DEGREE = 30
MAX_POWERS = 5_000
MAX_CELLS = 200_000_000  # of X


class Input(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A column of the raw data that the model uses."""

    name: str
    levels: list[str] = []  # of a category, the baseline first

    @property
    def feature_names(self) -> list[str]:
        if not self.levels:
            return [self.name]
        return [f"{self.name}={level}" for level in self.levels[1:]]


class Encoding(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    inputs: list[Input]
    powers: list[list[int]] = []  # each is the product of the plain features in these places
    unnamed_columns: list[str] = []  # of a file with no header: what all its columns were called, in order

    @property
    def plain_names(self) -> list[str]:
        """The features before any power is taken."""
        return [name for column in self.inputs for name in column.feature_names]

    @property
    def feature_names(self) -> list[str]:
        plain = self.plain_names
        return plain + [power_name([plain[j] for j in places]) for places in self.powers]

    def plain_features(self, columns: list[Array]) -> Array:
        """From a column for each input, where a category's holds the number of its level. A gap stays NaN."""
        features = np.empty((len(columns[0]), len(self.plain_names)), order="F")
        places = iter(features.T)
        for column, values in zip(self.inputs, columns):
            if not column.levels:
                next(places)[:] = values
            for level in range(1, len(column.levels)):
                next(places)[:] = np.where(np.isnan(values), np.nan, values == level)
        return features

    @np.errstate(all="ignore")
    def with_powers(self, plain: Array) -> Array:
        if not self.powers:
            return plain
        if len(plain) * len(self.powers) > MAX_CELLS:
            raise InputError(f"With its powers, X would have over {MAX_CELLS:,} entries.", "Use a lower degree.")
        products = [plain[:, places].prod(axis=1) for places in self.powers]
        return np.asfortranarray(np.column_stack([plain, *products]))

    def up_to_degree(self, degree: int, plain: Array) -> "Encoding":
        """With every power and product of the numbers, up to this degree. A column of two values is left alone."""
        is_quantity = [len(np.unique(column)) > 2 for column in plain.T]
        places = np.flatnonzero(is_quantity).tolist()
        if not places:
            raise InputError("No feature has more than two values, so a power adds nothing.", "Leave out the degree.")
        if degree > MAX_DEGREE or comb(len(places) + degree, degree) > MAX_POWERS:
            cause = f"Degree {degree} is too high for these features."
            raise InputError(cause, f"The limits are degree {MAX_DEGREE}, and {MAX_POWERS:,} powers and products.")
        powers: list[list[int]] = []
        for size in range(2, degree + 1):
            powers += map(list, combinations_with_replacement(places, size))
        return replace(self, powers=powers)


def power_name(factors: list[str]) -> str:
    """
    >>> power_name(["size", "size", "beds"])
    'size^2*beds'
    """
    counts = Counter(factors)
    return "*".join(name if count == 1 else f"{name}^{count}" for name, count in counts.items())

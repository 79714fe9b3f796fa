"""NumPy's ways to build a vector, with which a formula keeps the bias out of its penalty."""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from gdlab.core.objective import Array
from gdlab.symbolic.reading.arithmetic import MAX_ENTRIES, Arithmetic, too_large, whole_number
from gdlab.symbolic.reading.vocabulary import UnreadableFormula


class ArrayBuilding(Arithmetic):
    """The operations that make arrays, under NumPy's names."""

    def join(self, *pieces: Array) -> Array:
        """Numbers and vectors, end to end. The result is a column if any of them is one."""
        if not pieces or any(piece.ndim == 2 and piece.shape[1] > 1 for piece in pieces):
            raise UnreadableFormula("The formula joins arrays that are not vectors, which gdlab does not know.")
        joined = np.concatenate([piece.ravel() for piece in pieces])
        is_column = any(piece.ndim == 2 for piece in pieces)
        return self.array(joined[:, None] if is_column else joined)

    def append(self, a: Array, b: Array) -> Array:
        return self.join(a.ravel(), b.ravel())

    def insert(self, a: Array, place: Array, b: Array) -> Array:
        before, after = np.split(a.ravel(), [whole_number(place)])
        return self.join(before, b.ravel(), after)

    def arange(self, size: Array) -> Array:
        return self._from_size(np.arange, size)

    def ones(self, size: Array) -> Array:
        return self._from_size(np.ones, size)

    def zeros(self, size: Array) -> Array:
        return self._from_size(np.zeros, size)

    def eye(self, size: Array) -> Array:
        return self._from_size(np.eye, size)

    def diag(self, a: Array) -> Array:
        if a.ndim != 1:
            raise UnreadableFormula("The formula takes diag of what is not a vector, which gdlab does not know.")
        return self.multiply(self.eye(self.number(len(a))), a)

    def compare(self, holds: Callable[[Fraction, int], bool], a: Array, b: Array) -> Array:
        """1 where a comparison holds, and 0 where it does not."""
        return self._map_numbers(lambda gap: int(holds(gap, 0)), self.subtract(a, b), "a comparison")

    def where(self, condition: Array, a: Array, b: Array) -> Array:
        chosen = self._map_numbers(lambda number: int(number != 0), condition, "a comparison")
        others = self.subtract(self.number(1), chosen)
        return self.add(self.multiply(chosen, a), self.multiply(others, b))

    def _from_size(self, make: Callable[[int], Array], size: Array) -> Array:
        count = whole_number(size)
        if count > MAX_ENTRIES:
            raise too_large(f"an array in it has more than {MAX_ENTRIES} entries")
        numbers = make(max(count, 0))
        entries = [self._constant(int(number)) for number in numbers.flat]
        return self.array(np.array(entries, dtype=object).reshape(numbers.shape))

"""Find the columns of a matrix that can be computed, exactly or nearly, from its other columns."""

from collections.abc import Iterator

import numpy as np

from gdlab.core.objective import Array

# How much of a column, as a share of its length, the other columns cannot explain.
ROUNDING_ONLY = 1e-10  # it adds nothing, so many thetas fit equally well
NEARLY_NOTHING = 0.03  # they explain 99.9% of its variance


def triangular(matrix: Array) -> Array:
    """The R of QR: a small triangle whose columns have the same lengths and angles as the matrix's.

    Its diagonal holds how much of each column the columns before it leave unexplained.
    """
    R = np.linalg.qr(matrix, mode="r")
    return np.asarray(R)


def column_lengths(matrix: Array) -> Array:
    return np.linalg.norm(matrix, axis=0)


def dependent_columns(X: Array, tolerance: float) -> Iterator[tuple[int, list[int]]]:
    """Each column that adds less than `tolerance` to those before it, and the ones that it can be made from.

    X needs at least as many rows as columns, and no column of zeros.
    """
    unit_columns = X / column_lengths(X)
    if is_clearly_independent(unit_columns, tolerance):
        return
    kept = list(range(X.shape[1]))
    R = triangular(unit_columns)
    while True:
        unexplained = np.abs(R.diagonal())
        dependent = np.flatnonzero(unexplained < tolerance)
        if len(dependent) == 0:
            return
        j = int(dependent[0])
        sources = [kept[source] for source in sources_of(R, j)]
        yield kept[j], sources

        del kept[j]
        other_columns = np.delete(R, j, axis=1)
        R = triangular(other_columns)


def is_clearly_independent(unit_columns: Array, tolerance: float) -> bool:
    """A quick test, which spares most data the slower QR."""
    cosines = unit_columns.T @ unit_columns
    smallest = np.linalg.eigvalsh(cosines)[0]
    return bool(smallest > max(1e-9, tolerance**2))


def sources_of(R: Array, j: int) -> Array:
    """The earlier columns that have a real part in making column j."""
    earlier_columns = R[:j, :j]
    column = R[:j, j]
    weights = np.linalg.solve(earlier_columns, column)
    sizes = np.abs(weights)
    largest = sizes.max()
    # What is left unexplained gives any column a little weight.
    unexplained = abs(R[j, j])
    by_chance = min(unexplained, largest / 2)
    threshold = max(by_chance, 1e-6 * largest)
    return np.flatnonzero(sizes > threshold)

"""The calls to NumPy and pandas. Each raises ValueError if the lines make no table for it."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from gdlab.core.objective import Array
from gdlab.data.tables.bulk.lines import Stretch
from gdlab.data.tables.columns import COMMON_GAPS
from gdlab.data.tables.delimited import BLANKS, text_rows

FEWEST_BYTES_FOR_PANDAS = 2_000_000  # the careful route reads this much in the time that pandas takes to import


class ReadNumbers(NamedTuple):
    values: Array  # NaN marks a gap
    has_no_mark: bool  # if it is known that none was written with a decimal mark


# For each column: its numbers, or its text, or None for a column that was expected to hold numbers and does not.
ReadColumn = ReadNumbers | list[str] | None


def read_stretch(stretch: Stretch, is_text: list[bool], mark: str) -> list[ReadColumn]:
    if _is_for_pandas(stretch):
        return _read_with_pandas(stretch, is_text, mark)
    values = np.loadtxt(
        io.BytesIO(b"".join(stretch.pieces)),
        delimiter=None if stretch.delimiter == BLANKS else stretch.delimiter,
        comments=None,
        quotechar='"',
        encoding="utf-8",
        ndmin=2,
    )
    if values.shape != (len(stretch.lines), len(is_text)):
        raise ValueError("these are not the table's rows")
    return [ReadNumbers(column, has_no_mark=False) if np.isfinite(column).all() else None for column in values.T]


def read_cells(stretch: Stretch, j: int) -> list[str]:
    """Column j as it is written."""
    if not _is_for_pandas(stretch):
        return [row.cells[j] for row in text_rows(b"".join(stretch.pieces), stretch.delimiter)]
    return _stripped([frame[j] for frame in _frames(stretch, usecols=[j], dtype=object, na_filter=False)])


def _is_for_pandas(stretch: Stretch) -> bool:
    """Otherwise it is for NumPy, which reads only numbers with no gaps."""
    return sum(map(len, stretch.pieces)) >= FEWEST_BYTES_FOR_PANDAS and find_spec("pandas") is not None


def _read_with_pandas(stretch: Stretch, is_text: list[bool], mark: str) -> list[ReadColumn]:
    frames = _frames(
        stretch,
        dtype={j: object for j, text in enumerate(is_text) if text},
        na_values={j: COMMON_GAPS for j, text in enumerate(is_text) if not text},
        keep_default_na=False,
        decimal=mark,
        dtype_backend="numpy_nullable",  # whole numbers stay whole beside a gap
    )
    if sum(map(len, frames)) != len(stretch.lines) or any(frame.shape[1] != len(is_text) for frame in frames):
        raise ValueError("these are not the table's rows")
    columns = [[frame[j] for frame in frames] for j in range(len(is_text))]
    return [_stripped(parts) if text else _numbers(parts) for parts, text in zip(columns, is_text)]


def _frames(stretch: Stretch, **options: Any) -> list[Any]:
    import pandas

    if tuple(map(int, pandas.__version__.split(".")[:2])) < (3, 1):
        options["float_precision"] = "round_trip"  # or the last digit may be off
    separator = r"\s+" if stretch.delimiter == BLANKS else stretch.delimiter

    def read(piece: memoryview) -> Any:
        source = io.BytesIO(piece)
        return pandas.read_csv(source, sep=separator, header=None, skipinitialspace=True, low_memory=False, **options)

    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(read, stretch.pieces))


def _numbers(parts: list[Any]) -> ReadNumbers | None:
    kinds = {part.dtype.kind for part in parts}
    if not kinds <= {"i", "f"}:
        return None
    values = np.concatenate([_with_nan_for_gaps(part) for part in parts], dtype=float)
    return None if np.isinf(values).any() else ReadNumbers(values, has_no_mark=kinds == {"i"})


def _with_nan_for_gaps(part: Any) -> Any:
    return part.to_numpy(float, na_value=np.nan) if part.hasnans else part.to_numpy(part.dtype.numpy_dtype)


def _stripped(parts: list[Any]) -> list[str]:
    cells: list[str] = []
    for part in parts:
        cells += map(str.strip, part.tolist())
    return cells

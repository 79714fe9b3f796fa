"""The inputs that the YAML writes as Python, or as a table."""

import ast
import io
import warnings
from pathlib import Path
from typing import Any

from gdlab.errors import InputError
from gdlab.text import decode
from grader.exercise.spec import MadeInput

MAX_LITERAL = 200_000  # characters
MAX_TABLE_BYTES = 5 * 2**20


def literal_value(text: str) -> Any:
    """
    >>> literal_value("[(1, 'a'), {2: None}]")
    [(1, 'a'), {2: None}]
    """
    if len(text) > MAX_LITERAL:
        raise InputError(f"a literal has at most {MAX_LITERAL:,} characters.", "Use a smaller one.")
    try:
        return ast.literal_eval(text.strip())
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        remedy = "Write numbers, texts in quotes, None, lists, tuples, dicts and sets, and no names or calls."
        raise InputError("this is not a Python literal.", remedy) from None


def table_value(made: MadeInput, contents: dict[str, bytes]) -> Any:
    """A DataFrame, or one column of it as a Series. `contents` has the files that tables are read from."""
    import pandas as pd

    try:
        frame = read_csv(contents[made.table]) if isinstance(made.table, str) else pd.DataFrame(made.table)
    except (ValueError, pd.errors.ParserWarning) as error:
        remedy = "Give each row a cell for each column, under one row of names."
        raise InputError(f"this table cannot be read: {' '.join(str(error).split()).rstrip('.')}.", remedy) from None
    for name in filter(None, [made.index if isinstance(made.index, str) else None, made.column]):
        if name not in frame.columns:
            raise InputError(f"the table has no column `{name}`.", f"It has: {', '.join(frame.columns)}.")
    if isinstance(made.index, str):
        frame = frame.set_index(made.index)
    elif made.index is not None:
        if len(made.index) != len(frame):
            raise InputError(f"`index` has {len(made.index)} labels for {len(frame)} rows.", "Give each row one.")
        frame.index = pd.Index(made.index)
    return frame[made.column] if made.column else frame


def read_csv(content: bytes) -> Any:
    """As a student's own `pandas.read_csv` would, but in any encoding and with any usual delimiter."""
    import pandas as pd

    from gdlab.data.tables.delimited import find_delimiter

    text = decode(content)
    delimiter = find_delimiter(text[:20_000])
    delimiter = delimiter if delimiter in (";", "\t", "|") else ","
    decimal = "," if delimiter == ";" and "," in text and "." not in text else "."
    with warnings.catch_warnings():
        warnings.simplefilter("error", pd.errors.ParserWarning)  # such as rows that are wider than their names
        return pd.read_csv(io.StringIO(text), sep=delimiter, decimal=decimal, index_col=False)


def table_path(name: str, folders: list[Path]) -> Path | None:
    """Where a table's file is, in the first of these folders that has it."""
    return next((folder / name for folder in folders if (folder / name).is_file()), None)

"""A value written out for a person."""

from itertools import islice
from typing import Any

import numpy as np

from grader.execute.runner.arguments import argument_for, generator_seed, is_generator_input, is_structure_input
from grader.records.outcome import Value
from grader.records.structures import Table

BRIEF = 8  # entries along an axis, in a student's feedback
FULL = 1_000  # ... and in the evidence for staff
MOST_PER_ITEM = 200  # characters
MOST_PER_CELL = 20  # ... of a text in a table, for a student


def written(value: Any, most: int = BRIEF, digits: int = 8) -> str:
    """An input or a result, with at most `most` entries along each axis.

    >>> written(np.arange(20.0) / 2)
    '[0, 0.5, 1, 1.5, … 16 more]'
    """
    if is_generator_input(value):
        return f"np.random.default_rng({generator_seed(value)})"
    if is_structure_input(value):
        value = argument_for(value, as_pandas=False)
    if isinstance(value, Table):
        return written_table(value, most, digits)
    if isinstance(value, dict):
        texts = [f"{written(key, most)}: {written(value[key], most, digits)}" for key in islice(value, most)]
        return f"{{{written_items(texts, len(value), most)}}}"
    if isinstance(value, list | tuple | set | frozenset) or (isinstance(value, np.ndarray) and value.ndim):
        return written_sequence(value, most, digits)
    if isinstance(value, np.str_):
        return repr(str(value))[:200]
    if isinstance(value, np.ndarray) and value.dtype.kind not in "biuf":
        return written(value.item(), most, digits)
    if isinstance(value, int) and value.bit_length() > 600:
        return f"a whole number of about {value.bit_length() * 0.30103:,.0f} digits"
    if isinstance(value, np.ndarray | np.number | float):
        return format(value, f".{digits}g" if most <= BRIEF else "")
    return repr(value)[:200]


def written_sequence(items: Any, most: int, digits: int) -> str:
    is_set = isinstance(items, set | frozenset)
    first_items = islice(sorted(items, key=repr) if is_set else items, most)
    text = written_items([written(item, most, digits) for item in first_items], len(items), most)
    if is_set:
        return f"{{{text}}}" if items else "set()"
    if isinstance(items, tuple):
        return f"({text},)" if len(items) == 1 else f"({text})"
    return f"[{text}]"


def written_items(texts: list[str], count: int, most: int) -> str:
    """The first few of so many items."""
    if count > most:
        texts = [*texts[: most // 2], f"… {count - most // 2} more"]
    text = ", ".join(texts)
    return text if len(text) <= most * MOST_PER_ITEM else f"{text[: most * MOST_PER_ITEM]}…"


def written_table(table: Table, most: int, digits: int) -> str:
    """As the Python that would make it."""
    cells = [with_short_texts(column) if most <= BRIEF else column for column in table.columns]
    columns = cells[0] if table.is_series else dict(zip(map(hashable, table.names), cells))
    text = written(columns, most, digits)
    if written(table.index, most) != written(np.arange(len(table.index)), most):
        text += f", index={written(table.index, most, digits)}"
    return f"{'Series' if table.is_series else 'DataFrame'}({text})"


def with_short_texts(cells: Any) -> list[Any]:
    is_long = [isinstance(cell, str) and len(cell) > MOST_PER_CELL for cell in cells]
    return [f"{cell[:MOST_PER_CELL]}…" if cut else cell for cell, cut in zip(cells, is_long)]


def hashable(name: Any) -> Any:
    return name if isinstance(name, str | int) else written(name)


def written_value(value: Value, most: int = BRIEF) -> str:
    return value.data if value.kind == "other" else written(value.as_python(as_pandas=False), most)


def compared(name: str, actual: Any, expected: Any) -> list[str]:
    """Two aligned lines: what the learner gets, and what is right. `name` may be empty."""
    label = f"{name} = " if name else ""
    return [f"you get   {label}{written(actual)}", f"expected  {label}{written(expected)}"]

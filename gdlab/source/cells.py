"""A file's bytes as cells of lines. A script is one cell."""

import json
import re
from typing import Any, NamedTuple

from gdlab.errors import InputError
from gdlab.source.recovery import TooMuch
from gdlab.text import decode, with_plain_newlines

MAX_CELLS = 10_000

NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|nbformat|metadata)"')
SAVE_AGAIN = "Open it in Jupyter or Colab and download it again as .ipynb."


class Cell(NamedTuple):
    """One cell of a notebook, or a whole script, which has no number."""

    lines: list[str]
    number: int | None = None  # counted from the top of the notebook, text cells included
    is_code: bool = True


def is_notebook(name: str, data: bytes) -> bool:
    """Whether a file is a notebook, by its name or its content. Renaming one to .py does not make it a script."""
    return name.lower().endswith(".ipynb") or NOTEBOOK_START.match(data) is not None


def script_cell(data: bytes) -> Cell:
    return Cell(_lines(decode(data)))


def notebook_cells(name: str, data: bytes) -> list[Cell]:
    """A notebook's cells. The kernel's name, the outputs and the format's minor version do not matter."""
    try:
        notebook = json.loads(data, strict=False)
    except ValueError as error:
        reason = f"its JSON is damaged: {error}" if data.strip() else "it is empty"
        raise InputError(f"{name} is not a notebook: {reason}.", SAVE_AGAIN) from None
    except RecursionError:
        raise InputError(f"{name} is not a notebook: its JSON nests too deeply.", SAVE_AGAIN) from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError(f"{name} is not a notebook of format 4: it has no list of cells.", SAVE_AGAIN)
    if len(cells) > MAX_CELLS:
        raise TooMuch(f"has more than {MAX_CELLS:,} cells", "Delete those you do not need.")
    return [_cell(name, number, cell) for number, cell in enumerate(cells, 1)]


def _cell(name: str, number: int, cell: Any) -> Cell:
    try:
        text = "".join(cell.get("source") or "")
        is_code = cell["cell_type"] == "code"
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"Cell {number} of {name} is damaged.", SAVE_AGAIN) from None
    return Cell(_lines(text), number, is_code)


def _lines(text: str) -> list[str]:
    """Split where Python does, and drop what it refuses anywhere: NULs and halves of surrogate pairs."""
    text = re.sub("[\0\ud800-\udfff]", "", text)
    text = with_plain_newlines(text)
    return text.removesuffix("\n").split("\n")

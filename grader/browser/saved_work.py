"""A script or a notebook that the learner loads, as text for the editor."""

import ast
import re
from base64 import b64decode

from gdlab.errors import InputError
from gdlab.source import MAX_CODE
from gdlab.source.cells import is_notebook, notebook_cells
from gdlab.source.magics import python_lines
from gdlab.text import decode, with_plain_newlines
from grader.browser.replies import WorkReply

MAX_BYTES = 20_000_000  # a notebook's outputs included
CHOOSE_AGAIN = "Choose the .py or .ipynb file that holds your work."
OWN_STATEMENT = re.compile(r"import gdlab|(gdlab\.\w+|check|hint)\(.*\)")  # as ast.unparse writes it


def read_work(name: str, base64: str) -> WorkReply:
    if len(base64) * 3 // 4 > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 10**6} MB.", "Clear its outputs, and save it again.")
    data = b64decode(base64)
    if is_notebook(name, data):
        code = notebook_code(name, data)
    elif name.lower().endswith((".py", ".txt")):
        code = with_plain_newlines(decode(data))
    else:
        raise InputError(f"{name} is neither a script nor a notebook.", CHOOSE_AGAIN)

    if "\0" in code:
        raise InputError(f"{name} is not text.", CHOOSE_AGAIN)
    if not code.strip():
        raise InputError(f"{name} holds no code.", CHOOSE_AGAIN)
    if len(code) > MAX_CODE:
        raise InputError(f"{name} holds more than {MAX_CODE // 10**6} MB of code.", CHOOSE_AGAIN)
    return WorkReply(code)


def notebook_code(name: str, data: bytes) -> str:
    """The code cells one after another, as plain Python."""
    texts = []
    for cell in notebook_cells(name, data):
        text = "\n".join(cell.lines)
        if cell.is_code and text.strip() and not is_own_cell(text):
            lines = python_lines(cell.lines, in_notebook=True)
            texts.append("\n".join(lines).strip("\n"))
    return "\n\n\n".join(texts) + "\n"


def is_own_cell(text: str) -> bool:
    """Whether a cell only sets gdlab up, or does in a notebook what the page's buttons and pictures do.

    >>> is_own_cell('# Stuck?\\n# hint("line")'), is_own_cell('import gdlab\\ngdlab.run_lab("line")')
    (True, True)
    >>> is_own_cell("# my notes"), is_own_cell('check("line")\\nx = 1')
    (False, False)
    """
    if "def set_up_gdlab(" in text:
        return True
    try:
        statements = [ast.unparse(node) for node in ast.parse(text).body]
    except (SyntaxError, RecursionError, MemoryError):
        return False
    if not statements:
        return '# hint("' in text
    return all(map(OWN_STATEMENT.fullmatch, statements))

"""What a file's name says: whether it is code or paperwork, and what it was called before it was copied."""

import re
from pathlib import PurePosixPath

from grader.submission.items import Item
from grader.submission.paths import COPY_MARK

# A script or a notebook. Some browsers add .txt or .json to one that they save.
CODE = re.compile(r"(?P<stem>.+?)(?P<suffix>\.py|\.ipynb)(\.txt|\.json)?", re.IGNORECASE)
PAPERWORK = re.compile(r".*\.(csv|tsv|xlsx?|json|ya?ml|toml|md|log)|(readme|index|requirements)\b.*", re.IGNORECASE)


def is_code(item: Item) -> bool:
    return CODE.fullmatch(item.name) is not None


def is_paperwork(item: Item) -> bool:
    """Whether this is a file such as a class list or a README, which is no student's work."""
    if item.has_children or is_code(item):
        return False
    return PAPERWORK.fullmatch(item.name) is not None


def file_name(path: str) -> str:
    """The last part of a path."""
    return PurePosixPath(path).name


def code_stem(path: str) -> str:
    """The name of a script or notebook in lower case, less its suffix and the marks of a copy. "" for other files.

    >>> code_stem("lab/Multivariate (1)-2.py"), code_stem("report.pdf")
    ('multivariate', '')
    """
    match = CODE.fullmatch(file_name(path))
    if not match:
        return ""
    return COPY_MARK.sub("", match["stem"]).casefold()

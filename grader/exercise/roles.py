"""The names by which gdlab knows an argument that counts steps, or is their rate. They are no one exercise's."""

import re
from collections.abc import Mapping
from typing import Any

COUNT_NAME = re.compile(r".*(iter|epoch|steps).*", re.IGNORECASE)
RATE_NAME = re.compile(r"alpha|eta|gamma|lr|.*rate|step_?size", re.IGNORECASE)
STOPPING_NAME = re.compile(r"tol|tolerance", re.IGNORECASE)


def names_like(pattern: re.Pattern[str], kind: type, inputs: Mapping[str, Any]) -> list[str]:
    """The arguments whose name fits the pattern, and whose value has exactly this type."""
    return [name for name, value in inputs.items() if pattern.fullmatch(name) and type(value) is kind]


def count_name(inputs: Mapping[str, Any]) -> str | None:
    """The one argument that counts steps, if there is just one."""
    names = names_like(COUNT_NAME, int, inputs)
    return names[0] if len(names) == 1 else None

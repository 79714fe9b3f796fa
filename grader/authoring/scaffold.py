"""A new exercise that works as it is: a small sample, or a copy of another."""

import keyword
import re
import secrets
import sys
from pathlib import Path

import yaml

from gdlab.errors import InputError
from gdlab.text import decode, in_ascii
from grader.authoring.folders import private_files, template, write_files
from grader.authoring.schema import RECORDS, schema_text
from grader.authoring.starter import starter_text
from grader.exercise.load import SPEC_FILE, Exercise
from grader.exercise.solution import Solution

SCHEMA_LINE = "# yaml-language-server: $schema="
LIBRARIES = {*sys.stdlib_module_names, "numpy", "matplotlib", "sympy", "pandas", "pytest", "gdlab", "grader"}


def scaffold(folder: Path, original: Exercise | None = None) -> list[str]:
    """Returns the names of the files written."""
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} already has files in it.", "Name a new or empty folder.")
    files = private_files(original) if original else sample_files(module_name(folder.resolve().name))
    files[SPEC_FILE] = with_new_id(decode(files[SPEC_FILE])).encode()
    for kind in RECORDS:
        name = f"{kind}.yaml" if kind == "exercise" else f"solution/{kind}.yaml"
        text = decode(files.get(name, b"version: 1\n"))
        if SCHEMA_LINE not in text:
            text = f"{SCHEMA_LINE}{'../' * name.count('/')}schemas/{kind}.json\n{text}"
        files |= {name: text.encode(), f"schemas/{kind}.json": schema_text(kind).encode()}
    write_files(folder, files)
    return sorted(files)


def with_new_id(spec_text: str) -> str:
    """So that a copy's marks cannot be mixed with those of its original. The rest of the text stays as it is."""
    new_id = f'"{secrets.token_hex(6)}"'
    root = yaml.compose(spec_text, yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    for key, value in root.value:
        if key.value == "id":
            return spec_text[: value.start_mark.index] + new_id + spec_text[value.end_mark.index :]
    first_key = root.value[0][0].start_mark
    ending = ", " if root.flow_style else f"  # ties its results folders to it\n{' ' * first_key.column}"
    return f"{spec_text[: first_key.index]}id: {new_id}{ending}{spec_text[first_key.index :]}"


def sample_files(name: str) -> dict[str, bytes]:
    solution = template("solution.py.txt")
    return {
        "README.md": template("lesson.md", name=name),
        "exercise.yaml": template("exercise.yaml", name=name),
        f"{name}.py": starter_text(Solution(solution.decode(), Path(name))).encode(),
        f"solution/{name}.py": solution,
        "solution/hidden.yaml": template("hidden.yaml"),
        "solution/mistakes.yaml": template("mistakes.yaml"),
    }


def module_name(folder: str) -> str:
    """A name that Python can import, and that hides no library.

    >>> module_name("Week 3 - ridge"), module_name("03-ridge"), module_name("statistics")
    ('week_3_ridge', 'lab_03_ridge', 'lab_statistics')
    """
    name = "_".join(re.findall("[a-z0-9]+", in_ascii(folder).lower()))[:50] or "exercise"
    return name if name.isidentifier() and not keyword.iskeyword(name) and name not in LIBRARIES else f"lab_{name}"

"""A new exercise that works as it is: a small sample, or a copy of another."""

import keyword
import re
import secrets
import sys
from pathlib import Path

import yaml

from gdlab.errors import InputError
from gdlab.text import decode, in_ascii
from grader.authoring.drafting import Draft
from grader.authoring.folders import TEMPLATES, all_files, template, write_files
from grader.authoring.schema import RECORDS, schema_text
from grader.authoring.starter import starter_text
from grader.exercise.load import SPEC_FILE, Exercise
from grader.exercise.solution import Solution

SCHEMA_LINE = "# yaml-language-server: $schema="
LIBRARIES = {*sys.stdlib_module_names, "numpy", "matplotlib", "sympy", "pandas", "pytest", "gdlab", "grader"}
MAX_NAME = 50  # characters


def scaffold(folder: Path, original: Exercise | Draft | None = None) -> list[str]:
    """Write the sample exercise, a copy of another or a draft into an empty folder. Returns the files' names."""
    if has_visible_files(folder):
        raise InputError(f"{folder} already has files in it.", "Name a new or empty folder.")
    if isinstance(original, Draft):
        files = dict(original.files)
    elif original:
        files = all_files(original)
    else:
        name = module_name(folder.resolve().name)
        files = sample_files(name)
    spec_text = decode(files[SPEC_FILE])
    files[SPEC_FILE] = with_new_id(spec_text).encode()
    for kind in RECORDS:
        add_schema(files, kind)
    write_files(folder, files)
    return sorted(files)


def has_visible_files(folder: Path) -> bool:
    if not folder.exists():
        return False
    return any(not path.name.startswith(".") for path in folder.iterdir())


def add_schema(files: dict[str, bytes], kind: str) -> None:
    """Add the schema of one YAML file, and point that file's first line at it. A missing YAML file is made."""
    schema_path = f"schemas/{kind}.json"
    if kind == "exercise":
        yaml_path = SPEC_FILE
        link = schema_path
    else:
        yaml_path = f"solution/{kind}.yaml"
        link = f"../{schema_path}"
    text = decode(files.get(yaml_path, b"version: 1\n"))
    if SCHEMA_LINE not in text:
        text = f"{SCHEMA_LINE}{link}\n{text}"
    files[yaml_path] = text.encode()
    files[schema_path] = schema_text(kind).encode()


def with_new_id(spec_text: str) -> str:
    """An exercise.yaml with a new random id, so that a copy's marks cannot be mixed with its original's.

    The rest of the text stays as it is.
    """
    new_id = f'"{secrets.token_hex(6)}"'
    root = yaml.compose(spec_text, yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    for key, value in root.value:
        if key.value == "id":
            before = spec_text[: value.start_mark.index]
            after = spec_text[value.end_mark.index :]
            return before + new_id + after

    first_key, _ = root.value[0]
    start = first_key.start_mark
    if root.flow_style:
        entry = f"id: {new_id}, "
    else:
        indent = " " * start.column
        entry = f"id: {new_id}  # ties its results folders to it\n{indent}"
    return spec_text[: start.index] + entry + spec_text[start.index :]


def sample_files(name: str) -> dict[str, bytes]:
    """The files of the sample exercise, under this name."""
    solution = template("solution.py.txt")
    starter = starter_text(Solution(solution.decode(), Path(name)))
    return {
        "README.md": template("lesson.md", name=name),
        "residuals.png": (TEMPLATES / "residuals.png").read_bytes(),
        "exercise.yaml": template("exercise.yaml", name=name),
        f"{name}.py": starter.encode(),
        f"solution/{name}.py": solution,
        "solution/hidden.yaml": template("hidden.yaml"),
        "solution/mistakes.yaml": template("mistakes.yaml"),
    }


def module_name(folder: str) -> str:
    """A name that Python can import, and that hides no library.

    >>> module_name("Week 3 - ridge"), module_name("03-ridge"), module_name("statistics")
    ('week_3_ridge', 'lab_03_ridge', 'lab_statistics')
    """
    words = re.findall("[a-z0-9]+", in_ascii(folder).lower())
    name = "_".join(words)[:MAX_NAME] or "exercise"
    is_taken = keyword.iskeyword(name) or name in LIBRARIES
    if is_taken or not name.isidentifier():
        return f"lab_{name}"
    return name

"""The staff's files beside exercise.yaml: modules, data, tables for the cases, and checks.py."""

import ast
from importlib.util import find_spec
from pathlib import Path, PurePosixPath, PureWindowsPath

from gdlab.errors import InputError
from gdlab.text import decode
from gdlab.yamlfile import Key, YamlFile
from grader.exercise.inputs import MAX_TABLE_BYTES, literal_value, table_path, table_value
from grader.exercise.spec import Case, MadeInput, Spec

CHECKS_FILE = "checks.py"
MAX_CHECKS_BYTES = 10**6
MAX_BYTES = 20 * 2**20  # of all the `files`
RESERVED = ("exercise.yaml", "key.json", "solution")


def read_supplied(file: YamlFile, spec: Spec, staff: Path | None) -> dict[str, bytes]:
    """The content of each of the exercise's `files`, by its path."""
    folder = file.path.parent
    contents: dict[str, bytes] = {}
    size = 0
    for position, name in enumerate(spec.files):
        keys: list[Key] = ["files", position]
        path = folder / inner_path(file, keys, name)
        is_the_staffs = staff is not None and path.resolve().is_relative_to(staff.resolve())
        if is_the_staffs or path.relative_to(folder).parts[0] in (*RESERVED, f"{spec.name}.py"):
            raise file.error(
                keys, f"`{name}` cannot be handed out with the answer's files.", "List only modules and data."
            )
        if not path.is_file():
            what = "is a folder" if path.is_dir() else f"is not in {folder}"
            raise file.error(keys, f"`{name}` {what}.", "List each file by its path from exercise.yaml.")
        size += path.stat().st_size
        if size > MAX_BYTES:
            raise file.error(
                keys, f"the files come to more than {MAX_BYTES >> 20} MiB.", "Hand out a sample of the data."
            )
        contents[path.relative_to(folder).as_posix()] = path.read_bytes()
        if path.suffix == ".py":
            parsed(path, file, keys)
    return contents


def inner_path(file: YamlFile, keys: list[Key], name: str) -> str:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts or not path.parts or "\0" in name:
        raise file.error(keys, f"`{name}` is not inside the exercise's folder.", "Copy it there, and give its path.")
    return str(path)


def parsed(path: Path, file: YamlFile, keys: list[Key]) -> ast.Module:
    """One of the staff's modules. `keys` lead to where the YAML names it."""
    try:
        return ast.parse(decode(path.read_bytes()))
    except (SyntaxError, ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None) or 1
        raise file.error(keys, f"{path}, line {line}: {getattr(error, 'msg', error)}.", "Correct it.") from None


def read_tables(file: YamlFile, cases: dict[str, Case], folders: list[Path]) -> dict[str, bytes]:
    """The content of each file that these cases read a table from. Every literal and table is tried out too."""
    contents: dict[str, bytes] = {}
    for case_name, case in cases.items():
        made_inputs = {name: made for name, made in case.inputs.items() if isinstance(made, MadeInput)}
        for name, made in made_inputs.items():
            keys: list[Key] = ["cases", case_name, "inputs", name]
            if isinstance(made.table, str):
                path = table_path(inner_path(file, [*keys, "table"], made.table), folders)
                if path is None or path.stat().st_size > MAX_TABLE_BYTES:
                    fault = f"is larger than {MAX_TABLE_BYTES >> 20} MiB" if path else f"is not in {folders[-1]}"
                    raise file.error([*keys, "table"], f"`{made.table}` {fault}.", "Give the path of a small CSV file.")
                contents[made.table] = path.read_bytes()
            # A browser has no pandas. Its tables were tried out when the site was built.
            if not made.random and (made.table is None or find_spec("pandas")):
                require_ordinary(file, keys, made, contents)
    return contents


def require_ordinary(file: YamlFile, keys: list[Key], made: MadeInput, contents: dict[str, bytes]) -> None:
    from grader.records.structures import NotOrdinary, packed

    try:
        packed(table_value(made, contents) if made.literal is None else literal_value(made.literal))
    except InputError as error:
        raise file.error(keys, error.cause, error.remedy) from None
    except NotOrdinary as error:
        raise file.error(keys, f"this holds {error}.", "Use a smaller and simpler input.") from None


def read_checks(file: YamlFile, spec: Spec) -> str:
    """The text of checks.py, if a task has a `check`. Each must be there, and ask only for what it can be given."""
    checked = {name: task for name, task in spec.tasks.items() if task.check}
    path = file.path.with_name(CHECKS_FILE)
    for name, task in checked.items():
        keys: list[Key] = ["tasks", name, "check"]
        if not path.is_file():
            raise file.error(
                keys, f"there is no {CHECKS_FILE} beside this file.", f"Write `def {task.check}(result)` in one."
            )
        if path.stat().st_size > MAX_CHECKS_BYTES:
            raise file.error(keys, f"{path} is larger than 1 MB.", "Keep data in a file of its own, under `files`.")
        functions = {node.name: node for node in parsed(path, file, keys).body if isinstance(node, ast.FunctionDef)}
        if task.check not in functions:
            raise file.error(
                keys, f"{path} has no function `{task.check}`.", f"It has: {', '.join(functions) or 'none'}."
            )
        function = functions[task.check]
        offered = list(dict.fromkeys(["result", "expected", *task.args]))
        for parameter in required_parameters(function):
            if parameter not in offered:
                cause = (
                    f"{path}, line {function.lineno}: {task.check} asks for `{parameter}`, which {name} does not have."
                )
                raise file.error(keys, cause, f"Choose from: {', '.join(offered)}.")
    return decode(path.read_bytes()) if checked else ""


def required_parameters(function: ast.FunctionDef) -> list[str]:
    parameters = [*function.args.posonlyargs, *function.args.args]
    required = parameters[: len(parameters) - len(function.args.defaults)]
    required += [named for named, default in zip(function.args.kwonlyargs, function.args.kw_defaults) if not default]
    return [parameter.arg for parameter in required]

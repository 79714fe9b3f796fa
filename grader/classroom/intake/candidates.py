"""Read one of a student's code files for signs that it is the answer. Nothing is run."""

import ast
import re

from msgspec import Struct

from gdlab.errors import InputError
from gdlab.source import Source, parse_source
from gdlab.source.magics import magic_of
from gdlab.source.outline import Outline, has_loop
from grader.classroom.intake.files import comparable
from grader.classroom.intake.names import code_stem, file_name
from grader.classroom.intake.wanted import WantedAnswer

LOOP_START = re.compile(r"\s*(for|while)\b")


class CandidateFile(Struct, frozen=True):
    """A file that may be the answer. A whole script counts as one task."""

    path: str
    contains_wanted_name: bool  # as multivariate_final.py does
    has_wanted_stem: bool  # as multivariate (1).ipynb does
    is_starter: bool  # handed back as it was
    imports: frozenset[str]  # in lower case
    defined_tasks: int
    written_tasks: int  # those that are more than a TODO


def read_candidate(path: str, data: bytes, wanted: WantedAnswer, own_modules: set[str]) -> CandidateFile:
    """Count the tasks that a file defines and answers. `own_modules` are the stems of all the student's code."""
    name = file_name(path)
    contains_wanted_name = wanted.stem in name.casefold()
    has_wanted_stem = code_stem(path) == wanted.stem
    imports: set[str] = set()
    try:
        source = parse_source(name, data)
    except InputError:  # a damaged notebook under the right name may well be the answer
        written = 1 if has_wanted_stem else 0
        defined = written
    else:
        imports = imported_modules(source.tree) - {code_stem(path)}
        if wanted.script:
            imports_own_module = bool(imports & own_modules)  # the loop may be in there
            is_attempt = imports_own_module or is_attempt_at_script(source, contains_wanted_name)
            written = 1 if is_attempt else 0
            defined = written
        else:
            defined, written = count_tasks(source, wanted)
    return CandidateFile(
        path=path,
        contains_wanted_name=contains_wanted_name,
        has_wanted_stem=has_wanted_stem,
        is_starter=comparable(data) == comparable(wanted.starter),
        imports=frozenset(imports),
        defined_tasks=defined,
        written_tasks=written,
    )


def is_attempt_at_script(source: Source, contains_wanted_name: bool) -> bool:
    """Whether it has a loop, even one that does not parse, or has the exercise's name and no TODO left."""
    if has_loop(source.tree):
        return True
    if source.problems and any(LOOP_START.match(line) for line in source.lines):
        return True
    has_todo = "TODO" in "".join(source.lines)
    has_several_statements = len(source.tree.body) > 1
    return contains_wanted_name and has_several_statements and not has_todo


def count_tasks(source: Source, wanted: WantedAnswer) -> tuple[int, int]:
    """How many of the wanted names the file defines, and how many of those are more than a TODO."""
    defined = wanted.names & defined_names(source, wanted.variables)
    outline = Outline(source.tree)
    written = [name for name in defined if not outline.is_stub(name)]
    return len(defined), len(written)


def defined_names(source: Source, variables: frozenset[str]) -> set[str | None]:
    """The file's functions and classes, even broken ones, and whichever of these variables it sets."""
    names: set[str | None] = set(source.not_code)
    names.update(problem.defines for problem in source.problems)
    for node in source.tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            parts = ast.walk(node.targets[0])
            assigned = {part.id for part in parts if isinstance(part, ast.Name)}
            if not isinstance(node.value, ast.Lambda):
                assigned &= variables
            names.update(assigned)
    return names


def imported_modules(tree: ast.Module) -> set[str]:
    """Whatever the file's top level imports, runs or loads that could be another file of the student's."""
    modules = set()
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            modules.add(last_part(node.module or ""))
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules.update(last_part(alias.name) for alias in node.names)
        magic = magic_of(node)
        if magic and magic.name in ("run", "load"):
            path = magic.path.replace("\\", "/")
            modules.add(code_stem(path) or magic.path.casefold())
    return modules


def last_part(dotted_name: str) -> str:
    _, _, name = dotted_name.rpartition(".")
    return name.casefold()

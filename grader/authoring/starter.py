"""A marked solution -> the starter that students get."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gdlab.errors import InputError
from gdlab.text import decode
from grader.exercise.load import COURSE, Exercise
from grader.exercise.solution import Solution

# Generous about spelling, because a marker that goes unseen leaves the answer in the starter.
MARKER = re.compile(r"#+\s*(?:(?P<edge>BEGIN|END)[\s_-]*)?SOLUTION\b[:\s]*(?P<prompt>.*)", re.IGNORECASE)
PLACEHOLDER = "raise NotImplementedError"


@dataclass(frozen=True)
class Gap:
    """Lines of the solution that students write themselves, and what stands there meanwhile."""

    first: int
    last: int
    indent: str
    prompt: str
    placeholder: str


def solution_of(exercise: Exercise) -> Solution:
    if not exercise.solution:
        raise InputError(
            f"{exercise.folder} has no solution/{exercise.file}.",
            "Work on the staff's copy of the exercise, or make one with `gdlab new`.",
        )
    return exercise.solution


def starter_of(exercise: Exercise) -> str:
    return starter_text(solution_of(exercise), only_comments=exercise.spec.is_script)


def starter_text(solution: Solution, only_comments: bool = False) -> str:
    r"""A script's names are the learner's to choose, so at its top level the TODO can stand alone.

    >>> print(starter_text(Solution("alpha = 0.1  # SOLUTION: choose a rate", Path("lab.py"))))
    # TODO: choose a rate
    alpha = ...
    """
    lines = list(solution.lines)
    for gap in reversed(gaps(solution)):
        todo = f"# TODO: {gap.prompt}" if gap.prompt else "# TODO"
        placeholder = [] if only_comments and not gap.indent else [gap.indent + gap.placeholder]
        lines[gap.first - 1 : gap.last] = [gap.indent + todo, *placeholder]
    return "\n".join(lines)


def starter_path(exercise: Exercise) -> Path:
    return exercise.folder / exercise.file


def starter_in_step(exercise: Exercise) -> bool:
    path, due = starter_path(exercise), starter_of(exercise)
    return path.is_file() and decode(path.read_bytes()).rstrip().splitlines() == due.rstrip().splitlines()


def write_starter(exercise: Exercise) -> None:
    if exercise.built_in and not exercise.folder.is_relative_to(COURSE / "exercises"):
        raise InputError(
            f"{exercise.folder} is a student's copy, and {exercise.file} may hold their work.",
            f"For a copy of your own to change, use `gdlab new DIR --from {exercise.name}`.",
        )
    starter_path(exercise).write_bytes(starter_of(exercise).encode())


def gaps(solution: Solution) -> list[Gap]:
    found: list[Gap] = []
    begun: tuple[int, str] | None = None
    for line, edge, prompt, alone in markers(solution):
        if edge and not alone:
            raise bad_marker(solution, line, f"{edge} SOLUTION follows code.", "Give it a line of its own.")
        if begun and edge != "END":
            raise bad_marker(solution, line, f"the block from line {begun[0]} is still open.", "Add # END SOLUTION.")
        if edge == "BEGIN":
            begun = line, prompt
        elif edge == "END":
            if not begun:
                raise bad_marker(solution, line, "END SOLUTION ends nothing.", "Add # BEGIN SOLUTION above it.")
            found.append(block_gap(solution, begun[0], line, begun[1]))
            begun = None
        elif not found or found[-1].last < line:
            found.append(statement_gap(solution, line, prompt))
    if begun:
        raise bad_marker(solution, begun[0], "BEGIN SOLUTION is never ended.", "Add # END SOLUTION.")
    return found


def markers(solution: Solution) -> Iterator[tuple[int, str, str, bool]]:
    """Each marker's line, BEGIN or END or neither, its prompt, and whether it has the line to itself."""
    for token in tokenize.generate_tokens(io.StringIO(solution.text).readline):
        if token.type == tokenize.COMMENT and (marker := MARKER.search(token.string)):
            edge, alone = (marker["edge"] or "").upper(), token.line.lstrip().startswith("#")
            # In small letters it may be prose, as in "# solution of the normal equations".
            if edge or "SOLUTION" in marker[0] or (not alone and (":" in marker[0] or not marker["prompt"])):
                yield token.start[0], edge, marker["prompt"].strip(), alone


def block_gap(solution: Solution, first: int, last: int, prompt: str) -> Gap:
    inside = [node for node in statements(solution) if first < node.lineno < last]
    if not inside:
        raise bad_marker(solution, first, "this block holds no statement.", "Put the markers around whole statements.")
    if statement_at(solution, first) or any(
        last_line(node) > last or node.col_offset < inside[0].col_offset for node in inside
    ):
        raise bad_marker(solution, first, "this block cuts a statement in two.", "Put the markers around all of it.")
    return Gap(first, last, indent_of(solution, inside[0]), prompt, PLACEHOLDER)


def statement_gap(solution: Solution, line: int, prompt: str) -> Gap:
    node = statement_at(solution, line)
    if node is None or node.col_offset != len(indent := indent_of(solution, node)):
        raise bad_marker(
            solution,
            line,
            "# SOLUTION belongs after one simple statement, such as `name = value`.",
            "For anything else use # BEGIN SOLUTION and # END SOLUTION.",
        )
    names = assigned_names(node)
    return Gap(node.lineno, last_line(node), indent, prompt, " = ".join([*names, "..."]) if names else PLACEHOLDER)


def assigned_names(node: ast.stmt) -> list[str]:
    """Empty unless the statement only gives values to plain names."""
    if not isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    names = [ast.unparse(each) for target in targets for each in getattr(target, "elts", [target])]
    return names if all(name.isidentifier() for name in names) else []


def statement_at(solution: Solution, line: int) -> ast.stmt | None:
    """The last one on this line that has no statements inside it."""
    simple = (node for node in reversed(statements(solution)) if not {"body", "cases"} & set(node._fields))
    return next((node for node in simple if node.lineno <= line <= last_line(node)), None)


def statements(solution: Solution) -> list[ast.stmt]:
    nodes = (node for node in ast.walk(solution.tree) if isinstance(node, ast.stmt))
    return sorted(nodes, key=lambda node: (node.lineno, node.col_offset))


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def indent_of(solution: Solution, node: ast.stmt) -> str:
    line = solution.lines[node.lineno - 1]
    return line[: len(line) - len(line.lstrip())]


def bad_marker(solution: Solution, line: int, cause: str, remedy: str) -> InputError:
    return InputError(f"{solution.path}, line {line}: {cause}", remedy)

"""Follow each failed top-level statement back to the one to mend first, so that one cause is reported once."""

import ast
import re

from gdlab.source import Problem
from gdlab.source.names import changed_objects, used_names
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.obstacles import NO_NAME
from grader.records.outcome import Failure

# What a line may raise when it uses a stale variable, or the stand-in for a module that could not be imported.
FROM_A_BAD_VALUE = ("ValueError", "IndexError", "TypeError", "ModuleNotFoundError")
TARGETS = re.compile(r"\s*([\w, ]+)=(?!=)")  # of an assignment that cannot be parsed


def first_failures(attempt: Attempt) -> dict[int, int]:
    """For each failed statement's line, that of the statement with which the trouble began. It may be its own."""
    code = attempt.code
    problems = list(code.source.problems)
    firsts = {}
    lacking: dict[str, int] = {}  # a name that is unset or stale -> the line with which that began
    for node, bound, used in code.outline.statements:
        while problems and problems[0].line < node.lineno:
            problem = problems.pop(0)
            lacking.update(dict.fromkeys(names_left_out(code, problem), problem.line))

        failure = attempt.load_failures.get(node.lineno)
        if failure is None:
            for name in bound - used:
                lacking.pop(name, None)
        elif failure.kind != "todo":
            first = first_behind(node, failure, lacking)
            firsts[node.lineno] = first
            spoiled = bound | changed_objects(node, ["append"])
            undefined = undefined_name(failure)
            if undefined:
                spoiled.add(undefined)
            lacking.update(dict.fromkeys(spoiled, first))
    return firsts


def first_behind(node: ast.stmt, failure: Failure, lacking: dict[str, int]) -> int:
    """The line of the earlier failure that left this statement without a value, or else the statement's own."""
    undefined = undefined_name(failure)
    if undefined:
        return lacking.get(undefined, node.lineno)
    if failure.name not in FROM_A_BAD_VALUE:
        return node.lineno
    earlier = [lacking[name] for name in used_names(node) if name in lacking]
    return min(earlier, default=node.lineno)


def undefined_name(failure: Failure) -> str | None:
    match = NO_NAME.search(failure.text)
    return match[1] if match and failure.name == "NameError" else None


def names_left_out(code: Code, problem: Problem) -> set[str]:
    """The names that a block with a syntax error would have set. It fills a gap between two statements."""
    if problem.defines:
        return {problem.defines}
    start = 0
    end = len(code.source.lines)
    for node in code.source.tree.body:
        if node.lineno < problem.line:
            start = node.end_lineno or node.lineno
        else:
            end = min(end, node.lineno - 1)

    names = set()
    for text in code.source.lines[start:end]:
        targets = TARGETS.match(text)
        if targets:
            names.update(re.findall(r"\w+", targets[1]))
    return names

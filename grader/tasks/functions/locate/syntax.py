"""Prove the place of a syntax error: with the mend that makes its block readable, the task passes."""

from msgspec.structs import replace

from gdlab.source import MendedBlock, Problem
from grader.records.result import Diagnosis, Place
from grader.tasks.functions.locate.excerpt import diff_of
from grader.tasks.functions.locate.wording import CHANGES, tried_text
from grader.tasks.functions.runs import FileRuns


def with_syntax_place(diagnosis: Diagnosis, task: str, runs: FileRuns) -> Diagnosis:
    """The diagnosis with its place underlined. It is located only if a mend on that line makes every case pass."""
    source = runs.code.source
    problems = [problem for problem in source.problems if problem.line == diagnosis.line]
    if not problems:
        return diagnosis
    problem = problems[0]
    change, question = CHANGES["syntax"]
    diagnosis = replace(diagnosis, place=place_of(problem, source.lines, ""), question=question)
    for mend in problem.mends:
        lines = mended(source.lines, mend)
        if mend.line == problem.line and runs.passes_with(lines, task):
            place = place_of(problem, source.lines, tried_text(change, runs.cases.exercise))
            return replace(diagnosis, located=True, place=place, fix=diff_of(source.name, source.lines, lines))
    return diagnosis


def place_of(problem: Problem, lines: list[str], message: str) -> Place:
    text = lines[problem.line - 1]
    margin = len(text) - len(text.lstrip())
    start, end = problem.span or (0, 0)
    return Place(problem.defines or "", max(start - margin, 0), max(end - margin, 0), "syntax", message)


def mended(lines: list[str], mend: MendedBlock) -> list[str]:
    return [*lines[: mend.first - 1], *mend.lines, *lines[mend.last :]]

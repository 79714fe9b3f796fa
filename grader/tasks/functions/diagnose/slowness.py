"""Code that had to be stopped, though it may be right and only slow."""

import ast

from gdlab.source.outline import Outline
from grader.execute.code import Code
from grader.records.result import Diagnosis
from grader.tasks.functions.observation import Observation

DRAWING_PACKAGES = {"matplotlib", "pylab", "seaborn"}
DRAWING_METHODS = {".plot", ".show", ".figure", ".subplots", ".scatter", ".pause", "plot", "show", "figure"}


def maybe_only_slow(code: Code, observation: Observation) -> Diagnosis | None:
    """Leave the task to a person if every failure is such a stop, since time and memory are gdlab's own limits."""
    reasons = set()
    for trial in observation.failures:
        failure = trial.actual.failure
        if failure is None:  # a wrong value settles it
            return None
        reasons.add(failure.kind)
    if not reasons or not reasons <= {"cpu", "memory"}:
        return None

    name = observation.kind.names[0]
    line = code.outline.line_of(name)
    if draws(code.outline, name):
        message = "It had to be stopped. It draws plots, which take much time and memory, so it may only be slow."
        return Diagnosis("timeout", message, line, our_limit=True)
    may_never_end = code.has_modules or has_while(code.statements_behind(name))
    if reasons == {"cpu"} and not may_never_end:
        message = "It used up its processor time. It has no `while` loop, so it may only be slow."
        return Diagnosis("timeout", message, line, our_limit=True)
    return None


def draws(outline: Outline, name: str) -> bool:
    uses_a_package = not DRAWING_PACKAGES.isdisjoint(outline.imports())
    return uses_a_package and not DRAWING_METHODS.isdisjoint(outline.reach(name))


def has_while(statements: list[ast.stmt]) -> bool:
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.While):
                return True
    return False

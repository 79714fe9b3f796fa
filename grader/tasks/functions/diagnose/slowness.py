"""Code that had to be stopped, though it may be right and only slow."""

import ast

from gdlab.source.outline import Outline
from grader.execute.code import Code
from grader.records.result import Diagnosis
from grader.tasks.functions.observation import Observation

DRAWING_PACKAGES = {"matplotlib", "pylab", "seaborn"}
DRAWING_METHODS = {".plot", ".show", ".figure", ".subplots", ".scatter", ".pause", "plot", "show", "figure"}


def maybe_only_slow(code: Code, observation: Observation) -> Diagnosis | None:
    """None unless every failure is such a stop. Time and memory are gdlab's limits, so a person must look."""
    failures = [trial.actual.failure for trial in observation.failures]
    reasons = {failure.kind if failure else "wrong value" for failure in failures}
    if not reasons or not reasons <= {"cpu", "memory"}:
        return None

    name = observation.kind.names[0]
    line = code.outline.line_of(name)
    if draws(code.outline, name):
        message = "It had to be stopped while it drew plots, which take much time and memory. Draw after the loop."
        return Diagnosis("timeout", message, line, our_limit=True)
    if reasons == {"cpu"} and not code.has_modules and not has_while(code.statements_behind(name)):
        message = "It used up its processor time. It has no `while` loop, so it may only be slow."
        return Diagnosis("timeout", message, line, our_limit=True)
    return None


def draws(outline: Outline, name: str) -> bool:
    uses_a_package = not DRAWING_PACKAGES.isdisjoint(outline.imports())
    return uses_a_package and not DRAWING_METHODS.isdisjoint(outline.reach(name))


def has_while(statements: list[ast.stmt]) -> bool:
    nodes = (node for statement in statements for node in ast.walk(statement))
    return any(isinstance(node, ast.While) for node in nodes)

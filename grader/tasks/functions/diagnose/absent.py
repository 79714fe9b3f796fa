"""Why a task has no answer to judge: it is not written, could not be loaded, or met one of gdlab's own limits."""

import ast
import difflib
import re

from gdlab.source.outline import bound_names
from gdlab.text import with_and
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.obstacles import ANY_NAME, NO_MODULE, Obstacles
from grader.records.outcome import Failure
from grader.records.result import Diagnosis
from grader.tasks.failures import STOPS_AT_TODO, top_level_text
from grader.tasks.first_failures import undefined_name
from grader.tasks.functions.diagnose.obstacles import unjudged_task
from grader.tasks.functions.diagnose.slowness import maybe_only_slow
from grader.tasks.functions.diagnose.unset import unset_variables
from grader.tasks.functions.observation import Observation


def why_absent(attempt: Attempt, observation: Observation) -> Diagnosis | None:
    """The reason that there is nothing to judge. None if there is an answer, and it is wrong."""
    obstructed = (
        crashed_check(observation)
        or unjudged_task(attempt, observation)
        or misspelt_import(attempt, observation)
        or unreadable_helper(attempt, observation)
        or maybe_only_slow(attempt.code, observation)
    )
    if obstructed:
        return obstructed
    failures = [trial.actual.failure for trial in observation.trials]
    for failure in failures:
        if failure is None or failure.kind not in ("todo", "undefined"):
            return None

    failure = failures[0] if failures else None
    if failure and failure.kind == "todo":
        return Diagnosis("todo", STOPS_AT_TODO, failure.line)
    names = observation.kind.names
    unset = [name for name in names if failure and name in (failure.text, *failure.unset)] or names[:1]
    name = unset[0]

    never_ran = why_it_never_ran(attempt, observation, name.partition(".")[0])
    if never_ran:
        return never_ran
    if observation.kind.task.is_function:
        return undefined_function(attempt, name)
    return unset_variables(attempt, observation.kind.task, unset)


def crashed_check(observation: Observation) -> Diagnosis | None:
    objections = [trial.objection for trial in observation.failures]
    if objections and all(objection and objection.crashed for objection in objections):
        message = f"The staff's check `{observation.kind.task.check}` itself failed on your result, so staff will look."
        return Diagnosis("check-crashed", message, our_limit=True)
    return None


def misspelt_import(attempt: Attempt, observation: Observation) -> Diagnosis | None:
    """An import that fails through its spelling. No package could mend this, so it is the learner's to."""
    for failure in visible_failures(attempt, observation):
        match = NO_MODULE.search(failure.text)
        if not match:
            continue
        module = match[1]
        if module not in attempt.code.outline.imports():
            continue
        meant = Obstacles(attempt).meant_by(module)
        if meant:
            message = f"There is no module called `{module}`. There is one called `{meant}`."
            return Diagnosis("exception", message, failure.line)
    return None


def unreadable_helper(attempt: Attempt, observation: Observation) -> Diagnosis | None:
    """A syntax error in a helper or an import, which shows only as a name that means nothing."""
    for failure in visible_failures(attempt, observation):
        name = undefined_name(failure)
        if name and name not in attempt.exercise.spec.tasks:
            return syntax_error_in(attempt.code, name)
    return None


def visible_failures(attempt: Attempt, observation: Observation) -> list[Failure]:
    """How the first visible call failed. With nothing to call, how the statements that should have defined it did."""
    name = observation.name
    failures: list[Failure | None] = []
    if observation.trials:
        visible = [trial for trial in observation.trials if not trial.call.hidden]
        failures = [trial.actual.failure for trial in visible[:1]]
    elif not attempt.code.outline.is_stub(name):
        for node, _ in attempt.code.statements:
            if {name.partition(".")[0], ANY_NAME} & bound_names(node):
                failures.append(attempt.load_failures.get(node.lineno))
    return [failure for failure in failures if failure]


def why_it_never_ran(attempt: Attempt, observation: Observation, name: str) -> Diagnosis | None:
    """Why a name is missing though the learner did write something for it: a syntax error, say, or a text cell."""
    code = attempt.code
    syntax_error = syntax_error_in(code, name)
    if syntax_error:
        return syntax_error
    text_cell = code.source.not_code.get(name)
    if text_cell:
        return Diagnosis("not-code", f"{name} is in a text cell ({text_cell}), which never runs. Make it a code cell.")

    for node, _ in reversed(code.statements):
        failure = attempt.load_failures.get(node.lineno)
        if failure and failure.kind != "todo" and name in bound_names(node):
            message = f"The line that sets {name} fails. {top_level_text(failure)}"
            if observation.kind.task.kind == "formula":
                message += " A formula must be text, in quotes."
            return Diagnosis("exception", message, failure.line)
    return None


def syntax_error_in(code: Code, name: str) -> Diagnosis | None:
    defines_it = re.compile(rf"\bdef {name}\b|^{name} *=|^(import|from)\s.*\b{name}\b")
    for problem in code.source.problems:
        text = code.source.lines[problem.line - 1]
        if problem.defines == name or defines_it.search(text):
            return Diagnosis("syntax-error", problem.message, problem.line)
    return None


def undefined_function(attempt: Attempt, name: str) -> Diagnosis:
    outline = attempt.code.outline
    if outline.is_stub(name):
        return Diagnosis("todo", "Not written yet.", outline.functions[name].lineno)
    enclosing = outline.enclosing_function(name)
    if enclosing:
        outer, line = enclosing
        message = f"{name} is defined inside {outer}, where nothing else can call it. Move it to the top level."
        return Diagnosis("nested", message, line)

    owner, _, method = name.partition(".")
    if method and owner not in outline.last_binding:
        classes = [f"`{other}`" for other, node in outline.last_binding.items() if isinstance(node, ast.ClassDef)]
        others_text = f" This file has {with_and(classes)}, and the name must match." if classes else ""
        return Diagnosis("todo", f"There is no class called {owner}.{others_text}")

    message = f"{owner} has no method called {method}." if method else f"There is no function called {name}."
    tasks = attempt.exercise.spec.tasks
    methods = [other for other in outline.functions if other.endswith(f".{name}")]
    if methods:
        hint = f"`{name}` is inside a class; define it at the top level too."
        return Diagnosis("todo", f"{message} {hint}", outline.functions[methods[0]].lineno)
    near = nearest_name(name, [other for other in outline.functions if other not in tasks])
    if near is None:
        return Diagnosis("todo", message)
    hint = f"The nearest name is `{near}`, and the name must match."
    return Diagnosis("todo", f"{message} {hint}", outline.functions[near].lineno)


def nearest_name(name: str, others: list[str]) -> str | None:
    """Two methods are not alike just for being in one class.

    >>> nearest_name("Regression.loss", ["Regression.__init__"]), nearest_name("Regression.loss", ["Regression.loss_"])
    (None, 'Regression.loss_')
    """
    owner, dot, own_part = name.rpartition(".")
    candidates = {other.removeprefix(owner + dot): other for other in others}
    matches = difflib.get_close_matches(own_part, candidates, n=1, cutoff=0.7)
    return candidates[matches[0]] if matches else None

"""What is wrong with the file rather than with a result: missing functions, bad lines, shared helpers."""

import difflib
import re

from msgspec.structs import replace

from gdlab.source.names import bound_names
from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.execute.obstacles import ANY_NAME, NO_MODULE, Obstacles
from grader.records.outcome import Failure
from grader.records.result import Diagnosis, Notice, TaskResult
from grader.tasks.elsewhere import file_notices, package_notices
from grader.tasks.functions.diagnose.findings import Findings
from grader.tasks.functions.diagnose.general import STOPS
from grader.tasks.functions.diagnose.unjudged import unjudged_task

MAX_NOTICES = 5


def located(diagnosis: Diagnosis, code: Code) -> Diagnosis:
    line = diagnosis.line
    if line is None or not 0 < line <= len(code.source.lines):
        return replace(diagnosis, line=None)
    return replace(diagnosis, where=code.source.where(line), code=code.source.lines[line - 1].strip()[:200])


def at_own_line(diagnosis: Diagnosis, failure: Failure, code: Code, other_tasks: set[str]) -> Diagnosis:
    """An error inside another task's function, which is right, lies with the line that called it."""
    if failure.line is None:
        return diagnosis
    stack = [*failure.callers, failure.line]
    depth = next((k for k, line in enumerate(stack) if k and code.outline.function_at(line) in other_tasks), len(stack))
    if failure.kind == "cpu":  # the clock ran out at any old line, but a `while` round it is the suspect
        loops = filter(None, map(code.outline.while_around, reversed(stack[:depth])))
        return replace(diagnosis, line=next(loops, stack[depth - 1]))
    if depth == len(stack):
        return diagnosis
    called = code.outline.function_at(stack[depth])
    inside = f"That happens inside {called}, because of what this line passes to it. Check the order and the shapes."
    return replace(diagnosis, line=stack[depth - 1], details=[inside, *diagnosis.details])


def why_absent(code: Code, first: Attempt, found: Findings) -> Diagnosis | None:
    """For a task that has no answer yet, or none that could be loaded or judged."""
    if unjudged := unjudged_task(first, found) or misspelt_import(first, found):
        return unjudged
    failures = [trial.actual.failure for trial in found.trials]
    if not all(failure and failure.kind in ("todo", "undefined") for failure in failures):
        return None
    failure = failures[0] if failures else None
    if failure and failure.kind == "todo":
        return Diagnosis("todo", "Not written yet. Your code replaces `raise NotImplementedError`.", failure.line)
    variables = found.task.variables
    name = failure.text if failure and failure.text in variables else (variables or [found.name])[0]
    return unreadable(code, first, found, name) or (
        unset(code, first, name) if variables else undefined(code, first, name)
    )


def misspelt_import(first: Attempt, found: Findings) -> Diagnosis | None:
    """No package could mend this, so it is the learner's to."""
    visible = [trial for trial in found.trials if not trial.call.hidden]
    failures = [trial.actual.failure for trial in visible[:1]]
    if not found.trials and not first.code.outline.is_stub(found.name):
        binders = [node for node, _ in first.code.statements if {found.name, ANY_NAME} & bound_names(node)]
        failures = [first.load_failures.get(node.lineno) for node in binders]
    for failure in filter(None, failures):
        missing = NO_MODULE.search(failure.text)
        if not missing or missing[1] not in first.code.outline.imports():
            continue
        if meant := Obstacles(first).meant_by(missing[1]):
            message = f"There is no module called `{missing[1]}`. Is `{meant}` meant?"
            return Diagnosis("exception", message, failure.line)
    return None


def unreadable(code: Code, first: Attempt, found: Findings, name: str) -> Diagnosis | None:
    """The learner wrote something for this name, but it never ran."""
    for problem in code.source.problems:
        if problem.defines == name or re.search(rf"\bdef {name}\b|^{name} *=", code.source.lines[problem.line - 1]):
            pasted = "Was it pasted from a page or a formula? Type that sign again." * ("character" in problem.message)
            return Diagnosis("syntax-error", problem.message, problem.line, question=pasted)
    if where := code.source.not_code.get(name):
        return Diagnosis("not-code", f"{name} is in a text cell ({where}), which never runs. Make it a code cell.")
    for node, _ in reversed(code.statements):
        broke = first.load_failures.get(node.lineno)
        if broke and broke.kind != "todo" and name in bound_names(node):
            question = "A formula is text. Is it in quotes?" if found.task.role == "formula" else ""
            message = f"The line that sets {name} fails. {top_level_text(broke)}"
            return Diagnosis("exception", message, broke.line, question=question)
    return None


def unset(code: Code, first: Attempt, name: str) -> Diagnosis:
    line = code.outline.line_of(name)
    if line is None or not re.search(r"= *\.\.\.", code.source.lines[line - 1]):  # the TODO is elsewhere
        line = next((failure.line for failure in first.load_failures.values() if failure.kind == "todo"), line)
    return Diagnosis("todo", f"The script does not set {name} yet.", line)


def undefined(code: Code, first: Attempt, name: str) -> Diagnosis:
    functions = code.outline.functions
    if code.outline.is_stub(name):
        return Diagnosis("todo", "Not written yet.", functions[name].lineno)
    if nested := code.outline.enclosing_function(name):
        message = f"{name} is defined inside {nested[0]}, where nothing else can call it. Move it to the top level."
        return Diagnosis("nested", message, nested[1])
    message = f"There is no function called {name}."
    others = [other for other in functions if other not in first.spec.tasks]
    for near in difflib.get_close_matches(name, others, n=1, cutoff=0.7):
        in_class = f"`{near[1:]}` is inside a class; define it at the top level too."
        hint = in_class if near.startswith(".") else f"Is `{near}` meant to be it? The name must match."
        return Diagnosis("todo", f"{message} {hint}", functions[near].lineno)
    return Diagnosis("todo", message)


def top_level_text(failure: Failure) -> str:
    if failure.kind in STOPS:
        return STOPS[failure.kind][1]
    if failure.kind == "forbidden":
        return f"It uses {failure.text[:100]}, which this exercise forbids."
    if failure.kind == "todo":
        return "It reaches a `raise NotImplementedError`. Delete that line if its TODO is done."
    if failure.name == "EOFError":
        return "It waits for input(), which nobody can answer here."
    if failure.name == "SystemExit":
        return "It ends the program."
    return f"{failure.name}: {' '.join(failure.text.split())[:200]}".removesuffix(": ")


def notices_for(code: Code, first: Attempt, tasks: list[TaskResult]) -> list[Notice]:
    reported = {task.diagnosis.line for task in tasks if task.diagnosis}
    found = []
    for problem in code.source.problems:
        why = f"It is written for {problem.needs}." if problem.needs else problem.message
        if problem.line not in reported:
            found.append((problem.line, f"This part was left out. {why}"))
    found += file_notices(code, first)
    found += package_notices(code, first)
    for failure in first.load_failures.values():
        # A notebook's own check cells call gdlab.
        ours = failure.kind == "forbidden" and failure.text.startswith(("gdlab", "grader"))
        expected = failure.kind == "todo" and any(t.status in ("todo", "failed") and not t.optional for t in tasks)
        if not expected and not ours and failure.line not in reported:
            found.append((failure.line or 0, f"{top_level_text(failure).rstrip('.')}. Grading went on past this line."))
    for name, line in first.loaded.rebound.items() if first.loaded else []:
        if name in first.spec.tasks:
            found.append(
                (line, f"This gives the name `{name}` to something else. Your function was graded all the same.")
            )
    real = sorted((line, text) for line, text in found if 0 < line <= len(code.source.lines))
    return [Notice(text, line, code.source.where(line)) for line, text in real[:MAX_NOTICES]]


def with_shared_helpers(tasks: list[TaskResult], code: Code) -> list[TaskResult]:
    """Where several tasks fail and all call one helper that no passing task does, send the learner there."""
    failed = [task.name for task in tasks if task.status == "failed"]
    if len(failed) < 2:
        return tasks
    outline = code.outline
    own = {task.name: outline.aliases.get(task.name, task.name) for task in tasks}
    names = {*own, *own.values()}
    helpers = {name: outline.reach(own[name], stop_at=names) & outline.functions.keys() - names for name in own}
    sound = set().union(*(helpers[task.name] for task in tasks if task.status in ("passed", "follow-through")))
    suspects = set().union(*(helpers[name] for name in failed)) - sound
    callers = {helper: [name for name in failed if helper in helpers[name]] for helper in sorted(suspects)}

    results = {task.name: task for task in tasks}
    # Of equally shared helpers, the innermost: the others only pass its result on.
    for helper in sorted(callers, key=lambda h: (-len(callers[h]), len(outline.uses.get(h, set()) & suspects))):
        group = [name for name in callers[helper] if name in failed]
        if len(group) < 2:
            continue
        line = outline.functions[helper].lineno
        failing = f"{' and '.join(group)} {'both' if len(group) == 2 else 'all'} fail"
        pointer = f"{failing}, and call `{helper.lstrip('.')}` ({code.source.where(line)}). Look there first."
        for name in group:
            task = results[name]
            assert task.diagnosis
            diagnosis = replace(
                task.diagnosis,
                details=[
                    pointer,
                    *task.diagnosis.details,
                ],
            )
            results[name] = replace(task, diagnosis=diagnosis, same_as=None if name == group[0] else group[0])
            failed.remove(name)
    return list(results.values())
